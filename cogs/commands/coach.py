"""Hints during a game, and a review after it."""

from functools import partial

from discord import app_commands

from bot.tables import play
from bot.tables.model import Table
from cogs.games.registry import FACES
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TABLE_HELP, Cog, Typed, answered, pressed, table_choices
from cogs.messages.draft import Draft, Embed
from cogs.messages.text import lines, names, paragraphs, place
from cogs.pictures.charts import chances_chart
from cogs.pictures.picture import Picture
from games.coach import Review, explain


class Coach(Cog):
    @app_commands.command(description="Privately, the best move and why (the game goes unrated)")
    @app_commands.describe(allow="Host only: turn hints on or off at the table", table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def hint(
        self, answer: Answer, allow: bool | None = None, table: Typed | None = None
    ) -> None:
        found = await self.find(answer, table)
        if allow is None:
            await self._advise(answer, found)
            return
        if allow:
            await self._require_server_hints(found)
        await self.services.tables.change(
            found.id, lambda t, _: play.allow_hints(t, answer.user_id, allow)
        )
        await answer.say(f"Hints are {'on' if allow else 'off'} at this table.")

    @pressed("hint")
    async def hint_pressed(self, answer: Answer, table_id: int, step: int) -> None:
        table, _ = await self.turn_pressed(answer, table_id, step)
        await self._advise(answer, table)

    async def _require_server_hints(self, table: Table) -> None:
        play.require_hints((await self.services.guilds.settings(table.guild_id)).hints, "server")

    async def _advise(self, answer: Answer, table: Table) -> None:
        match, seat = play.require_turn(table, answer.user_id)
        await self._require_server_hints(table)
        play.require_hints(table.options.hints)
        await answer.defer(thinking=True)
        advice = await self.services.workers.best_move(answer.user_id, match, seat)
        # Counted before it is shown, and only if the position still stands.
        await self.services.tables.change(
            table.id, lambda t, _: play.count_hint(t, answer.user_id, table.step)
        )
        move = FACES[table.game].move_in_words(advice)
        why = explain(match.game, match.view(seat), match.events_for(seat), advice)
        note = (
            ""
            if table.solo
            else "-# The table shows that you took a hint, and the game is unrated."
        )
        await answer.say(lines(f"💡 **{move.capitalize()}.** {why}", note))

    @app_commands.command(description="Chart your last game here, and see your costliest moves")
    @answered
    async def review(self, answer: Answer) -> None:
        table, match = await self.last_finished(answer)
        seat = table.require_seat(answer.user_id)
        await answer.defer()
        review = await self.services.workers.review(answer.user_id, table.id, match, seat)
        await answer.private(Draft(embeds=[_review_embed(table, seat, review)]))


def _review_embed(table: Table, seat: int, review: Review) -> Embed:
    face = FACES[table.game]
    costliest = [
        f"**Turn {turn}:** you chose to {face.move_in_words(played)}. It was better to "
        f"**{face.move_in_words(better)}**, by about {loss:.0%} in your chance of winning."
        for turn, played, better, loss, _ in review.mistakes
    ]
    own = [chances[seat] for chances in review.chances]
    course = f"Your chance began at {own[0]:.0%}, and ranged from {min(own):.0%} to {max(own):.0%}."
    chart = partial(chances_chart, review.chances, [mistake.turn for mistake in review.mistakes])
    return Embed(
        title="Your review",
        text=paragraphs(
            lines(f"{place(table)}: {', '.join(names(table))}", course),
            "Your costliest moves, worst first:" if costliest else "",
            *(costliest or ["I found no move of yours that clearly cost you anything."]),
        ),
        colour=face.colour,
        footer="These are estimates. Your moves are judged only on what you could know then.",
        picture=Picture("chances.png", f"Each player's winning chances by turn. {course}", chart),
    )
