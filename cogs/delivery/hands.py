"""Delivering to one player: their DMs, and their private panel in the channel."""

from contextlib import suppress
from dataclasses import replace

import discord

from bot.tables.model import Table
from bot.tables.posts import Post, Posts, Token, dm_slot
from cogs.delivery import plan
from cogs.delivery.renderer import Rendered
from cogs.delivery.sender import Sender
from cogs.delivery.transport import CHANNEL_GONE, NETWORK_ERRORS, SILENT
from cogs.messages.calls import reminder_draft
from cogs.messages.hand import hand_draft
from cogs.messages.summary import moment

_CLOSED_DMS = (50007, 50278)
_NO_CONTROLS = Rendered({"components": []}, None)
_TOLD_THE_END, _TOLD_AWAY = -2, -3  # in place of a turn


class HandSender(Sender):
    async def deliver_panel(self, table: Table, post: Post, seat: int) -> Post:
        draft = hand_draft(table, seat, self._desk.icons)
        edited = await self.edit(post, draft, hand_pictures(table, seat), only_by_token=True)
        return edited or Post()

    async def deliver_dm(self, table: Table, posts: Posts, slot: str, key: str, nonce: str) -> Post:
        seat = int(slot.partition(":")[2])
        post, hand = posts.get(slot) or Post(), posts.get(dm_slot(seat)) or Post()
        user_id, people = table.seats[seat].user_id or 0, self._services.people
        token = None if self._services.settings.plain_dms else hand.token
        try:
            if key == plan.NOTHING:
                await self._retire(post)
                return replace(post, has_controls=False, turn=-1)
            channel_id = hand.channel_id or await self._dm_channel(table, user_id)
            post = replace(post, channel_id=channel_id)
            if slot != dm_slot(seat):
                return await self.send(post, reminder_draft(table), "", nonce, token, 0)
            return await self._hand(table, post, seat, nonce, token)
        except discord.HTTPException as error:
            if error.code in CHANNEL_GONE:
                await people.set_dm_channel(user_id, None)
            elif error.code not in _CLOSED_DMS and error.status != 403:
                raise
        closed = Post(sends=post.sends, refused_at=self._services.now())
        if slot != dm_slot(seat):
            self._services.publisher.amend(table.id, dm_slot(seat), lambda _: closed)
        return closed

    async def _dm_channel(self, table: Table, user_id: int) -> int:
        if table.guild_id is None:
            return table.channel_id
        channel_id = await self._services.people.dm_channel(user_id)
        if channel_id is None:
            channel_id = await self._wire.open_dm(user_id)
            await self._services.people.set_dm_channel(user_id, channel_id)
        return channel_id

    async def _hand(
        self, table: Table, post: Post, seat: int, nonce: str, token: Token | None
    ) -> Post:
        draft, pictures = hand_draft(table, seat, self._desk.icons), hand_pictures(table, seat)
        news = _is_news(table, post, seat)
        shown = None if news else await self.edit(post, draft, pictures)
        if shown is None:
            shown = await self.send(post, draft, pictures, nonce, token, 0 if news else SILENT)
            if not news:
                await self._wire.delete(post)
            elif post.has_controls:
                await self._retire(post)
        return showing_hand(replace(shown, refused_at=None), table, seat)

    async def _retire(self, post: Post) -> None:
        """Take the controls off an old hand, if that can be done. They are harmless if not."""
        with suppress(discord.HTTPException, *NETWORK_ERRORS):
            if await self._wire.edit(post, _NO_CONTROLS) is None:
                await self._wire.delete(post)


def _is_news(table: Table, post: Post, seat: int) -> bool:
    """Whether a hand must come as a new message, which notifies, and not as an edit."""
    if post.message_id is None:
        return True
    if table.is_open and table.seats[seat].presence == "away":
        return post.turn != _TOLD_AWAY
    if (table.solo and table.pace != "slow") or table.seats[seat].presence == "left":
        return False
    if not table.is_open:
        return post.turn != _TOLD_THE_END
    return seat == table.waiting_for and post.turn != table.called_on_turn


def showing_hand(post: Post, table: Table, seat: int) -> Post:
    """`post`, noted as showing this seat's hand at this table."""
    if not table.is_open:
        return replace(post, has_controls=False, turn=_TOLD_THE_END)
    if table.seats[seat].presence == "away":
        return replace(post, has_controls=True, turn=_TOLD_AWAY)
    acting = seat == table.waiting_for
    return replace(post, has_controls=acting, turn=table.called_on_turn if acting else -1)


def hand_pictures(table: Table, seat: int) -> str:
    """Changes once a turn, so that taps within one keep the pictures already uploaded."""
    own = table.seats[seat]
    return f"{moment(table)}:{own.text_only}:{own.presence}:{table.take_backs}"
