"""What a cog answers a command or a press with."""

from collections.abc import Callable, Container
from contextlib import suppress
from typing import Any, TypeVarTuple, cast

from bot.errors import StorageError, UnknownButtonError
from bot.tables.model import Table
from bot.tables.service import Change
from cogs.delivery.response import Response
from cogs.messages.draft import Draft, Row
from cogs.tables.responder import Responder
from games.words import language_for

Args = TypeVarTuple("Args")


class Answer:
    def __init__(self, response: Response, responder: Responder) -> None:
        self.response, self._responder = response, responder
        self.interaction, self.pressed = response.interaction, response.pressed
        self.user_id, self.venue = response.user_id, response.venue
        self.pressed_in_public = response.pressed_in_public
        self.data = cast(dict[str, Any], self.interaction.data)
        self.language = language_for(self.interaction.locale.value)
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

    async def private(self, draft: Draft) -> int | None:
        await self._offer_response_to_table()
        return await self.response.private(draft)

    async def public(self, draft: Draft) -> int | None:
        return await self.response.public(draft)

    async def update(self, draft: Draft) -> int | None:
        """Change the message that was pressed or, if the table took the response, follow it."""
        await self._offer_response_to_table()
        send = self.response.private if self.response.shows_public else self.response.update
        return await send(draft)

    async def defer(self, thinking: bool = False) -> None:
        await self._offer_response_to_table()
        await self.response.defer(thinking)

    async def _offer_response_to_table(self) -> None:
        table, self._table_here = self._table_here, None
        if table and self.response.is_unused:
            reach = self._responder.planner.reach_of(table.venue)
            # The table can catch up later, and a stored change must not be told as failed.
            with suppress(StorageError):
                await reach.use_response(self._responder, self.response, table)
