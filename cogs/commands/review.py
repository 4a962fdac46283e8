"""`/review`: how a finished game went, and what would have been better."""

from dataclasses import dataclass
from functools import partial

from discord import app_commands

from bot.tables.model import Table
from bot.workers.thinking import Workers
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TableCog, answered
from cogs.messages.draft import Draft, Embed
from cogs.messages.text import lines, names, paragraphs, place
from cogs.pictures.charts import chances_chart
from cogs.pictures.picture import Picture
from games.base import View
from games.coach import Review
from games.words import tr, translatable


@dataclass(eq=False)
class Reviews(TableCog):
    workers: Workers
    uis: GameUIs

    @app_commands.command(
        description=translatable("Chart your last game here, and see your costliest moves")
    )
    @answered
    async def review(self, answer: Answer) -> None:
        table, match = await self.finder.last_finished(answer)
        seat = table.require_seat(answer.user_id)
        await answer.defer()
        review = await self.workers.review(answer.user_id, table.id, match, seat)
        await answer.private(Draft(embeds=[_embed(self.uis[table.game], table, seat, review)]))


def _embed(ui: GameUI[View], table: Table, seat: int, review: Review) -> Embed:
    costliest = [
        tr(
            "**Turn {turn}.** You chose: {played}. Better: **{better}**, by about {loss} in your "
            "chance of winning.",
            turn=mistake.turn,
            played=ui.move_in_words(mistake.played),
            better=ui.move_in_words(mistake.better),
            loss=f"{mistake.loss:.0%}",
        )
        for mistake in review.mistakes
    ]
    own = [chances[seat] for chances in review.chances]
    course = tr(
        "Your chance began at {first}, and ranged from {least} to {most}.",
        first=f"{own[0]:.0%}",
        least=f"{min(own):.0%}",
        most=f"{max(own):.0%}",
    )
    chart = partial(chances_chart, review.chances, [mistake.turn for mistake in review.mistakes])
    alt = f"{tr('Winning chances of each player, by turn.')} {course}"
    return Embed(
        title=tr("Your review"),
        text=paragraphs(
            lines(f"{place(table)}: {', '.join(names(table))}", course),
            tr("Your costliest moves, worst first:") if costliest else "",
            *(costliest or [tr("I found no move of yours that clearly cost you anything.")]),
        ),
        colour=ui.colour,
        footer=tr("These are estimates. Your moves are judged only on what you could know then."),
        picture=Picture("chances.png", alt, chart),
    )
