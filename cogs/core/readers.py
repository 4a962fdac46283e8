"""Which language a caller reads, and whether as text only."""

from typing import NamedTuple

import discord

from bot.people.store import PeopleStore
from bot.tables.model import Table
from bot.tables.service import TableService
from bot.tables.store import TableStore
from games.words import language_for


class Reading(NamedTuple):
    language: str
    text_only: bool


class Readers:
    def __init__(self, people: PeopleStore, store: TableStore, tables: TableService) -> None:
        self._people, self._store, self._tables = people, store, tables

    async def of(self, interaction: discord.Interaction) -> Reading:
        """A change is remembered at all their tables, whose DMs answer no interaction."""
        user_id, locale = interaction.user.id, interaction.locale.value
        known = await self._people.reader(user_id)
        language = language_for((known and known.chosen_language) or locale)

        def reseat(table: Table, _: float) -> Table:
            seat = table.seat_of(user_id)
            return table if seat is None else table.with_seat(seat, language=language)

        if known and known.last_language != language:
            for table in await self._store.seated(user_id):
                await self._tables.change(table.id, reseat)
            await self._people.remember_language(user_id, language)
        return Reading(language, bool(known and known.text_only))
