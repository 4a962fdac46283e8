"""Delivering to a table's channel: the table itself, and the messages that call people to it."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.publishing import amendments
from bot.publishing.delivering import UndeliveredError
from bot.publishing.publisher import Publisher
from bot.table_service import TableService
from bot.tables import ending, presence
from bot.tables.model import Obstacle, Table
from bot.tables.posts import PING, TABLE, AnySlot, PingPost, Post, Posts, TablePost
from cogs.delivery.obstacles import known_obstacles
from cogs.delivery.sender import Sender
from cogs.delivery.transport import CHANNEL_GONE
from cogs.delivery.wanted import Wanted

_RESURFACE_EVERY = 60.0
_LOCKED = (160005, 50083)


class ChannelSender:
    def __init__(
        self,
        client: discord.Client,
        sender: Sender,
        tables: TableService,
        publisher: Publisher,
        now: Callable[[], float],
    ) -> None:
        self._client, self._sender, self._tables = client, sender, tables
        self._publisher, self._now = publisher, now

    async def deliver(self, table: Table, posts: Posts, slot: AnySlot, wanted: Wanted) -> Post:
        posts = posts.with_post(slot, replace(posts[slot], channel_id=table.channel_id))
        post: Post = posts[slot]
        if not table.venue.bot_can_post:
            edited = await self._sender.edit(post, wanted, by_channel=False)
            return edited or replace(post, token=None)
        obstacles = known_obstacles(self._client, table.channel_id)
        try:
            if slot == PING:
                return await self._ping(table, posts, wanted)
            if slot != TABLE:
                return await self._sender.show(table.id, slot, post, wanted)
            if not obstacles:
                return await self._table(table, posts[TABLE], wanted)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE:
                await self._tables.change(table.id, ending.close_as_gone)
                return post
            if error.code in _LOCKED:
                obstacles = ("locked",)
            elif error.status != 403:
                raise
        if slot != TABLE and table.obstacles:
            return post  # the hands already say so
        obstacles = obstacles or ("no_access",)
        await self._obstruct(table, obstacles)
        raise UndeliveredError(f"the channel is shut ({', '.join(obstacles)})", refused=True)

    async def _obstruct(self, table: Table, obstacles: tuple[Obstacle, ...]) -> None:
        await self._tables.change(table.id, lambda t, now: presence.obstruct(t, obstacles, now))

    async def _table(self, table: Table, post: TablePost, wanted: Wanted) -> TablePost:
        rested = self._now() - post.sent_at >= _RESURFACE_EVERY
        resurface = rested and post.buried_on_turn not in (None, table.turns)
        # After an obstacle, only a new message proves that it has gone.
        blocked = table.is_open and bool(table.obstacles)
        shown = await self._sender.show(table.id, TABLE, post, wanted, afresh=resurface or blocked)
        if blocked:
            self._publisher.amend(table.id, PING, amendments.redraw)
            await self._obstruct(table, ())
        return shown if shown.message_id == post.message_id else replace(shown, buried_on_turn=None)

    async def _ping(self, table: Table, posts: Posts, wanted: Wanted) -> PingPost:
        # A reminder is too important to chance.
        token = None if table.reminded else posts[TABLE].token
        follow_up = self._sender.to_follow_up(token, only_way=bool(table.obstacles))
        post = await self._sender.show(table.id, PING, posts[PING], wanted, follow_up)
        if wanted.explains_to is None:
            return post
        explained = {**dict(post.explained), wanted.explains_to: wanted.occasion}
        return replace(post, explained=tuple(explained.items()))
