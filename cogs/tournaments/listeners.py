"""A tournament's message, or its channel, being deleted."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.publishing import amendments
from bot.publishing.posts import TABLE
from bot.publishing.publisher import Publisher
from bot.tournaments.model import Tournament
from bot.tournaments.store import TournamentStore

listener = commands.Cog.listener


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    store: TournamentStore
    publisher: Publisher[Tournament]
    now: Callable[[], float]

    @listener()
    async def on_messages_deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        found = await self.store.open_in(channel_id)
        if found and (await self.publisher.posts(found))[TABLE].message_id in message_ids:
            self.publisher.amend(found, TABLE, amendments.deleted(message_ids, self.now()))

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        if found := await self.store.open_in(channel.id):
            await self.store.cancel(found, "channel_gone")
