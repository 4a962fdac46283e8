"""`/review`: a finished game's chart, each mistake on its board, and trying that move again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from discord import ButtonStyle, app_commands

from bot.errors import RefusalError
from bot.tables.model import Table
from bot.tables.parts import Mover
from bot.workers.thinking import Workers
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, answered, pressed
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import menu_move, prompt_for, prompt_rows, with_extras
from cogs.messages.draft import Component, Draft, Embed, Row, address, button, numbered
from cogs.messages.nameless import shows_names
from cogs.messages.scene import Scene, shown
from cogs.messages.text import lines, paragraphs
from cogs.pictures.deferred import chances_chart
from cogs.pictures.picture import Mark, Picture
from games import coach
from games.coach import Judgement, Mistake, Plan, Review, Swing, contrast, largest_swing
from games.match import Match
from games.words import percent, tr, translatable


def _choice_text(mover: Mover | None, move: str) -> str:
    return {
        None: tr("You chose: {move}.", move=move),
        "autopilot": tr("The autopilot chose for you: {move}.", move=move),
        "predecessor": tr("The player who had your seat chose: {move}.", move=move),
        "unknown": tr("You or the autopilot chose: {move}.", move=move),
    }[mover]


def _mover_note(mover: Mover | None) -> str:
    return {
        "autopilot": tr("The autopilot played that turn for you."),
        "predecessor": tr("Someone else had your seat on that turn."),
    }.get(mover or "", "")


@dataclass(frozen=True)
class Reviewed:
    """This holds one seat's review of a finished game."""

    table: Table
    seat: int
    review: Review
    uis: GameUIs

    def mover(self, move_index: int) -> Mover | None:
        """Return who made that move, if it was this seat's and the reader did not."""
        own = self.table.require_dealt().before(move_index).state.to_act == self.seat
        return self.table.seats[self.seat].mover(move_index) if own else None

    def _swing_text(self, swing: Swing) -> str:
        return f"{swing.sentence} {_mover_note(self.mover(swing.move_index))}".strip()

    @shows_names
    def overview(self) -> Draft:
        view = self.table.require_dealt().view(None)
        scene = Scene.at(self.table, view, self.uis)
        return shown(scene, self._overview, self._overview)

    def _overview(self, scene: Scene) -> Draft:
        table, review = self.table, self.review
        own = [chances[self.seat] for chances in review.chances]
        course = tr(
            "Your chance began at {first}, and ranged from {least} to {most}.",
            first=percent(own[0]),
            least=percent(min(own)),
            most=percent(max(own)),
        )
        swing = largest_swing(table.require_dealt(), review, self.seat, scene.who)
        chart = partial(chances_chart, review.chances, [each.turn for each in review.mistakes])
        alt = f"{tr('Winning chances of each player, by turn.')} {course}"
        embed = Embed(
            title=tr("Your review of {game}", game=table.rules.name),
            text=paragraphs(
                lines(*scene.who),
                course if scene.text_only or not swing else "",
                self._swing_text(swing) if swing else "",
                tr("Tap a costly move to see it, and to try again.")
                if review.mistakes
                else tr("I found no move of yours that clearly cost you anything."),
            ),
            colour=scene.ui.colour,
            footer=tr(
                "These are estimates. Your moves are judged only on what you could know then."
            ),
            picture=None if scene.text_only else Picture("chances.png", alt, chart),
        )
        rows = [
            [
                button(
                    tr("Turn {turn}: cost about {loss}", turn=each.turn, loss=percent(each.loss)),
                    address("review-at", table.id, number),
                    ButtonStyle.primary,
                    "🤖" if self.mover(each.move_index) == "autopilot" else None,
                )
            ]
            for number, each in enumerate(review.mistakes)
        ]
        if swing:
            label = tr("Replay turn {turn}", turn=swing.turn)
            rows.append([button(label, address("replay", table.id, swing.turn))])
        return Draft(embeds=[embed], rows=rows)


