"""A table with nobody's name in it, for drafting a message again if Discord objects to one."""

from collections.abc import Callable
from dataclasses import replace

from bot.tables.model import Table
from bot.tables.parts import Person
from cogs.messages.draft import Draft
from cogs.messages.text import nameless_seats
from games.words import in_language, tr


def with_nameless(draft: Draft, table: Table, redraft: Callable[[Table], Draft | None]) -> Draft:
    return replace(draft, without_names=lambda: redraft(_nameless(table)) or draft)


def _nameless(table: Table) -> Table:
    with in_language(table.language):
        seats, someone = nameless_seats(table.seats), tr("Player")

    def unnamed(person: Person | None) -> Person | None:
        return person and Person(person.user_id, someone)

    admission, result = table.admission, table.result
    table = replace(table, seats=seats).with_admission(
        invited=tuple(replace(each, name=someone, handle="") for each in admission.invited),
        partings=tuple(
            replace(each, person=Person(each.person.user_id, someone))
            for each in admission.partings
        ),
    )
    return table.with_result(
        stopped_by=unnamed(result.stopped_by), voided_by=unnamed(result.voided_by)
    )
