"""The ways a table ends, and who comes where."""

from dataclasses import replace

from bot.tables.model import Ending, Table


def close(table: Table, ending: Ending, now: float) -> Table:
    """End with no result."""
    if not table.is_open:
        return table
    return replace(table, status="closed", ending=ending, deadline=None, touched_at=now)


def close_as_gone(table: Table, now: float) -> Table:
    return close(table, "gone", now)


def finish(table: Table, ending: Ending, winners: tuple[int, ...], now: float) -> Table:
    table = replace(close(table, ending, now), status="finished", winners=winners)
    for index in winners:
        if place(table, index) == 0:
            table = table.with_seat(index, wins=table.seats[index].wins + 1)
    return table


def place(table: Table, seat: int) -> int:
    """0 for a win, 1 for a loss, 2 for having gone, however well the autopilot then did."""
    if table.seats[seat].presence != "here":
        return 2
    return 0 if seat in table.winners else 1


def may_be_rated(table: Table) -> bool:
    fair = table.hint is None and all(seat.level is None and not seat.hints for seat in table.seats)
    return fair and table.venue.ladder is not None
