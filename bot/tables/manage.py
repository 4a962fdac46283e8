"""What a host decides in a lobby: who may sit, and on what terms."""

from collections.abc import Sequence
from dataclasses import replace

from bot.errors import RefusalError
from bot.tables import lobby
from bot.tables.ending import close
from bot.tables.model import Seat, Table
from bot.tables.paces import Pace
from bot.tables.parts import Invitation, Person
from games.computers import Level
from games.words import tr, tr_plural


def require_manager(table: Table, user_id: int) -> None:
    lobby.require_lobby(table)
    lobby.require_host(table, user_id)


def add_computer(table: Table, user_id: int, level: Level, now: float) -> Table:
    require_manager(table, user_id)
    return lobby.changed_by(lobby.seated(table, Seat(level=level)), user_id, now)


def remove_computer(table: Table, user_id: int, now: float) -> Table:
    require_manager(table, user_id)
    computers = [index for index, seat in enumerate(table.seats) if seat.level]
    if not computers:
        return table
    return lobby.changed_by(lobby.unseat(table, computers[-1], now), user_id, now)


def remove(table: Table, user_id: int, whom: int | Level, now: float) -> Table:
    """Remove a computer of that level, or a seated or invited person, who cannot come back."""
    require_manager(table, user_id)
    if whom == user_id:
        raise RefusalError(tr("To give up your own seat, tap **Leave**."))
    found = [index for index, seat in enumerate(table.seats) if whom in (seat.user_id, seat.level)]
    if found:
        table = lobby.unseat(table, found[-1], now)
    if isinstance(whom, int) and (found or whom in table.bystanders):
        invited = tuple(each for each in table.admission.invited if each.user_id != whom)
        table = table.with_admission(invited=invited, removed=(*{*table.admission.removed, whom},))
    if table.options.challenge:
        return close(table, "deserted", now)
    return lobby.changed_by(table, user_id, now)


def invite(table: Table, user_id: int, people: Sequence[tuple[int, str]], now: float) -> Table:
    """Hold a seat for each, by id and name. It also lets a removed person back in."""
    require_manager(table, user_id)
    known = {*table.user_ids, *(each.user_id for each in table.admission.invited)}
    new = {each: name for each, name in people if each not in known}
    if not new:
        return table
    if len(new) > lobby.free_seats(table):
        raise RefusalError(
            tr_plural(
                "This table has {count} free seat, so nobody was invited.",
                "This table has {count} free seats, so nobody was invited.",
                lobby.free_seats(table),
            )
        )
    number = table.notices + 1
    invited = (
        *table.admission.invited,
        *(Invitation(each, name, number) for each, name in new.items()),
    )
    removed = tuple(each for each in table.admission.removed if each not in new)
    table = replace(table.with_admission(invited=invited, removed=removed), notices=number)
    return lobby.changed_by(table, user_id, now)


def lock(table: Table, user_id: int, locked: bool, now: float) -> Table:
    require_manager(table, user_id)
    options = replace(table.options, locked=locked)
    return lobby.changed_by(replace(table, options=options), user_id, now)


def set_pace(table: Table, user_id: int, pace: Pace, now: float) -> Table:
    require_manager(table, user_id)
    return lobby.changed_by(replace(table, options=replace(table.options, pace=pace)), user_id, now)


def close_lobby(table: Table, user_id: int, now: float) -> Table:
    require_manager(table, user_id)
    return close(table, "stopped", now, Person(user_id, table.seats[table.host].name))
