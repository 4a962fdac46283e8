"""Brings one message up to date for the publisher, whatever Discord answers."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

import discord

from bot.publishing.budget import Budget
from bot.publishing.publisher import UndeliveredError
from bot.tables.model import Table
from bot.tables.posts import PING_SLOT, TABLE_SLOT, Post, Posts
from cogs.delivery import plan
from cogs.delivery.channel import ChannelSender
from cogs.delivery.hands import HandSender
from cogs.delivery.transport import NETWORK_ERRORS
from cogs.desk import Desk

_TABLES_SHARE = 0.64  # of the global limit: the rest is always there for hands
# With more taps than this in hand, the CPU is short, and tables slow to five a second.
_TAPS_IN_HAND, _PAUSE, _MOST_PAUSES = 4, 0.025, 8


class Deliverer:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._services, self._wire = desk, desk.services, desk.wire
        self._tables_budget = Budget(self._services.settings.request_share * _TABLES_SHARE)
        self._channel, self._hands = ChannelSender(desk), HandSender(desk)
        self._tables_queue = asyncio.Lock()

    def wanted(self, table: Table, posts: Posts) -> Mapping[str, str]:
        return plan.wanted(table, posts, self._services.now())

    def release(self, table_id: int) -> None:
        self._desk.easel.forget(table_id)

    async def give_way(self, slot: str, post: Post) -> None:
        if slot != TABLE_SLOT or post.message_id is None:  # a missing table cannot wait
            return
        if not self._wire.live(post.token):
            await self._desk.budget.let_others_pass()
            await self._tables_budget.spend()
        async with self._tables_queue:
            for _ in range(_MOST_PAUSES):
                if self._desk.answering <= _TAPS_IN_HAND:
                    break
                await asyncio.sleep(_PAUSE)
            await asyncio.sleep(0)  # one table a round of the event loop, so taps come between

    async def deliver(self, table: Table, posts: Posts, slot: str, key: str) -> Post:
        post = posts.get(slot) or Post()
        nonce = plan.digest(table.id, slot, key, post.sends)
        kind, _, seat = slot.partition(":")
        try:
            if slot in (TABLE_SLOT, PING_SLOT):
                post = await self._channel.deliver(table, posts, slot, key, nonce)
            elif kind == "panel":
                post = await self._hands.deliver_panel(table, post, int(seat))
            else:
                post = await self._hands.deliver_dm(table, posts, slot, key, nonce)
        except discord.HTTPException as error:
            if error.code == 50035 and "emoji" in error.text:
                self._desk.icons.clear()  # someone has deleted one of the application's
            cause = f"Discord answered {error.status}, code {error.code}"
            raise UndeliveredError(cause, refused=error.status in (401, 403)) from None
        except NETWORK_ERRORS as error:
            raise UndeliveredError(type(error).__name__) from None
        return replace(post, shows=key)
