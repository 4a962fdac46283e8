"""Messages that are deleted, and tables that are buried by chatter.

Every message of every server is heard, so most are dealt with from memory. Only ids are kept.
"""

from collections import OrderedDict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import discord
from discord.ext import commands

from bot.publishing import amendments
from bot.publishing.posts import TABLE
from bot.publishing.publisher import Publisher
from bot.tables.model import Table
from bot.tables.store import TableStore

BURIED_AFTER = 10
_CHANNELS_WATCHED = 10_000
_MESSAGES_REMEMBERED = 20_000
listener = commands.Cog.listener


@dataclass(eq=False)
class MessageEvents(commands.Cog):
    client: discord.Client
    store: TableStore
    publisher: Publisher[Table]
    now: Callable[[], float]
    _chatter: OrderedDict[int, list[int]] = field(default_factory=OrderedDict)
    # These recent messages are none that the bot keeps up, so their deletion needs no query.
    _expendable: OrderedDict[int, None] = field(default_factory=OrderedDict)

    @listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, {event.message_id})

    @listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, event.message_ids)

    async def _deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        if all(message_id in self._expendable for message_id in message_ids):
            return
        table = await self.store.readable_in(channel_id)
        if table and (await self.publisher.posts(table.id))[TABLE].message_id in message_ids:
            self.publisher.amend(table.id, TABLE, amendments.deleted(message_ids, self.now()))
        self.client.dispatch("messages_deleted", channel_id, message_ids)  # Features may listen.

    @listener()
    async def on_message(self, message: discord.Message) -> None:
        own = message.author == self.client.user
        # Pings and calls are text alone. A deferred reply is blank, and may yet become a table.
        if not own or (message.content and not message.embeds):
            self._expendable[message.id] = None
            if len(self._expendable) > _MESSAGES_REMEMBERED:
                self._expendable.popitem(last=False)
        if not own:
            await self._chatted(message.channel.id, message.id)

    async def _chatted(self, channel_id: int, message_id: int) -> None:
        """The database is asked once in ten messages at most."""
        recent = self._chatter[channel_id] = [*self._chatter.pop(channel_id, ()), message_id]
        if len(self._chatter) > _CHANNELS_WATCHED:
            self._chatter.popitem(last=False)
        if len(recent) < BURIED_AFTER:
            return
        del self._chatter[channel_id]
        table = await self.store.readable_in(channel_id)
        post = table and (await self.publisher.posts(table.id))[TABLE]
        if not table or not post or post.message_id is None or post.buried_on_turn is not None:
            return
        below = [each for each in recent if each > post.message_id]
        if len(below) >= BURIED_AFTER:
            self.publisher.amend(table.id, TABLE, amendments.buried(table.turns))
        else:
            self._chatter[channel_id] = below + self._chatter.get(channel_id, [])
