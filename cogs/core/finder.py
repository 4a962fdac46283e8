"""Which table a slash command or a button means."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import discord

from bot.errors import RefusalError
from bot.tables import play
from bot.tables.model import Table
from bot.tables.parts import Venue
from bot.tables.service import TableService
from bot.tables.store import TableStore
from cogs.core.answer import Answer
from cogs.messages.text import seat_names
from cogs.tables.policy_ui import ui_for
from games.base import AnyGame
from games.words import listed, tidied, tr, tr_plural

LABEL_LENGTH = 100


@dataclass
class TableFinder:
    cache: discord.Client | None  # Labels name the channels that this has.
    store: TableStore
    tables: TableService
    keep_days: int
    now: Callable[[], float]

    async def pressed(self, answer: Answer, table_id: int) -> Table:
        """Return the table that a button names. Away from its channel, only a hand may name it."""
        answer.table_id = table_id
        table = await self.tables.get(table_id)
        stranger = answer.pressed_in_public or not table.has_sat(answer.user_id)
        if answer.venue.channel_id != table.channel_id and stranger:
            raise RefusalError(tr("That button belongs to another table, so it did nothing."))
        answer.concerns(table)
        return self._unless_sealed(table)

    def sealed_until(self, table: Table) -> float | None:
        if table.is_open:
            return None
        until = table.policy.sealed_until(self.tables.cluster.outages_in(None))
        return until if self.now() < until else None

    def _unless_sealed(self, table: Table) -> Table:
        """Refuse to show a game that is still secret. Every view of an ended game comes here."""
        if until := self.sealed_until(table):
            raise RefusalError(ui_for(table.policy).sealed_text(until))
        return table

    async def turn_pressed(self, answer: Answer, table_id: int, step: int) -> tuple[Table, int]:
        """Return the table and the presser's seat, if the pressed hand is theirs and current."""
        answer.require_private()
        table = await self.pressed(answer, table_id)
        return table, play.require_turn(table, answer.user_id, step)[1]

    async def last_finished(self, answer: Answer) -> Table:
        table = await self.store.last_finished(answer.user_id, answer.venue)
        if table is None:
            raise RefusalError(
                tr_plural(
                    "You have no finished game here. A game is secret until it ends, and is then "
                    "kept for {count} day.",
                    "You have no finished game here. A game is secret until it ends, and is then "
                    "kept for {count} days.",
                    self.keep_days,
                )
            )
        answer.table_id = table.id
        return self._unless_sealed(table)

    async def find(
        self,
        answer: Answer,
        named: str | None,
        rules: AnyGame | None = None,
        prefer_waiting: bool = True,
    ) -> Table:
        table = await self.meant_by(answer.user_id, answer.venue, named, rules, prefer_waiting)
        answer.concerns(table)
        return table

    async def to_stop(self, answer: Answer, named: str | None) -> Table:
        """Someone who wants a channel freed must not stop a game of their own from elsewhere."""
        here = None if named else await self.store.open_in(answer.venue.channel_id)
        if here is None or here.id in [t.id for t in await self.store.seated(answer.user_id)]:
            return await self.find(answer, named, prefer_waiting=False)
        answer.concerns(here)
        return here

    async def meant_by(
        self,
        user_id: int,
        venue: Venue,
        named: str | None,
        rules: AnyGame | None = None,
        prefer_waiting: bool = True,
    ) -> Table:
        """Return the table named, or else the channel's, or in a DM the only one that fits."""
        if named:
            table = await self._named(user_id, named)
        elif not venue.is_shared:
            table = _only_table(await self._theirs(user_id, rules), user_id, rules, prefer_waiting)
        else:
            table = await self._from_channel(user_id, venue, rules, prefer_waiting)
        if rules and rules.id != table.game:
            game, command = table.rules.name, f"`/{table.game}`"
            raise RefusalError(
                tr("That table is playing {game}. Use {command}.", game=game, command=command)
            )
        return table

    async def _theirs(self, user_id: int, rules: AnyGame | None) -> list[Table]:
        return [t for t in await self.store.seated(user_id) if not rules or rules.id == t.game]

    async def _from_channel(
        self, user_id: int, venue: Venue, rules: AnyGame | None, prefer_waiting: bool
    ) -> Table:
        """A table that has no channel is reached from any where the caller is not playing."""
        here = await self.store.open_in(venue.channel_id)
        seat = here.seat_of(user_id) if here else None
        plays_here = here and seat is not None and here.seats[seat].presence != "left"
        if here and plays_here and (not rules or rules.id == here.game):
            return here
        theirs = await self._theirs(user_id, rules)
        if private := [t for t in theirs if not t.venue.has_channel]:
            return _only_table(private, user_id, rules, prefer_waiting)
        threads = [f"<#{t.channel_id}>" for t in theirs if t.venue.parent_id == venue.channel_id]
        if here is None and threads:
            raise RefusalError(
                tr("You are playing in {threads}. Ask there.", threads=listed(threads))
            )
        if here is None:
            raise RefusalError(
                tr("There is no game here. Start one with `/play`, or see `/games`.")
            )
        return here

    async def labels(self, user_id: int) -> dict[str, str]:
        """Return their tables' labels by id, starting with the tables that wait for them."""
        named = sorted(await self._labelled(user_id), key=lambda t: not t[0].waits_for(user_id))
        return {str(t.id): labels[t.waits_for(user_id)] for t, labels in named}

    async def _labelled(self, user_id: int) -> list[tuple[Table, tuple[str, str]]]:
        """Return each of their tables with two labels: one for waiting, and one for their turn."""
        found, seen = [], Counter[str]()
        for table in await self.store.seated(user_id):
            label = self._label(table, user_id)[:70]
            seen[label] += 1
            label = label if seen[label] == 1 else f"{label} ({seen[label]})"
            in_turn = tr("Your turn: {table}", table=label)[:LABEL_LENGTH]
            found.append((table, (label.strip(), in_turn.strip())))
        return found

    def _label(self, table: Table, user_id: int) -> str:
        own = table.seat_of(user_id)
        names = ", ".join(name for i, name in enumerate(seat_names(table.seats)) if i != own)
        place = table.policy.game_name(table.rules)
        cached = self.cache and self.cache.get_channel(table.held_channel_id)
        if channel := getattr(cached, "name", None):
            place = tr("{game} in {channel}", game=place, channel=f"#{channel[:25]}")
        if not names:
            return tr("{place} with nobody yet", place=place)
        return tr("{place} with {names}", place=place, names=names)

    async def _named(self, user_id: int, named: str) -> Table:
        labelled = await self._labelled(user_id)
        for form in (str.strip, tidied):
            meant = [t for t, labels in labelled if form(named) in map(form, (str(t.id), *labels))]
            if len(meant) == 1:
                return meant[0]
        raise RefusalError(tr("You have no seat at that table. Pick `table` from the list."))


def _only_table(
    tables: list[Table], user_id: int, rules: AnyGame | None, prefer_waiting: bool
) -> Table:
    if not tables:
        raise RefusalError(
            tr("You have no {game} game going. Start one with `/play`.", game=rules.name)
            if rules
            else tr("You have no game going. Start one with `/play`.")
        )
    waiting = [table for table in tables if table.waits_for(user_id)]
    if prefer_waiting and waiting:
        tables = waiting
    elif rules and len(tables) > 1:
        raise RefusalError(tr("It's not your turn at any of your tables. `/games` lists them."))
    if len(tables) > 1:
        raise RefusalError(
            tr(
                "That could mean {count} of your tables. Say which with the `table` option.",
                count=len(tables),
            )
        )
    return tables[0]
