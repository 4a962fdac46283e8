"""`/leaderboard`, `/stats`, and posting the podium of a season that ends."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import discord
from discord import app_commands

from bot.errors import RefusalError
from bot.ratings.seasons import Podium, Seasons
from bot.ratings.standings import Entry, Standings, Stats
from bot.servers.store import GuildStore, ServerSettings
from bot.times import DAY, MINUTE
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, Cog, answered, pressed
from cogs.core.roster import Roster, name_of
from cogs.core.server_rules import public_language, require_may_share
from cogs.delivery.sender import Sender
from cogs.delivery.transport import FAILURES
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft, Embed, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import lines
from cogs.ratings.messages import (
    MEDALS,
    TITLES_NAMED,
    entry_text,
    leaderboard_draft,
    shared_draft,
    stats_draft,
)
from games.base import View
from games.words import in_language, tr, translatable

log = logging.getLogger(__name__)

_WORTH_POSTING_FOR = 3 * DAY


@dataclass(eq=False)
class Ratings(Cog):
    guilds: GuildStore
    access: Access
    standings: Standings
    roster: Roster
    sender: Sender
    uis: GameUIs

    @app_commands.command(description=translatable("This server's ratings"))
    @app_commands.describe(game=GAME_HELP, season=translatable("A past season's number"))
    @answered
    async def leaderboard(
        self, answer: Answer, game: str, season: app_commands.Range[int, 1, 9999] | None = None
    ) -> None:
        await answer.private(await self._ladder(answer, self.uis[game], 0, season))

    @pressed("ladder")
    async def turn_page(
        self, answer: Answer, game: int, page: int, _: int, season: int = 0
    ) -> None:
        draft = await self._ladder(answer, self.uis.numbered(game), page, season)
        await (answer.private if answer.pressed_in_public else answer.update)(draft)

    @pressed("ladder-share")
    async def share(self, answer: Answer, game: int, number: int, season: int) -> None:
        ui, (guild_id, server, season) = self.uis.numbered(game), await self._season(answer, season)
        require_may_share(answer)
        page = await self.standings.leaderboard(guild_id, ui.rules.id, season, number)
        with in_language(public_language(server, answer)):
            draft = shared_draft(name_of(answer.interaction.user), ui, server, season, page)
        async with self.runner.throttle.once(answer, tr("You have already shared that here.")):
            if await answer.public(draft) is None:
                await self.sender.post(answer.venue.channel_id, draft, answer.interaction.id)

    async def _season(self, answer: Answer, season: int | None) -> tuple[int, ServerSettings, int]:
        guild_id = answer.venue.ladder
        if guild_id is None:
            raise RefusalError(tr("Each server has its own leaderboard. Ask for it there."))
        server = await self.guilds.settings(guild_id)
        if season and season > server.season:
            raise RefusalError(
                tr("That season has not begun: this is season {number}.", number=server.season)
            )
        return guild_id, server, season or server.season

    async def _ladder(
        self, answer: Answer, ui: GameUI[View], number: int, season: int | None
    ) -> Draft:
        guild_id, server, season = await self._season(answer, season)
        await self.roster.note_caller(answer, guild_id)
        read = partial(self.standings.leaderboard, guild_id, ui.rules.id, season, number)
        return leaderboard_draft(ui, server, season, await self.roster.checked(guild_id, read))

    @app_commands.command(description=translatable("Games, wins, streak and rating"))
    @app_commands.describe(member=translatable("Whose (yours unless you say)"))
    @answered
    async def stats(self, answer: Answer, member: discord.User | None = None) -> None:
        user, guild_id = member or answer.interaction.user, answer.venue.ladder
        if guild_id is None and user.id != answer.user_id:
            raise RefusalError(tr("In a DM I show only your own games. Ask in a server you share."))
        season = (await self.guilds.settings(guild_id)).season
        reads = (self.standings.stats(user.id, ui.rules.id, guild_id, season) for ui in self.uis)
        found = list(zip(self.uis, await asyncio.gather(*reads), strict=True))
        if user.id != answer.user_id:
            found = [(ui, await self._as_visible(answer, stats)) for ui, stats in found]
        await answer.private(stats_draft(name_of(user), guild_id is not None, found))

    async def _as_visible(self, answer: Answer, stats: Stats) -> Stats:
        """Leave out the name of any tournament whose channel the caller cannot view."""
        titles = list(stats.titles)
        for index, title in enumerate(titles[:TITLES_NAMED]):
            where = title.name and title.channel_id
            if where and not await self.access.can_view(answer.interaction, where):
                titles[index] = title._replace(name="")
        return stats._replace(titles=titles)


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


@shows_names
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
