"""Brings one message up to date for the publisher, whatever Discord answers."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import discord

from bot.publishing.budget import Budget
from bot.publishing.delivering import UndeliveredError
from bot.publishing.overload import Overload, Shed
from bot.tables.model import Table
from bot.tables.posts import TABLE, AnySlot, HandPost, Post, Posts, panel
from cogs.delivery.channel import ChannelSender
from cogs.delivery.personal import PersonalSender
from cogs.delivery.plan import Planner
from cogs.delivery.transport import NETWORK_ERRORS, Transport
from cogs.delivery.wanted import Wanted
from cogs.game_ui.ui import GameUIs

_TABLES_SHARE = 0.64  # of the global limit: the rest is always there for hands
# While shed, a table shows one turn in so many, and any that lasts this long.
_SHOWN_EVERY, _SHOWN_AFTER = 4, 30.0


class Deliverer:
    def __init__(
        self,
        planner: Planner,
        channel: ChannelSender,
        personal: PersonalSender,
        transport: Transport,
        overload: Overload,
        uis: GameUIs,
        calls_a_second: float,
        now: Callable[[], float],
    ) -> None:
        self._planner, self._channel, self._personal = planner, channel, personal
        self._transport, self._overload, self._uis = transport, overload, uis
        self._tables_budget = Budget(calls_a_second * _TABLES_SHARE)
        self._now = now

    def wanted(
        self, table: Table, posts: Posts, among: Callable[[AnySlot], bool]
    ) -> Mapping[AnySlot, Wanted]:
        return self._planner.wanted(table, posts, among)

    def put_off(self, table: Table, posts: Posts) -> Mapping[AnySlot, float]:
        """Never a guest table, which is all that some of its players have."""
        begun = table.clock_set_at
        # For the rest of the turn, or a secret move could be what sets the edit off.
        shed = self._overload.sheds(Shed.PUBLIC_TABLES, within=self._now() - begun)
        if not (shed and table.is_open and table.venue.bot_can_post and posts[TABLE].message_id):
            return {}
        until = begun + _SHOWN_AFTER
        return {TABLE: until} if table.turns % _SHOWN_EVERY and self._now() < until else {}

    def release(self, table_id: int) -> None:
        self._planner.release(table_id)

    def is_queueing(self) -> bool:
        return self._transport.budget.has_queue

    async def give_way(self, slot: AnySlot, post: Post) -> None:
        # A missing table cannot wait.
        if slot == TABLE and post.message_id and not self._transport.live(post.token):
            await self._transport.budget.let_others_pass()
            await self._tables_budget.spend()

    async def deliver(self, table: Table, posts: Posts, slot: AnySlot, wanted: Wanted) -> Post:
        try:
            if slot.role == "panel":
                post: Post = await self._personal.panel(posts[panel(slot.user_id)], wanted)
            elif slot.user_id:
                post = await self._personal.dm(table, posts, slot, wanted)
            else:
                post = await self._channel.deliver(table, posts, slot, wanted)
        except discord.HTTPException as error:
            if error.code == 50035 and "emoji" in error.text:
                self._uis.icons.clear()  # someone has deleted one of the application's
            cause = f"Discord answered {error.status}, code {error.code}"
            too_fast = error.code == 40003  # a 403 that only means "not so quickly"
            refused = error.status in (401, 403) and not too_fast
            raise UndeliveredError(cause, refused=refused) from None
        except NETWORK_ERRORS as error:
            raise UndeliveredError(type(error).__name__) from None
        if isinstance(post, HandPost):
            post = replace(post, following=wanted.following)
        return replace(post, shows=wanted.key)
