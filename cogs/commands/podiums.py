"""Posting the podium of a season that ends."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.club.seasons import Podium, Seasons
from bot.club.standings import Standings
from cogs.commands.roster import Roster
from cogs.delivery.announcer import Announcer, retry_at
from cogs.delivery.transport import FAILURES
from cogs.game_ui.ui import GameUIs
from cogs.messages.honours import podium_draft
from games.words import in_language

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Podiums:
    seasons: Seasons
    standings: Standings
    roster: Roster
    announcer: Announcer
    uis: GameUIs
    now: Callable[[], float]

    async def post(self, guild_id: int) -> float | None:
        """The job."""
        again: list[float] = []
        for podium in await self.seasons.unposted(guild_id):
            try:
                await self._post(guild_id, podium)
            except FAILURES as error:
                log.warning("server %d: a podium failed (%s)", guild_id, type(error).__name__)
                if when := retry_at(error, podium.ended_at, self.now()):
                    again.append(when)
                    continue
            await self.seasons.posted(guild_id, podium.season)
        return min(again, default=None)

    async def _post(self, guild_id: int, podium: Podium) -> None:
        season, best = podium.season, []
        for ui in self.uis:
            read = partial(self.standings.leaderboard, guild_id, ui.rules.id, season, 0)
            page = await self.roster.checked(guild_id, read)
            best += [(ui, page.entries)] if page.entries else []
        with in_language(podium.language):
            draft = podium_draft(season, best)
            await self.announcer.post(podium.channel_id, draft, guild_id, "season", season)
