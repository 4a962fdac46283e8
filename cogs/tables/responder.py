"""Lends a tap's response to the publisher, which shows a table or a hand with it."""

from __future__ import annotations  # Otherwise each tap would evaluate those of inner functions.

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from bot.errors import StorageError, UncertainWriteError
from bot.publishing import amendments
from bot.publishing.amendments import Amendment
from bot.publishing.posts import AnySlot, HandState, MessageStates, StateT
from bot.publishing.publisher import Publisher
from bot.tables.model import Table
from bot.tables.play import StaleError
from bot.tables.store import TableStore
from cogs.delivery.response import Response
from cogs.delivery.sender import DesiredMessage, Sender, shows
from cogs.messages.draft import Draft
from cogs.tables.plan import Planner
from cogs.tables.reach import TableAction

# Each way of replying gives the message's id, or None if it is too late for that way.
SendReply = Callable[[Draft], Awaitable[int | None]]


@dataclass(frozen=True)
class Responder:
    publisher: Publisher[Table]
    planner: Planner
    sender: Sender
    store: TableStore
    now: Callable[[], float]

    async def show(
        self,
        response: Response,
        table: Table,
        slot: AnySlot,
        send: SendReply,
        action: TableAction | None = None,
        replacing: bool = False,
        at_once: bool = False,
    ) -> bool:
        """Run any `action`, then `send` that message as it now stands. Say whether it was sent.

        If `replacing`, it takes the place of the slot's last message, which is deleted.
        """
        sent = False

        async def write(latest: Table, posts: MessageStates) -> Amendment[Any] | None:
            nonlocal sent
            old, blank = posts[slot], slot.kind()
            if isinstance(blank, HandState):
                latest.require_seat(slot.user_id)
                blank = replace(blank, next_game=await self._has_next_game(table, latest, slot))
                renewed = replace(blank, token=response.token, announced=old.announced)
            else:
                renewed = replace(old, token=response.token)
            desired = self.planner.draft(latest, posts.with_post(slot, renewed), slot)
            assert desired.draft
            message_id = await send(desired.draft)
            sent = message_id is not None
            if not sent and not desired.repost:
                return None
            if replacing and message_id != old.message_id:
                self.sender.remove(old, slot.role != "panel" and latest.venue.bot_can_post)
            if not sent:
                return amendments.post_anew
            return amendments.answered(self._shown(blank, response, message_id, desired), replacing)

        with self.publisher.lend(table.id, slot, at_once) as respond:
            if action:
                await action()
            with _already_stored():
                await respond(write)
        return sent

    async def preview(
        self, response: Response, table: Table, slot: AnySlot, send: SendReply, picked: str | None
    ) -> None:
        """Show another page of the acting player's prompt, which changes nothing that is stored."""

        def still_picked(latest: Table) -> str | None:
            if latest.step != table.step or latest.waiting_for != table.waiting_for:
                raise StaleError(table.id)
            return picked

        await self._show_picked(response, table, slot, send, still_picked)

    async def look_ahead(
        self, response: Response, table: Table, slot: AnySlot, send: SendReply, move: str
    ) -> None:
        """Preview a waiting player's move. If their turn has come, show it from its beginning."""

        def picked(latest: Table) -> str | None:
            return None if latest.waits_for(slot.user_id) else move

        await self._show_picked(response, table, slot, send, picked)

    async def _show_picked(
        self,
        response: Response,
        table: Table,
        slot: AnySlot,
        send: SendReply,
        picked: Callable[[Table], str | None],
    ) -> None:
        async def write(latest: Table, posts: MessageStates) -> Amendment[Any] | None:
            message_id = await send(self.planner.preview(latest, posts, slot, picked(latest)))
            newest = await self.store.load(table.id) or latest
            # Another process may have edited it meanwhile. A secret move must not set this off.
            if newest.version != latest.version:
                keys = {self.planner.draft(each, posts, slot).key for each in (latest, newest)}
                if len(keys) > 1:
                    return amendments.redraw
            if not self.publisher.is_delivering(table.id, slot):
                return None
            # The page shows what the waiting edit would have, and that edit would turn it back.
            desired = self.planner.draft(latest, posts, slot)
            shown = self._shown(posts[slot], response, message_id, desired)
            return amendments.answered(shown, replacing=False)

        with self.publisher.lend(table.id, slot) as respond:
            await respond(write)

    async def _has_next_game(self, before: Table, after: Table, slot: AnySlot) -> bool:
        """Whether a player has just ended their turn, and another table waits for them."""
        turn_ended = before.waits_for(slot.user_id) and not after.waits_for(slot.user_id)
        return turn_ended and await self.store.is_awaited_elsewhere(slot.user_id, after.id)

    def _shown(
        self, post: StateT, response: Response, message_id: int | None, desired: DesiredMessage
    ) -> StateT:
        return replace(
            shows(post, desired),
            channel_id=response.venue.channel_id,
            message_id=message_id,
            sent_at=self.now(),
            token=response.token,
            announced=desired.notification_key,
        )


@contextmanager
def _already_stored() -> Iterator[None]:
    """A failure to read from here on must not be told as "nothing changed"."""
    try:
        yield
    except StorageError as error:
        raise UncertainWriteError(error.cause) from None
