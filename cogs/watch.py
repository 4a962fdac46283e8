"""Notices what happens around tables: deletions, chatter, permissions, the bot's removal."""

from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import discord
from discord.ext import commands

from bot.errors import UnreadableTableError
from bot.publishing.publisher import unshown
from bot.tables import ending, presence
from bot.tables.model import Table
from bot.tables.posts import TABLE_SLOT, Post, Posts
from cogs.delivery.icons import find_icons, upload_icons
from cogs.delivery.obstacles import LOCKED, known_obstacle
from cogs.desk import Desk
from cogs.games.registry import FACES
from cogs.interactions.cog import Cog

BURIED_AFTER = 10
_CHANNELS_WATCHED = 10_000
listener = commands.Cog.listener


class Watch(Cog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._chatter: OrderedDict[int, list[int]] = OrderedDict()

    async def cog_load(self) -> None:
        await find_icons(self.desk)

    async def cog_unload(self) -> None:
        await self.desk.easel.close()

    async def _table_in(self, channel_id: int) -> tuple[Table, Posts] | None:
        with suppress(UnreadableTableError):
            if table := await self.services.store.open_in(channel_id):
                return await self.services.publisher.current(table.id)
        return None

    @listener()
    async def on_ready(self) -> None:
        """Catch up with servers joined or left while the bot was away."""
        client, cluster = self.desk.client, self.services.cluster
        await self.desk.easel.draw(next(iter(FACES.values())).pictures.cover)  # starts its process
        mine = self.services.settings.shard_ids
        for guild_id, was_member in (await self.services.guilds.membership()).items():
            member = client.get_guild(guild_id) is not None
            if member != was_member and (mine is None or cluster.shard_of(guild_id) in mine):
                await (self._returned(guild_id) if member else self._departed(guild_id))
        await upload_icons(self.desk)

    @listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._returned(guild.id)

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._departed(guild.id)

    async def _returned(self, guild_id: int) -> None:
        await self.services.guilds.set_left(guild_id, None)

    async def _departed(self, guild_id: int) -> None:
        for table in await self.services.store.open_in_guild(guild_id):
            await self.services.tables.change(table.id, ending.close_as_gone)
        await self.services.guilds.set_left(guild_id, self.services.now())

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    @listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    async def _channel_gone(self, channel_id: int) -> None:
        if found := await self._table_in(channel_id):
            await self.services.tables.change(found[0].id, ending.close_as_gone)

    @listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, {event.message_id})

    @listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, event.message_ids)

    async def _deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        def lost(post: Post) -> Post:
            gone = post.message_id in message_ids
            return replace(unshown(post), message_id=None, token=None) if gone else post

        found = await self._table_in(channel_id)
        if found and found[1].get(TABLE_SLOT, Post()).message_id in message_ids:
            self.services.publisher.amend(found[0].id, TABLE_SLOT, lost)

    @listener()
    async def on_message(self, message: discord.Message) -> None:
        """Only ids are kept, and the database is asked once in ten messages at most."""
        if message.author == self.desk.client.user:
            return
        channel_id = message.channel.id
        recent = self._chatter[channel_id] = [*self._chatter.pop(channel_id, ()), message.id]
        if len(self._chatter) > _CHANNELS_WATCHED:
            self._chatter.popitem(last=False)
        if len(recent) < BURIED_AFTER:
            return
        del self._chatter[channel_id]
        found = await self._table_in(channel_id)
        post = found[1].get(TABLE_SLOT) if found else None
        if found is None or post is None or post.message_id is None or post.buried:
            return
        below = [message_id for message_id in recent if message_id > post.message_id]
        if len(below) >= BURIED_AFTER:
            self.services.publisher.amend(
                found[0].id, TABLE_SLOT, lambda p: replace(p, buried=True)
            )
        else:
            self._chatter[channel_id] = below + self._chatter.get(channel_id, [])

    @listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        await self._recheck_guild(after.guild)  # its threads take their permissions from it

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
        if found := await self._table_in(event.thread_id):
            metadata = event.data["thread_metadata"]
            # An archived thread has left the cache, so only the event knows that it is locked.
            shut = metadata.get("locked") and metadata["archived"]
            await self._recheck(found[0], LOCKED if shut else None)

    async def _recheck_guild(self, guild: discord.Guild) -> None:
        for table in await self.services.store.open_in_guild(guild.id):
            await self._recheck(table)

    async def _recheck(self, table: Table, obstacle: str | None = None) -> None:
        obstacle = obstacle or known_obstacle(self.desk.client, table.channel_id)
        if obstacle:
            await self.services.tables.change(
                table.id, lambda latest, now: presence.obstruct(latest, obstacle, now)
            )
        elif table.obstacle:
            self.services.publisher.amend(table.id, TABLE_SLOT, unshown)
