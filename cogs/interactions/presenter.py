"""Changes a table and shows the outcome as the interaction's own answer, which costs no call."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.errors import RefusalError
from bot.publishing.publisher import unshown
from bot.tables.model import Table
from bot.tables.posts import TABLE_SLOT, Post, dm_slot, panel_slot
from cogs.delivery.hands import hand_pictures, showing_hand
from cogs.delivery.plan import hand_key, table_key
from cogs.desk import Desk
from cogs.interactions.answer import Answer
from cogs.messages.draft import Draft
from cogs.messages.hand import hand_draft
from cogs.messages.summary import moment
from cogs.messages.table import table_draft

Deed = Callable[[], Awaitable[Table]]


class Presenter:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._publisher = desk, desk.services.publisher

    async def table_pressed(self, answer: Answer, table_id: int) -> Table:
        """The table that a button names, unless the button is somewhere it has no business."""
        answer.table_id = table_id
        table = await self._desk.services.tables.get(table_id)
        stranger = answer.pressed_in_public or table.seat_of(answer.user_id) is None
        if answer.channel_id != table.channel_id and stranger:
            raise RefusalError("That button belongs to another table, so it did nothing.")
        return table

    async def respond(self, answer: Answer, table: Table, deed: Deed) -> Table:
        """Do `deed`, and update the pressed table or hand. A command gets a new private hand."""
        if answer.pressed_in_public:
            slot, seat = TABLE_SLOT, None
        else:
            seat = table.require_seat(answer.user_id)
            table.require_dealt()
            in_dm = answer.pressed is not None and not answer.pressed.flags.ephemeral
            slot = dm_slot(seat) if in_dm else panel_slot(seat)
        with self._publisher.answering(table.id, slot):
            table = await deed()
            draft, pictures = self._draft(table, seat)
            if answer.pressed is None:
                post = await answer.private(draft)
            else:
                post = await answer.update(draft, await self._has(answer, table, slot, pictures))
            self._note(table, slot, seat, post, replacing=slot == panel_slot(seat or 0))
        return table

    async def look_closer(
        self, answer: Answer, table: Table, seat: int, picked: str | None
    ) -> None:
        """Another page of the same prompt. Nothing has changed, so nothing is stored."""
        ephemeral = answer.pressed is not None and answer.pressed.flags.ephemeral
        slot = panel_slot(seat) if ephemeral else dm_slot(seat)
        keep = await self._has(answer, table, slot, hand_pictures(table, seat))
        await answer.update(hand_draft(table, seat, self._desk.icons, picked), keep)
        latest = await self._desk.services.store.load(table.id)
        if latest and hand_key(latest, seat) != hand_key(table, seat):  # it moved on meanwhile
            self._publisher.amend(table.id, slot, unshown)

    async def open_hand(self, answer: Answer, table: Table, seat: int) -> None:
        post = await answer.private(self._draft(table, seat)[0])
        self._note(table, panel_slot(seat), seat, post, replacing=True)

    async def offer_hand(self, answer: Answer, table: Table) -> None:
        """At the deal, for the one who set it off, if their hands come in the channel."""
        seat = table.seat_of(answer.user_id)
        if table.match and table.guild_id and seat is not None and not table.seats[seat].by_dm:
            await self.open_hand(answer, table, seat)

    async def post_table(self, answer: Answer, table_id: int, in_dm: bool, deed: Deed) -> Table:
        """Do `deed`, and answer with the table in place of the last. In a DM, that is the hand."""
        answer.table_id = table_id
        slot, seat = (dm_slot(0), 0) if in_dm else (TABLE_SLOT, None)
        with self._publisher.answering(table_id, slot):
            table = await deed()
            post = await answer.public(self._draft(table, seat)[0])
            current = await self._publisher.current(table_id)
            old = current[1].get(slot) if current else None
            if post is None:  # too late to answer in public, so the publisher posts it
                self._publisher.amend(table_id, slot, lambda p: Post(sends=p.sends + 1))
                await answer.say("The table is on its way.")
            else:
                self._note(table, slot, seat, post, replacing=True)
        if old and (post is None or old.message_id != post.message_id):
            await self._desk.wire.delete(old)
        return table

    def _draft(self, table: Table, seat: int | None) -> tuple[Draft, str]:
        if seat is None:
            return table_draft(table, self._desk.icons), moment(table)
        return hand_draft(table, seat, self._desk.icons), hand_pictures(table, seat)

    async def _has(self, answer: Answer, table: Table, slot: str, pictures: str) -> bool:
        """Whether the pressed message already carries these pictures."""
        current = await self._publisher.current(table.id)
        post = current[1].get(slot) if current else None
        same = post and answer.pressed and post.message_id == answer.pressed.id
        return bool(same and post and post.pictures == pictures)

    def _note(self, table: Table, slot: str, seat: int | None, new: Post, replacing: bool) -> None:
        key = table_key(table) if seat is None else hand_key(table, seat)
        pictures = moment(table) if seat is None else hand_pictures(table, seat)
        new = replace(new, shows=key, pictures=new.pictures and pictures)

        def amendment(old: Post) -> Post:
            if old.message_id == new.message_id:
                post = replace(new, sent_at=old.sent_at, sends=old.sends, buried=old.buried)
            elif replacing or old.message_id is None:
                post = replace(new, sends=old.sends + 1)
            else:
                return old  # a stray copy was pressed, and the real one is still to update
            if seat is None:
                return replace(post, turn=table.turns)
            return showing_hand(post, table, seat)

        self._publisher.amend(table.id, slot, amendment)
