"""Which language a person reads: the one they chose, or else their Discord client's."""

from dataclasses import dataclass

import discord

from bot.storage.people import PeopleStore
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.tables.model import Table
from games.words import language_for


@dataclass(frozen=True)
class Languages:
    people: PeopleStore
    store: TableStore
    tables: TableService

    async def of(self, interaction: discord.Interaction) -> str:
        """A change is remembered at all their tables, whose DMs answer no interaction."""
        user_id = interaction.user.id
        known = await self.people.languages(user_id)
        language = language_for((known and known.chosen) or interaction.locale.value)

        def reseat(table: Table, _: float) -> Table:
            seat = table.seat_of(user_id)
            return table if seat is None else table.with_seat(seat, language=language)

        if known and known.last != language:
            for table in await self.store.seated(user_id):
                await self.tables.change(table.id, reseat)
            await self.people.remember_language(user_id, language)
        return language
