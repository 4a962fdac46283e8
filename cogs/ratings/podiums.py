"""Posting the podium of a season that ends."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import discord

from bot.ratings.seasons import Podium, Seasons
from bot.ratings.standings import Entry, Standings
from bot.times import DAY, MINUTE
from cogs.core.roster import Roster
from cogs.delivery.sender import Sender
from cogs.delivery.transport import FAILURES
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft, Embed, address, button
from cogs.messages.text import lines
from cogs.ratings.messages import MEDALS, entry_text
from games.base import View
from games.words import in_language, tr

log = logging.getLogger(__name__)

_WORTH_POSTING_FOR = 3 * DAY


@dataclass(frozen=True)
class Podiums:
    seasons: Seasons
    standings: Standings
    roster: Roster
    sender: Sender
    uis: GameUIs
    now: Callable[[], float]

    async def post(self, guild_id: int) -> float | None:
        """Post a server's waiting podiums, and return when the timer should try again, if ever."""
        again: list[float] = []
        for podium in await self.seasons.unposted(guild_id):
            try:
                await self._post(guild_id, podium)
            except FAILURES as error:
                log.warning("server %d: a podium failed (%s)", guild_id, type(error).__name__)
                if when := _retry_at(error, podium.ended_at, self.now()):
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
            await self.sender.post(podium.channel_id, draft, guild_id, "season", season)


def podium_draft(season: int, podiums: Sequence[tuple[GameUI[View], Sequence[Entry]]]) -> Draft:
    text = lines(
        tr("**Season {number} is over!** Everyone starts the next at 1500.", number=season),
        "" if podiums else tr("Nobody played a rated game in it."),
    )
    embeds = [
        Embed(
            tr("{game} · season {number}", game=ui.rules.name, number=season),
            lines(*(f"{m} {entry_text(each)}" for m, each in zip(MEDALS, best, strict=False))),
            ui.colour,
        )
        for ui, best in podiums
    ]
    row = [
        button(
            tr("{game} leaderboard", game=ui.rules.name), address("ladder", ui.number, 0, 0, season)
        )
        for ui, _ in podiums
    ]
    return Draft(text, embeds, [row] if row else [])


def _retry_at(error: Exception, news_at: float, now: float) -> float | None:
    """Return when to try again, if ever. Discord bans a bot whose calls keep being refused."""
    if isinstance(error, discord.NotFound) or now > news_at + _WORTH_POSTING_FOR:
        return None
    return now + (10 * MINUTE if isinstance(error, discord.Forbidden) else MINUTE / 2)
