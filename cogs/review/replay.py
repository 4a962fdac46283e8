"""Looking back at a finished game: its record, and stepping through it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from discord import app_commands

from bot.errors import RefusalError, UnknownButtonError
from bot.tables.model import Table
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, answered, pressed
from cogs.game_ui.ui import GameUIs
from cogs.messages.draft import Draft, Embed, Row, address, button, numbered, option, select
from cogs.messages.nameless import shows_names
from cogs.messages.scene import Scene, shown
from cogs.messages.text import lines, paragraphs, place
from cogs.pictures.theme import SEAT_MARKERS
from cogs.tables.details import record_file
from cogs.tables.status import house_rules, verdict
from games.match import Match
from games.words import tidied, tr, translatable


@dataclass(eq=False)
class Replay(TableCog):
    uis: GameUIs

    @app_commands.command(
        description=translatable("Download the record of your last finished game here")
    )
    @answered
    async def record(self, answer: Answer) -> None:
        table = await self.finder.last_finished(answer)
        text = tr(
            "Your last game of {place}, as a file to keep. **Replay** steps through it here.",
            place=place(table),
        )
        row = [
            button(tr("Replay"), address("replay", table.id)),
            button(tr("Review"), address("review", table.id)),
        ]
        await answer.private(Draft(text, rows=[row], file=record_file(table)))

    @pressed("record", private=True)
    async def download(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        if table.status != "finished" or table.seat_of(answer.user_id) is None:
            raise UnknownButtonError
        await answer.private(Draft(file=record_file(table)))

    @pressed("replay")
    async def open_replay(self, answer: Answer, table_id: int, turn: int = 0) -> None:
        await answer.private(await self._page(answer, table_id, turn))

    @pressed("replay-at", private=True)
    async def step(
        self, answer: Answer, table_id: int, turn: int, _: int, whose: int | None = None
    ) -> None:
        await answer.update(await self._page(answer, table_id, turn, whose))

    @pressed("replay-hand")
    async def choose_hand(self, answer: Answer, table_id: int, turn: int) -> None:
        whose = next((int(value) for value in answer.chosen if value.isdecimal()), None)
        await self.step(answer, table_id, turn, 0, whose)

    @pressed("replay-ask")
    async def ask_turn(self, answer: Answer, table_id: int, whose: int | None = None) -> None:
        table = await self.finder.pressed(answer, table_id)
        await answer.response.ask(
            address("replay-to", table_id, *(() if whose is None else (whose,))),
            tr("Go to a turn"),
            tr("Turn, 0 to {last}", last=table.turns),
        )

    @pressed("replay-to", private=True)
    async def jump(self, answer: Answer, table_id: int, whose: int | None = None) -> None:
        if not (turn := tidied(answer.typed)).isdecimal():
            raise RefusalError(
                tr("A turn is a whole number, such as 12. Tap **Go to turn** again.")
            )
        await answer.update(await self._page(answer, table_id, int(turn), whose))

    async def _page(
        self, answer: Answer, table_id: int, turn: int, whose: int | None = None
    ) -> Draft:
        table = await self.finder.pressed(answer, table_id)
        if table.status != "finished" or table.match is None:
            raise RefusalError(tr("A game can be replayed only once it has finished."))
        turns = await asyncio.to_thread(table.match.turn_ends)
        seat = table.seat_of(answer.user_id)
        # Those who played may see any hand. Anyone else sees what the table showed.
        whose = seat if seat is None or whose is None else numbered(range(len(table.seats)), whose)
        page = ReplayPage(table, turns, min(turn, len(turns) - 1), seat, whose)
        return page.draft(self.uis)


@dataclass(frozen=True)
class ReplayPage:
    table: Table
    turns: Sequence[Match]  # These are the deal, and then the end of each turn.
    turn: int
    seat: int | None  # This is the reader's seat, if they played.
    whose: int | None  # This seat's hand is shown.

    @shows_names
    def draft(self, uis: GameUIs) -> Draft:
        scene = Scene.at(self.table, self.turns[self.turn].view(None), uis)
        return shown(scene, self._pictured, self._worded)

    def _pictured(self, scene: Scene) -> Draft:
        colour = scene.ui.colour
        embeds = [Embed(self._title(), self._story(scene), colour, picture=scene.board_picture())]
        if self.whose is not None:  # The menu below says whose hand it is.
            held = scene._replace(view=self.turns[self.turn].view(self.whose))
            cards = scene.ui.hand_text(held.view, None).replace("**", "")
            alt = lines(_hand_title(scene.overlay.names[self.whose]), cards)
            embeds.append(Embed(colour=colour, picture=replace(held.hand_picture(), alt=alt)))
        return Draft(embeds=embeds, rows=self._rows(scene))

    def _worded(self, scene: Scene) -> Draft:
        """The story comes last, to be beside the buttons however long the position is."""
        hand = ""
        if self.whose is not None:
            cards = scene.ui.hand_text(self.turns[self.turn].view(self.whose), None)
            hand = lines(f"**{_hand_title(scene.who[self.whose])}**", cards)
        embeds = [
            Embed(text=paragraphs(hand, scene.position_text()), colour=scene.ui.colour),
            Embed(self._title(), self._story(scene), scene.ui.colour),
        ]
        return Draft(embeds=embeds, rows=self._rows(scene))

    @property
    def _last(self) -> int:
        return len(self.turns) - 1

    def _title(self) -> str:
        game = self.table.rules.name
        if not self.turn:
            return tr("{game} replay · the deal", game=game)
        return tr(
            "{game} replay · turn {turn} of {last}", game=game, turn=self.turn, last=self._last
        )

    def _story(self, scene: Scene) -> str:
        match, who = self.turns[self.turn], scene.who
        if self.turn:
            events = match.events[len(self.turns[self.turn - 1].events) :]
            told = " ".join(match.game.narrate(e, who) for e in events if e.seen_by(self.seat))
        else:
            told = lines(*who, house_rules(self.table))
        return lines(told, f"🏆 **{verdict(self.table, who)}**" if self.turn == self._last else "")

    def _rows(self, scene: Scene) -> list[Row]:
        table_id, hand = self.table.id, () if self.whose is None else (self.whose,)
        steps = (
            (tr("First"), None, 0),
            (tr("Previous"), "◀️", self.turn - 1),
            (tr("Next"), "▶️", self.turn + 1),
            (tr("Last"), None, self._last),
        )
        first, previous, following, last = (
            button(
                label,
                address("replay-at", table_id, max(to, 0), order, *hand),
                emoji=emoji,
                disabled=to == self.turn or not 0 <= to <= self._last,
            )
            for order, (label, emoji, to) in enumerate(steps)
        )
        jump = button(tr("Go to turn"), address("replay-ask", table_id, *hand))
        rows = [[previous, following], [first, jump, last]]
        if self.whose is None:
            return rows
        hands = [
            option(_hand_title(name), str(seat), SEAT_MARKERS[seat], seat == self.whose)
            for seat, name in enumerate(scene.overlay.names)
        ]
        return [select(address("replay-hand", table_id, self.turn), tr("Whose hand"), hands), *rows]


def _hand_title(name: str) -> str:
    return tr("{name}'s hand", name=name)
