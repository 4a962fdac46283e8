"""A tournament's message, or its channel, being deleted."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.club.tournaments import entries
from bot.club.tournaments.store import SHOW, TournamentStore
from bot.jobs import Jobs
from bot.tables.model import Job
from bot.tables.paces import DAY

listener = commands.Cog.listener


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    store: TournamentStore
    jobs: Jobs
    now: Callable[[], float]

    async def messages_deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        found = await self.store.shown_in(channel_id)
        if found and found[1].message_id in message_ids:
            tournament_id, shown = found
            await self.store.note_shown(tournament_id, message_id=None, shows="")
            delay = min(2**shown.sends, DAY)  # so as not to fight a bot that cleans the channel
            await self.jobs.request(Job(SHOW, tournament_id), self.now() + delay)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        if found := await self.store.shown_in(channel.id):
            await self._gone(found[0])

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for tournament in await self.store.open_in_guild(guild.id):
            await self._gone(tournament.id)

    async def _gone(self, tournament_id: int) -> None:
        await self.store.change(
            tournament_id, lambda t: entries.cancel(t, "channel_gone", self.now())
        )
