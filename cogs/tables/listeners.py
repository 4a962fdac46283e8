"""Discord's events that affect a table: deleted messages, chatter, and changes to its channel.

Every message of every server is heard, so most are dealt with from memory. Only ids are kept.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import discord
from cachetools import Cache, LRUCache
from discord.ext import commands

from bot.publishing import amendments
from bot.publishing.posts import TABLE
from bot.publishing.publisher import Publisher
from bot.tables import presence
from bot.tables.model import Obstacle, Table
from bot.tables.service import TableService
from bot.tables.store import TableStore
from cogs.delivery.venues import known_obstacles, stops_words

BURIED_AFTER = 10
_CHANNELS_WATCHED = 10_000
_MESSAGES_REMEMBERED = 20_000
listener = commands.Cog.listener


@dataclass(eq=False)
class TableEvents(commands.Cog):
    client: discord.Client
    store: TableStore
    tables: TableService
    publisher: Publisher[Table]
    now: Callable[[], float]
    _chatter: Cache[int, list[int]] = field(default_factory=lambda: LRUCache(_CHANNELS_WATCHED))
    # The bot maintains none of these recent messages, so their deletion needs no query.
    _expendable: Cache[int, None] = field(default_factory=lambda: LRUCache(_MESSAGES_REMEMBERED))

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
        # Pings and calls are text that mentions someone, which a table in words never does.
        if not own or (message.raw_mentions and not message.embeds):
            self._expendable[message.id] = None
        if not own:
            await self._chatted(message.channel.id, message.id)

    async def _chatted(self, channel_id: int, message_id: int) -> None:
        """Notice when chatter has buried a table. This queries once in ten messages at most."""
        recent = self._chatter[channel_id] = [*self._chatter.pop(channel_id, ()), message_id]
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

    @listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        await self._recheck_guild(after.guild)  # Its threads take their permissions from it.

    @listener()
    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._recheck_guild(after.guild)

    @listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._recheck_guild(role.guild)

    @listener()
    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if after == after.guild.me:
            await self._recheck_guild(after.guild)

    @listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        if table := await self.store.readable_in(event.thread_id):
            metadata = event.data["thread_metadata"]
            # An archived thread has left the cache, so only the event knows that it is locked.
            shut = metadata.get("locked") and metadata["archived"]
            await self._recheck(table, ("locked",) if shut else ())

    async def _recheck_guild(self, guild: discord.Guild) -> None:
        for table in await self.store.open_in_guild(guild.id):
            await self._recheck(table)

    async def _recheck(self, table: Table, obstacles: tuple[Obstacle, ...] = ()) -> None:
        if not table.venue.bot_can_post:
            return
        if obstacles := obstacles or stops_words(known_obstacles(self.client, table.channel_id)):
            await self.tables.change(table.id, lambda t, _: presence.obstruct(t, obstacles))
        elif table.obstacles:
            self.publisher.amend(table.id, TABLE, amendments.redraw)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    @listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    async def _channel_gone(self, channel_id: int) -> None:
        if table := await self.store.readable_in(channel_id):
            await self.tables.change(table.id, presence.channel_deleted)
