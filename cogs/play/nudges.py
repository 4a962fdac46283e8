"""**Nudge** and **Play on without them**."""

from collections.abc import Callable, Sequence

from bot.errors import RefusalError
from bot.outages import Outage
from bot.tables import nudges
from bot.tables.model import Table
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.messages.text import countdown
from games.words import tr

_Rule = Callable[[Table, int, int, Sequence[Outage], float], Table]


class Nudges(TableCog):
    @pressed("nudge")
    async def nudge(self, answer: Answer, table_id: int, turn: int) -> None:
        await self._press(answer, table_id, turn, nudges.nudge)

    @pressed("play-on")
    async def play_on(self, answer: Answer, table_id: int, turn: int) -> None:
        await self._press(answer, table_id, turn, nudges.play_on)

    async def _press(self, answer: Answer, table_id: int, turn: int, rule: _Rule) -> None:
        table = await self.finder.pressed(answer, table_id)
        outages: Sequence[Outage] = await self.tables.outages_at(table)
        try:
            await self.presenter.change(answer, table, answer.does(rule, turn, outages))
        except nudges.TooSoonError as error:
            raise RefusalError(
                tr("Give them a little longer. That button works {when}.", when=countdown(error.at))
            ) from None
