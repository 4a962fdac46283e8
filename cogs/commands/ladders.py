"""Reading a server's leaderboards for showing, and posting the podium of a season that ends."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from bot.club.seasons import Podium, Seasons
from bot.club.standings import Page, Standings
from cogs.commands.roster import Roster
from cogs.delivery.announcer import Announcer, retry_at
from cogs.delivery.transport import FAILURES
from cogs.game_ui.ui import GameUIs
from cogs.messages.honours import podium_draft
from games.words import in_language

log = logging.getLogger(__name__)

_ROUNDS_OF_ASKING = 3  # each departure brings someone new onto the page


async def checked_page(
    standings: Standings, roster: Roster, guild_id: int, game: str, season: int, number: int
) -> Page:
    """No event tells of a member's leaving or renaming, so ask about those who are shown."""
    page = await standings.leaderboard(guild_id, game, season, number)
    for _ in range(_ROUNDS_OF_ASKING):
        unchecked = [entry.user_id for entry in page.entries if not entry.checked]
        if not await roster.check(guild_id, unchecked):
            break
        page = await standings.leaderboard(guild_id, game, season, number)
    return page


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
            page = await checked_page(self.standings, self.roster, guild_id, ui.rules.id, season, 0)
            best += [(ui, page.entries)] if page.entries else []
        with in_language(podium.language):
            draft = podium_draft(season, best)
            await self.announcer.post(podium.channel_id, draft, guild_id, "season", season)
