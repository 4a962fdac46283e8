"""Delivering to one player: their DMs, and their private panel in the channel."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.publishing import amendments
from bot.publishing.publisher import Publisher
from bot.storage.people import PeopleStore
from bot.tables.model import Table
from bot.tables.posts import AnySlot, HandPost, Post, Posts, dm
from cogs.delivery.sender import Sender
from cogs.delivery.transport import CHANNEL_GONE, Transport
from cogs.delivery.wanted import Wanted

_CLOSED_DMS = (50007, 50278)


class PersonalSender:
    def __init__(
        self,
        sender: Sender,
        transport: Transport,
        people: PeopleStore,
        publisher: Publisher,
        now: Callable[[], float],
    ) -> None:
        self._sender, self._transport, self._people = sender, transport, people
        self._publisher, self._now = publisher, now

    async def panel(self, post: HandPost, wanted: Wanted) -> HandPost:
        edited = await self._sender.edit(post, wanted, by_channel=False)
        return replace(edited, announced=wanted.occasion) if edited else HandPost()

    async def dm(self, table: Table, posts: Posts, slot: AnySlot, wanted: Wanted) -> Post:
        hand_slot = dm(slot.user_id)
        post: Post = posts[slot]
        hand = posts[hand_slot]
        # Reminders and other notices are always ordinary messages.
        follow_up = self._sender.to_follow_up(hand.token) if slot == hand_slot else None
        try:
            channel_id = post.channel_id or await self._dm_channel(table, slot.user_id)
            post = replace(post, channel_id=channel_id)
            shown = await self._sender.show(table.id, slot, post, wanted, follow_up)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE and table.venue.is_shared:
                await self._people.set_dm_channel(slot.user_id, None)
                self._publisher.amend(table.id, slot, amendments.channel_lost)
            if error.code not in _CLOSED_DMS:
                raise
            self._sender.remove(hand)  # or it would stay, out of date
            refused = amendments.dms_refused(self._now())
            if slot == hand_slot:
                return refused(hand)
            self._publisher.amend(table.id, hand_slot, refused)
            return post
        return amendments.dms_work(shown) if shown.message_id != post.message_id else shown

    async def _dm_channel(self, table: Table, user_id: int) -> int:
        if not table.venue.is_shared:
            return table.channel_id
        channel_id = await self._people.dm_channel(user_id)
        if channel_id is None:
            channel_id = await self._transport.open_dm(user_id)
            await self._people.set_dm_channel(user_id, channel_id)
        return channel_id
