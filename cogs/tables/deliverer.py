"""Delivers one of a table's messages for the publisher, and acts on what Discord answers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from bot.people.store import PeopleStore
from bot.publishing import amendments
from bot.publishing.amendments import Failure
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
from cogs.delivery.dms import DmOpener
from cogs.delivery.forms import Form, in_form
from cogs.delivery.refusals import (
    ARCHIVED,
    CHANNEL_GONE,
    LOCKED,
    NO_PERMISSION,
    is_lasting,
    is_unusual,
)
from cogs.delivery.sender import DesiredMessage, Sender, as_undelivered, shows
from cogs.delivery.servers import Servers
from cogs.delivery.transport import FAILURES
from cogs.delivery.venues import known_obstacles, obstacles_in, stops_words
from cogs.game_ui.ui import GameUIs

_RESURFACE_EVERY = 60.0

TableDelivery = Delivery[Table, DesiredMessage]


@dataclass(frozen=True)
class TableDeliverer:
    client: discord.Client
    servers: Servers
    sender: Sender
    dms: DmOpener
    tables: TableService
    people: PeopleStore
    uis: GameUIs
    now: Callable[[], float]

    async def deliver(self, delivery: TableDelivery) -> MessageState:
        slot, desired = delivery.slot, delivery.desired
        with as_undelivered():
            if slot.role in ("dm", "notice"):
                post = await self._by_dm(delivery)
            elif slot.role == "panel" or not delivery.subject.venue.bot_can_post:
                post = await self._by_token(delivery.posts[slot], desired, slot.role == "panel")
            else:
                post = await self._in_channel(delivery)
        return shows(post, desired)

    def check_emojis(self, refusal: discord.HTTPException) -> None:
        if refusal.code == 50035 and "emoji" in refusal.text:
            self.uis.icons.clear()  # Someone has deleted one of the application's emojis.

    async def _by_token(
        self, post: MessageState, desired: DesiredMessage, private: bool
    ) -> MessageState:
        """If its token fails, the message stays as it is until a tap brings another.

        An edit notifies nobody, so what the message has announced stays as it was.
        """
        edited = desired.draft and await self.sender.edit(
            post, desired.draft, by_channel=False, private=private
        )
        return edited or replace(post, token=None)

    async def _by_dm(self, delivery: TableDelivery) -> MessageState:
        table, posts, slot, desired, amend = delivery
        hand_slot = dm(slot.user_id)
        post: MessageState = posts[slot]
        try:
            channel_id = post.channel_id or await self._dm_channel(table, slot.user_id)
            post = replace(post, channel_id=channel_id)
            shown = await self.sender.show(table.id, slot, post, desired)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE and not table.venue.is_personal:
                await self.people.set_dm_channel(slot.user_id, None)
                amend(slot, amendments.channel_lost)
                raise
            if not is_lasting(error):
                raise
            self.sender.remove(posts[hand_slot])  # Otherwise it would stay, out of date.
            refused = amendments.dms_refused(self.now())
            if slot == hand_slot:
                return refused(posts[hand_slot])
            amend(hand_slot, refused)
            return post
        return amendments.dms_work(shown) if shown.message_id != post.message_id else shown

    async def _dm_channel(self, table: Table, user_id: int) -> int:
        return table.channel_id if table.venue.is_personal else await self.dms.channel_of(user_id)

    async def _in_channel(self, delivery: TableDelivery) -> MessageState:
        table, posts, slot, desired, amend = delivery
        posts = posts.with_post(slot, replace(posts[slot], channel_id=table.channel_id))
        post: MessageState = posts[slot]
        missing = known_obstacles(self.client, table.channel_id)
        obstacles = stops_words(missing)
        if missing and desired.draft:
            desired = desired._replace(draft=in_form(desired.draft, Form.WORDS))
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
            if error.code in (LOCKED, ARCHIVED):
                obstacles = ("locked",)
            elif error.code not in NO_PERMISSION:
                raise
        if slot != TABLE and table.obstacles:
            return post  # The hands already say so.
        obstacles = obstacles or await self._why_shut(table) or ("no_access",)
        await self._obstruct(table, obstacles)
        # A change of permissions wakes only the table that holds the channel.
        failure: Failure = "forbidden" if table.venue.has_channel else "rejected"
        raise UndeliveredError(f"the channel is shut ({', '.join(obstacles)})", failure)

    async def _why_shut(self, table: Table) -> tuple[Obstacle, ...]:
        """Name the missing permission, though the channel is not in the cache."""
        if table.guild_id and not self.client.get_guild(table.guild_id):
            with suppress(*FAILURES):
                guild = await self.servers.get(table.guild_id)
                return stops_words(
                    obstacles_in(await self.servers.channel(guild, table.channel_id))
                )
        return ()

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
        post = posts[PING]
        if table.obstacles and (told := await self._by_follow_up(table, posts, desired)):
            return told  # The bot cannot post here, so only a token can tell the channel why.
        try:
            post = await self.sender.show(table.id, PING, post, desired)
        except discord.HTTPException as error:
            shut = error.code in NO_PERMISSION  # A token must not be a way round the moderators.
            told = (
                await self._by_follow_up(table, posts, desired)
                if is_unusual(error) and not shut
                else None
            )
            if told is None:
                raise
            post = told
        if desired.explains_to is None:
            return post
        explained = {**dict(post.explained), desired.explains_to: desired.notification_key}
        return replace(post, explained=tuple(explained.items()))

    async def _by_follow_up(
        self, table: Table, posts: MessageStates, desired: DesiredMessage
    ) -> PingState | None:
        """Ping through the latest press in the channel, while its token lasts."""
        pressed = (
            p for p in (posts[TABLE], *posts.panel.values()) if p.channel_id == table.channel_id
        )
        tokens = [token for each in pressed if (token := each.live_token(self.now()))]
        post = posts[PING]
        if tokens and desired.draft and desired.is_news(post):
            token = max(tokens, key=lambda each: each.expires_at)
            with suppress(*FAILURES):
                sent = await self.sender.follow_up(table.channel_id, token, desired.draft)
                self.sender.remove(post)
                key, sends = desired.notification_key, post.sends + 1
                return replace(post, message_id=sent, token=token, announced=key, sends=sends)
        return None