@dataclass(frozen=True)
class MistakePages:
    """These pages are about one mistake. Each shows the position as the player saw it then."""

    of: Reviewed
    number: int

    @property
    def mistake(self) -> Mistake:
        return self.of.review.mistakes[self.number]

    @cached_property
    def before(self) -> Match:
        return self.of.table.require_dealt().before(self.mistake.move_index)

    @property
    def scene(self) -> Scene:
        of = self.of
        return Scene.at(of.table, self.before.view(of.seat), of.uis)

    @shows_names
    def both_moves(self) -> Draft:
        _, played, better, loss, index, then = self.mistake
        words = lines(
            "❌ " + _choice_text(self.of.mover(index), self._named(played)),
            "⭐ "
            + tr(
                "Better by about {loss}: **{move}**.", loss=percent(loss), move=self._named(better)
            ),
            self._why((better, *then), played, loss),
        )
        marks = (Mark(played, "played"), Mark(better))
        return self._page(lambda _: (words, self._next_buttons()), marks)

    @shows_names
    def trying(self, picked: str | None) -> Draft:
        def asking(scene: Scene) -> tuple[str, list[Row]]:
            prompt = prompt_for(scene)
            rows = prompt_rows(prompt, scene.view.legal, self._try_address)
            cancel = button(tr("Cancel"), address("review-at", self.of.table.id, self.number))
            return prompt.text, with_extras(rows, [] if picked else [cancel])

        return self._page(asking, picked=picked)

    @shows_names
    def judged(self, judgement: Judgement) -> Draft:
        move, played, best, over_played, behind_best, then = judgement
        best_plan, loss = (best, *self.mistake.then), self.mistake.loss
        tried = lines(tr("You tried: **{move}**.", move=self._named(move)), judgement.words())
        if move == best or (move != played and over_played >= 0 and not behind_best):
            plan, gain = (best_plan, loss) if move == best else ((move, *then), over_played)
            words = lines(f"⭐ {tried}", self._why(plan, played, gain))
            return self._page(lambda _: (words, self._next_buttons()), (Mark(move),))
        better = tr("Best: **{move}**.", move=self._named(best))
        gain = loss if move == played else max(behind_best, -over_played)
        words = lines(f"❌ {tried}", f"⭐ {better}", self._why(best_plan, move, gain))
        return self._page(
            lambda _: (words, self._next_buttons()), (Mark(move, "played"), Mark(best))
        )

    def _page(
        self,
        below: Callable[[Scene], tuple[str, list[Row]]],
        marks: tuple[Mark, ...] = (),
        picked: str | None = None,
    ) -> Draft:
        """`below` gives the words and the controls that go under the board."""
        title = tr("Your review · turn {turn}", turn=self.mistake.turn)
        colour = self.scene.ui.colour

        def pictured(scene: Scene) -> Draft:
            words, rows = below(scene)
            board = Embed(title, prompt_for(scene).so_far, colour, picture=scene.board_picture())
            hand = Embed(text=words, colour=colour, picture=scene.hand_picture())
            return Draft(embeds=[board, hand], rows=rows)

        def worded(scene: Scene) -> Draft:
            words, rows = below(scene)
            embeds = [
                Embed(tr("Your hand"), scene.hand_text(), colour),
                Embed(title, scene.position_text(), colour),
                Embed(text=paragraphs(prompt_for(scene).so_far, words), colour=colour),
            ]
            return Draft(embeds=embeds, rows=rows)

        overlay = self.scene.overlay._replace(picked=picked, marks=marks)
        return shown(self.scene._replace(overlay=overlay), pictured, worded)

    def _named(self, move: str) -> str:
        return self.scene.ui.move_in_words(move)

    def _why(self, plan: Plan, instead_of: str, gain: float) -> str:
        events = self.before.events_for(self.of.seat)
        return contrast(self.before.game, self.scene.view, events, plan, instead_of, gain)

    def _try_address(self, does: str, number: int) -> str:
        return address(f"try-{does}", self.of.table.id, self.number, number)

    def _next_buttons(self) -> list[Row]:
        table_id, following = self.of.table.id, self.number + 1
        row: list[Component] = [
            button(tr("Try again"), address("try", table_id, self.number), ButtonStyle.primary),
            button(tr("Chart"), address("review-chart", table_id)),
        ]
        if following < len(self.of.review.mistakes):
            row.append(button(tr("Next"), address("review-at", table_id, following)))
        return [row]


