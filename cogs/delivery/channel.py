"""Delivering to a table's channel: the table itself, and its one ping."""

from dataclasses import replace

import discord

from bot.publishing.publisher import UndeliveredError, unshown
from bot.tables import ending, presence
from bot.tables.model import Table
from bot.tables.posts import PING_SLOT, TABLE_SLOT, Post, Posts, dm_slot
from cogs.delivery import obstacles, plan
from cogs.delivery.sender import Sender
from cogs.delivery.transport import CHANNEL_GONE, SILENT
from cogs.messages.calls import ping_draft
from cogs.messages.draft import Draft
from cogs.messages.hand import obstacle_text
from cogs.messages.summary import moment
from cogs.messages.table import table_draft

_RESURFACE_EVERY = 60.0
_LOCKED = (160005, 50083)


class ChannelSender(Sender):
    async def deliver(self, table: Table, posts: Posts, slot: str, key: str, nonce: str) -> Post:
        post = replace(posts.get(slot) or Post(), channel_id=table.channel_id)
        obstacle = obstacles.known_obstacle(self._desk.client, table.channel_id)
        try:
            if slot == PING_SLOT:
                return await self._ping(table, posts, post, key, nonce)
            if obstacle is None:
                return await self._table(table, post, nonce)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE:
                await self._services.tables.change(table.id, ending.close_as_gone)
                return post
            if error.code in _LOCKED:
                obstacle = obstacles.LOCKED
            elif error.status != 403:
                raise
        if slot == PING_SLOT and table.obstacle:
            return post  # the hands already say so
        cause = obstacle or obstacles.NO_ACCESS
        await self._services.tables.change(
            table.id, lambda t, now: presence.obstruct(t, cause, now)
        )
        raise UndeliveredError(cause, refused=True)

    async def _table(self, table: Table, post: Post, nonce: str) -> Post:
        draft = table_draft(table, self._desk.icons)
        rested = self._services.now() - post.sent_at >= _RESURFACE_EVERY
        resurface = post.buried and rested and post.turn != table.turns
        # After an obstacle, only a new message proves that it has gone.
        blocked = table.is_open and table.obstacle is not None
        shown = None if resurface or blocked else await self.edit(post, draft, moment(table))
        if shown is None:
            shown = await self.send(post, draft, moment(table), nonce, None, SILENT)
            await self._wire.delete(post)
        if blocked:
            self._services.publisher.amend(table.id, PING_SLOT, unshown)
            await self._services.tables.change(
                table.id, lambda t, now: presence.obstruct(t, None, now)
            )
        return replace(shown, turn=table.turns)

    async def _ping(self, table: Table, posts: Posts, post: Post, key: str, nonce: str) -> Post:
        """An edit notifies nobody, so each ping replaces the last."""
        seat, token = plan.pinged_seat(table, posts), posts.get(TABLE_SLOT, Post()).token
        if self._services.settings.plain_dms:
            token = None
        if key == plan.NOTHING:
            sent = replace(post, message_id=None, token=None)
        elif table.obstacle or seat is None:
            sent = await self.send(post, Draft(obstacle_text(table)), "", nonce, token, 0)
        else:
            refused = posts.get(dm_slot(seat), Post()).refused_at is not None
            explain = refused and seat not in post.explained
            sent = await self.send(post, ping_draft(table, seat, explain), "", nonce, token, 0)
            sent = replace(sent, explained=(*post.explained, seat) if explain else post.explained)
        await self._wire.delete(post)
        return sent
