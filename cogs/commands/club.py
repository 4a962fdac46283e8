"""The ladder, players' records, and the list of your tables."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.club.standings import Page, Standings
from bot.errors import RefusalError
from bot.storage.guilds import GuildStore
from bot.storage.tables import TableStore
from cogs.commands.roster import Roster, name_of
from cogs.game_ui.ui import GameUIs
from cogs.interactions.answer import Answer
from cogs.interactions.cog import GAME_HELP, Cog, answered, pressed
from cogs.messages.draft import Draft
from cogs.messages.standings import leaderboard_draft, stats_draft
from cogs.messages.table_list import tables_draft
from games.words import tr, translatable

_ROUNDS_OF_ASKING = 3  # each departure brings someone new onto the page


@dataclass(eq=False)
class Club(Cog):
    store: TableStore
    guilds: GuildStore
    standings: Standings
    roster: Roster
    uis: GameUIs

    @app_commands.command(description=translatable("This server's ratings"))
    @app_commands.describe(game=GAME_HELP)
    @answered
    async def leaderboard(self, answer: Answer, game: str) -> None:
        await answer.private(await self._ladder(answer, game, 0))

    @pressed("ladder")
    async def turn_page(self, answer: Answer, game: int, page: int, _: int) -> None:
        answer.require_private()
        ui = self.uis.numbered(game)
        await answer.update(await self._ladder(answer, ui.rules.id, page))

    async def _ladder(self, answer: Answer, game: str, number: int) -> Draft:
        guild_id, ui = answer.venue.ladder, self.uis[game]
        if guild_id is None:
            raise RefusalError(tr("Each server has its own leaderboard. Ask for it there."))
        server = await self.guilds.settings(guild_id)
        await self.roster.note_caller(answer, guild_id)
        return leaderboard_draft(
            ui, server, await self._page(guild_id, game, server.season, number)
        )

    async def _page(self, guild_id: int, game: str, season: int, number: int) -> Page:
        """No event tells of a member's leaving or renaming, so ask about those who are shown."""
        page = await self.standings.leaderboard(guild_id, game, season, number)
        for _ in range(_ROUNDS_OF_ASKING):
            unchecked = [entry.user_id for entry in page.entries if not entry.checked]
            if not await self.roster.check(guild_id, unchecked):
                break
            page = await self.standings.leaderboard(guild_id, game, season, number)
        return page

    @app_commands.command(description=translatable("Games, wins, streak and rating"))
    @app_commands.describe(member=translatable("Whose (yours unless you say)"))
    @answered
    async def stats(self, answer: Answer, member: discord.User | None = None) -> None:
        user, guild_id = member or answer.interaction.user, answer.venue.ladder
        if guild_id is None and user.id != answer.user_id:
            raise RefusalError(tr("In a DM I show only your own games. Ask in a server you share."))
        season = (await self.guilds.settings(guild_id)).season
        found = [
            (ui, await self.standings.stats(user.id, ui.rules.id, guild_id, season))
            for ui in self.uis
        ]
        await answer.private(stats_draft(name_of(user), guild_id is not None, found))

    @app_commands.command(description=translatable("Your open tables, those waiting for you first"))
    @answered
    async def games(self, answer: Answer) -> None:
        await answer.private(tables_draft(await self.store.seated(answer.user_id), answer.user_id))
