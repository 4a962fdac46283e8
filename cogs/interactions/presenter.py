"""Changes a table and shows the outcome as the interaction's own answer, which costs no call."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.errors import StorageError, UncertainWriteError
from bot.publishing import amendments
from bot.publishing.publisher import Publisher
from bot.table_changer import Change
from bot.table_service import TableService
from bot.tables.model import Table
from bot.tables.posts import TABLE, AnySlot, HandPost, PostT, Slot, dm, panel
from cogs.delivery.plan import Planner
from cogs.delivery.sender import Sender
from cogs.delivery.wanted import Wanted
from cogs.interactions.answer import Answer
from cogs.interactions.finder import TableFinder
from cogs.interactions.relay import GuestRelay
from cogs.messages.draft import Draft
from cogs.messages.guests import too_slow_draft
from games.words import tr

Deed = Callable[[], Awaitable[Table]]
Way = Callable[[Draft], Awaitable[int | None]]  # of answering
HandT = TypeVar("HandT", bound=HandPost)


class Presenter:
    def __init__(
        self,
        tables: TableService,
        publisher: Publisher,
        planner: Planner,
        sender: Sender,
        finder: TableFinder,
        relay: GuestRelay,
        now: Callable[[], float],
    ) -> None:
        self._tables, self._publisher, self._planner = tables, publisher, planner
        self._sender, self._finder, self._now = sender, finder, now
        self._relay = relay

    async def change(self, answer: Answer, table: Table, change: Change) -> Table:
        """Store a change to the table that was just found, and answer by showing it."""
        deed = partial(self._tables.change, table.id, change, just_read=True)
        return await self.respond(answer, table, deed)

    async def respond(self, answer: Answer, table: Table, deed: Deed) -> Table:
        """Do `deed`, and update the pressed table or hand. A command gets a new private hand."""
        if answer.pressed_in_public and answer.at_guest_table:
            table = await deed()
            await answer.defer()  # the relay shows the table, and knows when that must notify
            return table
        if answer.pressed_in_public:
            with self._publisher.answering(table.id, TABLE):
                table = await deed()
                with _already_stored():
                    await self._show_table(answer, table, answer.update)
            return table
        seat, slot = table.require_seat(answer.user_id), _hand_slot(answer)
        table.require_dealt()
        with self._publisher.answering(table.id, slot):
            before, table = table, await deed()
            turn_ended = before.waiting_for == seat and table.waiting_for != seat
            way = answer.update if answer.pressed else answer.private
            with _already_stored():
                next_game = turn_ended and bool(
                    await self._finder.waiting(answer.user_id, table.id)
                )
                await self._show_hand(answer, table, seat, slot, way, next_game)
        return table

    async def look_closer(
        self, answer: Answer, table: Table, seat: int, picked: str | None
    ) -> None:
        """Another page of the same prompt. Nothing has changed, so nothing is stored."""
        posts = await self._publisher.posts(table.id)
        await answer.update(self._planner.closer_look(table, posts, seat, picked))
        if (await self._tables.get(table.id)).version != table.version:  # it moved on meanwhile
            self._publisher.amend(table.id, _hand_slot(answer), amendments.redraw)

    async def open_hand(self, answer: Answer, table: Table, seat: int) -> None:
        await self._show_hand(answer, table, seat, panel(answer.user_id), answer.private)

    async def offer_hand(self, answer: Answer, table: Table) -> None:
        """At the deal, for the one who set it off, if their hands come in the channel."""
        seat, venue = table.seat_of(answer.user_id), table.venue
        in_channel = seat is not None and not (table.seats[seat].by_dm and venue.bot_can_post)
        if table.match and venue.is_shared and seat is not None and in_channel:
            await self.open_hand(answer, table, seat)

    async def post_table(self, answer: Answer, table: Table) -> None:
        """Answer with the table, in place of the last. In the bot's DM, that is the hand.

        For a table just opened, call this with no `await` in between, or the publisher posts it.
        """
        answer.table_id = table.id
        if not table.venue.bot_can_post:
            answer.at_guest_table = False
            if not await self._relay.show(answer, table, anew=True):
                await answer.private(too_slow_draft(table))
            return
        slot: AnySlot = TABLE if table.venue.is_shared else dm(answer.user_id)
        with self._publisher.answering(table.id, slot), _already_stored():
            old = (await self._publisher.posts(table.id))[slot]
            if table.venue.is_shared:
                shown = await self._show_table(answer, table, answer.public, replacing=True)
            else:
                shown = await self._show_hand(answer, table, 0, slot, answer.public)
            if shown is None:  # too late to answer in public, so the publisher posts it
                self._publisher.amend(table.id, slot, amendments.post_anew)
                await answer.say(tr("The table is on its way."))
        self._sender.remove(old)

    async def _show_table(
        self, answer: Answer, table: Table, way: Way, replacing: bool = False
    ) -> int | None:
        wanted = self._planner.table(table, await self._publisher.posts(table.id))
        return await self._show(answer, table, TABLE, TABLE.kind(), wanted, way, replacing)

    async def _show_hand(
        self,
        answer: Answer,
        table: Table,
        seat: int,
        slot: Slot[HandT],
        way: Way,
        next_game: bool = False,
    ) -> int | None:
        posts = await self._publisher.posts(table.id)
        old = posts[slot]
        post = slot.kind(token=answer.token, announced=old.announced, next_game=next_game)
        private = slot.role == "panel"
        wanted = (self._planner.panel if private else self._planner.hand)(table, posts, seat, post)
        post = replace(post, following=wanted.following)
        replacing = private or answer.pressed is None
        shown = await self._show(answer, table, slot, post, wanted, way, replacing)
        if private and shown != old.message_id:  # the panel before it, whose buttons would go stale
            self._sender.remove(old, by_channel=False)
        return shown

    async def _show(
        self,
        answer: Answer,
        table: Table,
        slot: Slot[PostT],
        post: PostT,
        wanted: Wanted,
        way: Way,
        replacing: bool,
    ) -> int | None:
        assert wanted.draft
        message_id = await way(wanted.draft)
        if message_id is None:
            return None
        shown = replace(
            post,
            channel_id=answer.venue.channel_id,
            message_id=message_id,
            sent_at=self._now(),
            token=answer.token,
            shows=wanted.key,
            announced=wanted.occasion,
        )
        self._publisher.amend(table.id, slot, amendments.answered(shown, replacing))
        return message_id


@contextmanager
def _already_stored() -> Iterator[None]:
    """A failure to read from here on must not be told as "nothing changed"."""
    try:
        yield
    except StorageError as error:
        raise UncertainWriteError(error.cause) from None


def _hand_slot(answer: Answer) -> Slot[HandPost]:
    in_dm = answer.pressed is not None and not answer.pressed.flags.ephemeral
    slot: AnySlot = dm(answer.user_id) if in_dm else panel(answer.user_id)
    return slot
