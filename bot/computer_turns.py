"""Taking the turns of computers and of the autopilot."""

import asyncio
from functools import partial

from bot.tables import play
from bot.tables.model import Table
from bot.tables.service import TableService
from bot.workers.thinking import Workers
from games.computers import COMPILED
from games.match import Match


class ComputerTurns:
    def __init__(self, tables: TableService, workers: Workers, pause: float) -> None:
        self._tables, self._workers, self._pause = tables, workers, pause

    def expect(self, table: Table) -> None:
        """Have the search ready by the time that a strong or hard computer's turn comes."""
        if table.is_open and any(seat.level in COMPILED for seat in table.seats):
            self._workers.wake()

    async def take_turn(self, table: Table) -> None:
        """Finish the turn and store it whole, so that dying in mid-thought leaves no trace."""
        played, _ = await asyncio.gather(self._think(table), asyncio.sleep(self._pause_for(table)))
        await self._tables.change(
            table.id, lambda latest, now: play.computer_turn(latest, table.step, played, now)
        )

    async def _think(self, table: Table) -> Match:
        match = table.require_match()
        warn = partial(self._tables.change, table.id, lambda t, _: play.warming_up(t, table.step))
        while (seat := match.state.to_act) is not None and match.state.turns == table.turns:
            level = table.seats[seat].level or "medium"
            seed = table.policy.computer_seed(match)
            move = await self._workers.choose(match, seat, level, seed, warn)
            match = match.play(move, table.policy.luck())
        return match

    def _pause_for(self, table: Table) -> float:
        """Leave time to follow a turn. A lone player waits about three seconds for them all."""
        if table.waiting_for is not None:
            return 0.0
        computers = len(table.seats) - len(table.active)
        return self._pause * (min(1.0, 1.5 / computers) if table.solo else 1.5)