@dataclass(eq=False)
class Reviews(TableCog):
    workers: Workers
    uis: GameUIs

    @app_commands.command(
        description=translatable("Chart your last game here, and see your costliest moves")
    )
    @answered
    async def review(self, answer: Answer) -> None:
        table = await self.finder.last_finished(answer)
        await self._open(answer, table)

    @pressed("review")
    async def review_pressed(self, answer: Answer, table_id: int) -> None:
        await self._open(answer, await self.finder.pressed(answer, table_id))

    async def _open(self, answer: Answer, table: Table) -> None:
        await answer.defer(thinking=True)
        await answer.private((await self._reviewed(answer, table)).overview())

    @pressed("review-chart")
    async def chart(self, answer: Answer, table_id: int) -> None:
        await answer.update((await self._reopened(answer, table_id)).overview())

    @pressed("review-at")
    async def mistake(self, answer: Answer, table_id: int, number: int) -> None:
        await answer.update((await self._pages(answer, table_id, number)).both_moves())

    @pressed("try")
    async def try_again(self, answer: Answer, table_id: int, number: int) -> None:
        await answer.update((await self._pages(answer, table_id, number)).trying(None))

    @pressed("try-back")
    async def back(self, answer: Answer, table_id: int, number: int, _: int) -> None:
        await self.try_again(answer, table_id, number)

    @pressed("try-pick")
    async def pick(self, answer: Answer, table_id: int, number: int, index: int) -> None:
        pages = await self._pages(answer, table_id, number)
        await answer.update(pages.trying(numbered(pages.before.legal, index)))

    @pressed("try-menu")
    async def menu(self, answer: Answer, table_id: int, number: int, _: int) -> None:
        pages = await self._pages(answer, table_id, number)
        picked = menu_move(pages.scene.ui, pages.scene.view, answer.chosen)
        await answer.update(pages.trying(picked))

    @pressed("try-move")
    async def move(self, answer: Answer, table_id: int, number: int, index: int) -> None:
        pages = await self._pages(answer, table_id, number)
        move, mistake = numbered(pages.before.legal, index), pages.mistake
        asked = (pages.of.table.require_dealt(), pages.of.seat, mistake.move_index, move)
        job = partial(coach.judge, *asked, seed=0, best=mistake.better)
        judgement = await self.workers.study(answer.user_id, job, answer.warn_of_wait)
        await answer.update(pages.judged(judgement))

    async def _pages(self, answer: Answer, table_id: int, number: int) -> MistakePages:
        reviewed = await self._reopened(answer, table_id)
        numbered(reviewed.review.mistakes, number)
        return MistakePages(reviewed, number)

    async def _reopened(self, answer: Answer, table_id: int) -> Reviewed:
        answer.require_private()
        return await self._reviewed(answer, await self.finder.pressed(answer, table_id))

    async def _reviewed(self, answer: Answer, table: Table) -> Reviewed:
        """Buttons name a mistake by its rank, as a game's review is the same every time."""
        if table.status != "finished" or table.match is None:
            raise RefusalError(tr("A game can be reviewed only once it has finished."))
        seat = table.seat_of(answer.user_id)
        if seat is None:
            raise RefusalError(tr("A review is for those who played. **Replay** shows the game."))
        review = await self.workers.review(
            answer.user_id, table.id, table.match, seat, answer.warn_of_wait
        )
        return Reviewed(table, seat, review, self.uis)
