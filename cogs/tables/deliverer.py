"""Delivers one of a table's messages for the publisher, and acts on what Discord answers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from bot.people.store import PeopleStore
from bot.publishing import amendments
from bot.publishing.posts import (
    PING,
    TABLE,
    MessageState,
    MessageStates,
    PingState,
    TableState,
    dm,
)
from bot.publishing.publisher import Amend, Delivery, UndeliveredError
from bot.tables import presence
from bot.tables.model import Obstacle, Table
from bot.tables.service import TableService
from cogs.delivery.renderer import Rendered, message_json
from cogs.delivery.sender import DesiredMessage, Sender, as_undelivered, shows
from cogs.delivery.transport import CHANNEL_GONE, FAILURES, Transport
from cogs.delivery.venues import known_obstacles
from cogs.game_ui.ui import GameUIs

_RESURFACE_EVERY = 60.0
_LOCKED = (160005, 50083)
_CLOSED_DMS = (50007, 50278)

TableDelivery = Delivery[Table, DesiredMessage]


@dataclass(frozen=True)
class TableDeliverer:
    client: discord.Client
    sender: Sender
    transport: Transport
    tables: TableService
    people: PeopleStore
    uis: GameUIs
    now: Callable[[], float]

    async def deliver(self, delivery: TableDelivery) -> MessageState:
        slot, desired = delivery.slot, delivery.desired
        with as_undelivered():
            try:
                if slot.role in ("dm", "notice"):
                    post = await self._by_dm(delivery)
                elif slot.role == "panel" or not delivery.subject.venue.bot_can_post:
                    post = await self._by_token(delivery.posts[slot], desired)
                else:
                    post = await self._in_channel(delivery)
            except discord.HTTPException as error:
                if error.code == 50035 and "emoji" in error.text:
                    self.uis.icons.clear()  # Someone has deleted one of the application's emojis.
                raise
        return shows(post, desired)

    async def _by_token(self, post: MessageState, desired: DesiredMessage) -> MessageState:
        """If its token fails, the message stays as it is until a tap brings another."""
        edited = desired.draft and await self.sender.edit(post, desired.draft, by_channel=False)
        if not edited:
            return replace(post, token=None, announced="")
        return replace(edited, announced=desired.notification_key)

    async def _by_dm(self, delivery: TableDelivery) -> MessageState:
        table, posts, slot, desired, amend = delivery
        hand_slot = dm(slot.user_id)
        post: MessageState = posts[slot]
        try:
            channel_id = post.channel_id or await self._dm_channel(table, slot.user_id)
            post = replace(post, channel_id=channel_id)
            shown = await self.sender.show(table.id, slot, post, desired)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE and table.venue.is_shared:
                await self.people.set_dm_channel(slot.user_id, None)
                amend(slot, amendments.channel_lost)
            if error.code not in _CLOSED_DMS:
                raise
            self.sender.remove(posts[hand_slot])  # Otherwise it would stay, out of date.
            refused = amendments.dms_refused(self.now())
            if slot == hand_slot:
                return refused(posts[hand_slot])
            amend(hand_slot, refused)
            return post
        return amendments.dms_work(shown) if shown.message_id != post.message_id else shown

    async def _dm_channel(self, table: Table, user_id: int) -> int:
        if not table.venue.is_shared:
            return table.channel_id
        channel_id = await self.people.dm_channel(user_id)
        if channel_id is None:
            channel_id = await self.transport.open_dm(user_id)
            await self.people.set_dm_channel(user_id, channel_id)
        return channel_id

    async def _in_channel(self, delivery: TableDelivery) -> MessageState:
        table, posts, slot, desired, amend = delivery
        posts = posts.with_post(slot, replace(posts[slot], channel_id=table.channel_id))
        post: MessageState = posts[slot]
        obstacles = known_obstacles(self.client, table.channel_id)
        try:
            if slot == PING:
                return await self._ping(table, posts, desired)
            if slot != TABLE:
                return await self.sender.show(table.id, slot, post, desired)
            if not obstacles:
                return await self._table(table, posts[TABLE], desired, amend)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE:
                await self.tables.change(table.id, presence.channel_deleted)
                return post
            if error.code in _LOCKED:
                obstacles = ("locked",)
            elif error.status != 403:
                raise
        if slot != TABLE and table.obstacles:
            return post  # The hands already say so.
        obstacles = obstacles or ("no_access",)
        await self._obstruct(table, obstacles)
        raise UndeliveredError(f"the channel is shut ({', '.join(obstacles)})", "forbidden")

    async def _obstruct(self, table: Table, obstacles: tuple[Obstacle, ...]) -> None:
        await self.tables.change(table.id, lambda t, _: presence.obstruct(t, obstacles))

    async def _table(
        self, table: Table, post: TableState, desired: DesiredMessage, amend: Amend
    ) -> TableState:
        rested = self.now() - post.sent_at >= _RESURFACE_EVERY
        resurface = desired.repost and rested and post.buried_on_turn not in (None, table.turns)
        # After an obstacle, only a new message proves that it has gone.
        blocked = table.is_open and bool(table.obstacles)
        shown = await self.sender.show(table.id, TABLE, post, desired, afresh=resurface or blocked)
        if blocked:
            amend(PING, amendments.redraw)
            await self._obstruct(table, ())
        return shown if shown.message_id == post.message_id else replace(shown, buried_on_turn=None)

    async def _ping(self, table: Table, posts: MessageStates, desired: DesiredMessage) -> PingState:
        post, token = posts[PING], posts[TABLE].live_token(self.now())
        if table.obstacles and token and desired.draft and desired.is_news(post):
            # The bot cannot post here, so only the table's token can tell the channel why.
            with suppress(*FAILURES):
                message = Rendered(message_json(desired.draft), [])
                sent = await self.transport.follow_up(token, message, 0)
                self.sender.remove(post)
                key = desired.notification_key
                return replace(post, message_id=sent, token=token, announced=key)
        post = await self.sender.show(table.id, PING, post, desired)
        if desired.explains_to is None:
            return post
        explained = {**dict(post.explained), desired.explains_to: desired.notification_key}
        return replace(post, explained=tuple(explained.items()))
