"""Which language a person reads: the one they chose, or else their Discord client's."""

import time
from collections import OrderedDict
from typing import Any, NamedTuple, cast

import discord

from bot.storage.people import PeopleStore
from bot.storage.tables import TableStore
from bot.table_changer import TableChanger
from bot.tables.model import Table
from cogs.messages.address import parse_address
from games.words import language_for

# These answer with a hand, in its seat's language. Only a refusal shows the one found here.
_TURN_TAPS = ("move", "undo", "pick", "unpick", "menu")
_KEPT_FOR = 300.0  # and so the longest that such a refusal lags a choice made in another process


class _Found(NamedTuple):
    at: float
    locale: str
    language: str


class Languages:
    def __init__(self, people: PeopleStore, store: TableStore, tables: TableChanger) -> None:
        self._people, self._store, self._tables = people, store, tables
        self._in_play: OrderedDict[int, _Found] = OrderedDict()

    async def of(self, interaction: discord.Interaction) -> str:
        """A run of turns takes one query. Anything else may change the choice, and ends the run."""
        user_id, locale, now = interaction.user.id, interaction.locale.value, time.monotonic()
        while self._in_play and next(iter(self._in_play.values())).at < now - _KEPT_FOR:
            self._in_play.popitem(last=False)
        address = parse_address(cast(dict[str, Any], interaction.data).get("custom_id", ""))
        in_play = address is not None and address.action in _TURN_TAPS
        found = self._in_play.get(user_id)
        if in_play and found and found.locale == locale:
            return found.language
        self._in_play.pop(user_id, None)
        language = await self._look_up(user_id, locale)
        if in_play:
            self._in_play[user_id] = _Found(now, locale, language)
        return language

    async def _look_up(self, user_id: int, locale: str) -> str:
        """A change is remembered at all their tables, whose DMs answer no interaction."""
        known = await self._people.languages(user_id)
        language = language_for((known and known.chosen) or locale)

        def reseat(table: Table, _: float) -> Table:
            seat = table.seat_of(user_id)
            return table if seat is None else table.with_seat(seat, language=language)

        if known and known.last != language:
            for table in await self._store.seated(user_id):
                await self._tables.change(table.id, reseat)
            await self._people.remember_language(user_id, language)
        return language
