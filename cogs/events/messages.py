"""Tables that are deleted, or buried by chatter."""

from collections import OrderedDict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import discord
from discord.ext import commands

from bot.publishing import amendments
from bot.publishing.publisher import Publisher
from bot.storage.tables import TableStore
from bot.tables.posts import TABLE

BURIED_AFTER = 10
_CHANNELS_WATCHED = 10_000
listener = commands.Cog.listener


@dataclass(eq=False)
class Messages(commands.Cog):
    client: discord.Client
    store: TableStore
    publisher: Publisher
    now: Callable[[], float]
    _chatter: OrderedDict[int, list[int]] = field(default_factory=OrderedDict)

    @listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, {event.message_id})

    @listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, event.message_ids)

    async def _deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        table = await self.store.readable_in(channel_id)
        if table and (await self.publisher.posts(table.id))[TABLE].message_id in message_ids:
            self.publisher.amend(table.id, TABLE, amendments.deleted(message_ids, self.now()))

    @listener()
    async def on_message(self, message: discord.Message) -> None:
        """Only ids are kept, and the database is asked once in ten messages at most."""
        if message.author == self.client.user:
            return
        channel_id = message.channel.id
        recent = self._chatter[channel_id] = [*self._chatter.pop(channel_id, ()), message.id]
        if len(self._chatter) > _CHANNELS_WATCHED:
            self._chatter.popitem(last=False)
        if len(recent) < BURIED_AFTER:
            return
        del self._chatter[channel_id]
        table = await self.store.readable_in(channel_id)
        post = table and (await self.publisher.posts(table.id))[TABLE]
        if not table or not post or post.message_id is None or post.buried_on_turn is not None:
            return
        below = [message_id for message_id in recent if message_id > post.message_id]
        if len(below) >= BURIED_AFTER:
            self.publisher.amend(table.id, TABLE, amendments.buried(table.turns))
        else:
            self._chatter[channel_id] = below + self._chatter.get(channel_id, [])
