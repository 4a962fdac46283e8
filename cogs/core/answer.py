"""What a cog answers a command or a press with: a reply, or a table that it has changed."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVarTuple, cast

import discord

from bot.errors import StorageError, UnknownButtonError
from bot.publishing.posts import AnySlot, MessageStates, dm, panel
from bot.tables.model import Table
from bot.tables.parts import Venue
from bot.tables.service import Change, TableService
from cogs.delivery.refusals import is_unusual
from cogs.delivery.response import Response
from cogs.delivery.transport import FAILURES
from cogs.messages.draft import Draft, Row, parse_address
from cogs.messages.text_only import for_reader
from cogs.tables.reach import Reach, TableAction
from cogs.tables.responder import Responder
from games.words import language_for, tr

Args = TypeVarTuple("Args")


class Answer:
    def __init__(self, response: Response, responder: Responder) -> None:
        self.response, self._responder = response, responder
        self.interaction, self.pressed = response.interaction, response.pressed
        self.user_id, self.venue = response.user_id, response.venue
        self.pressed_in_public = response.pressed_in_public
        self.data = cast(dict[str, Any], self.interaction.data)
        self.language = language_for(self.interaction.locale.value)
        self.text_only = False
        self.table_id: int | None = None  # The log names this table.
        self._table_here: Table | None = None

    @property
    def chosen(self) -> list[str]:
        return list(self.data.get("values", ()))

    def one_chosen(self, among: Container[str] | None = None) -> str:
        """Return a menu's only value. A forged press may have none, several or an unknown one."""
        if len(self.chosen) != 1 or (among is not None and self.chosen[0] not in among):
            raise UnknownButtonError
        return self.chosen[0]

    @property
    def typed(self) -> str:
        rows = self.data.get("components") or [{}]
        return str(
            (rows[0].get("components") or [rows[0].get("component", {})])[0].get("value", "")
        )

    def does(self, rule: Callable[[Table, int, *Args, float], Table], *args: *Args) -> Change:
        """Return the change in which the caller does what a pure rule describes."""
        return lambda table, now: rule(table, self.user_id, *args, now)

    def concerns(self, table: Table) -> None:
        self.table_id = table.id
        self._table_here = table if table.channel_id == self.venue.channel_id else None

    def require_private(self) -> None:
        """A forged press on a public message must never turn it into something private."""
        if self.pressed_in_public:
            raise UnknownButtonError

    async def say(self, text: str, row: Row | None = None) -> None:
        await self.private(Draft(text, rows=[row] if row else []))

    async def warn_of_wait(self, note: str = "") -> None:
        text = tr("I'm warming up, which can take a few minutes. Your answer will follow here.")
        with suppress(*FAILURES):
            await self.say(f"⏳ {text} {note}".strip())

    async def private(self, draft: Draft) -> int | None:
        await self._offer_response_to_table()
        return await self.response.private(for_reader(draft, self.text_only))

    async def public(self, draft: Draft) -> int | None:
        """Reply for all to see. If that is too late or is refused, return None."""
        try:
            return await self.response.public(draft, "a public notice")
        except discord.HTTPException as error:
            if not is_unusual(error):
                raise
            return None

    async def update(self, draft: Draft) -> int | None:
        """Change the message that was pressed or, if the table took the response, follow it."""
        await self._offer_response_to_table()
        return await self.update_unnoticed(draft)

    async def update_unnoticed(self, draft: Draft) -> int | None:
        """The table cannot use this response, so nobody else can learn that there was a press."""
        is_private = self.response.shows_public or not self.pressed_in_public
        send = self.response.private if self.response.shows_public else self.response.update
        return await send(for_reader(draft, self.text_only and is_private))

    async def defer(self, thinking: bool = False) -> None:
        await self._offer_response_to_table()
        await self.response.defer(thinking)

    async def _offer_response_to_table(self) -> None:
        table, self._table_here = self._table_here, None
        if table and self.response.is_unused:
            reach = self._responder.planner.reach_of(table.venue)
            # The table can catch up later, and a stored change must not be told as failed.
            with suppress(StorageError, *FAILURES):
                await reach.use_response(self._responder, self.response, table)


@dataclass(frozen=True)
class Presenter:
    tables: TableService
    responder: Responder

    def reach_of(self, venue: Venue) -> Reach:
        return self.responder.planner.reach_of(venue)

    async def change(self, answer: Answer, table: Table, change: Change) -> Table:
        """Store a change to the table that was just found, and answer by showing it."""
        action = partial(self.tables.change, table.id, change, just_read=True)
        return await self.respond(answer, table, action)

    async def respond(self, answer: Answer, table: Table, action: TableAction) -> Table:
        """Run `action`, and update the pressed table or hand. A command gets a new private hand."""
        after = table

        async def act() -> Table:
            nonlocal after
            after = await action()
            return after

        if answer.pressed and not answer.pressed.embeds and _is_notice(answer.pressed):
            await act()
            if answer.pressed.flags.ephemeral:
                await answer.update(Draft(tr("Done.")))
            else:
                await answer.defer()  # The publisher changes or removes it.
        elif answer.pressed_in_public:
            await self.reach_of(table.venue).update_table(
                self.responder, answer.response, table, act
            )
        else:
            table.require_seat(answer.user_id)
            table.require_dealt()
            slot, send = _hand_slot(answer), answer.update if answer.pressed else answer.private
            await self.responder.show(answer.response, table, slot, send, act, slot.role == "panel")
        return after

    async def preview(self, answer: Answer, table: Table, picked: str | None) -> None:
        await self.responder.preview(
            answer.response, table, _hand_slot(answer), answer.update, picked
        )

    async def look_ahead(self, answer: Answer, table: Table, move: str) -> None:
        slot = _hand_slot(answer)
        await self.responder.look_ahead(answer.response, table, slot, answer.update_unnoticed, move)

    async def open_hand(self, answer: Answer, table: Table) -> None:
        slot = panel(answer.user_id)
        await self.responder.show(answer.response, table, slot, answer.private, replacing=True)

    async def offer_hand(self, answer: Answer, table: Table) -> None:
        """Open the hand of whoever set off the deal, unless their hands go by DM."""
        seat, reach = table.seat_of(answer.user_id), self.reach_of(table.venue)
        if table.match and seat is not None and not reach.takes_dms(table, MessageStates(), seat):
            await self.open_hand(answer, table)

    async def post_table(self, answer: Answer, table: Table) -> None:
        """Answer with the table, in place of the last.

        For a table just opened, call this with no `await` in between, or the publisher posts it.
        """
        answer.table_id = table.id
        await self.reach_of(table.venue).post_table(self.responder, answer.response, table)


def _is_notice(message: discord.Message) -> bool:
    """A table or a hand that is in words still has a button that no short notice has."""
    rows = (row.children for row in message.components if isinstance(row, discord.ActionRow))
    addresses = filter(None, (parse_address(part.custom_id or "") for row in rows for part in row))
    return not any(each.action in ("details", "learn-open") for each in addresses)


def _hand_slot(answer: Answer) -> AnySlot:
    in_dm = answer.pressed is not None and not answer.pressed.flags.ephemeral
    return dm(answer.user_id) if in_dm else panel(answer.user_id)
