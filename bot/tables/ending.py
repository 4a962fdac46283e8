"""The ways a table ends, and who comes where."""

from collections.abc import Sequence
from dataclasses import replace

from bot.tables.asking import Person
from bot.tables.model import Ending, Table

TURNS_BEFORE_A_GAIN = 3  # each


def close(table: Table, ending: Ending, now: float, by: Person | None = None) -> Table:
    """End with no winner."""
    if not table.is_open:
        return table
    table = replace(table, status="closed", ending=ending, stopped_by=by, touched_at=now)
    return replace(table, deadline=None, pause_until=None, vote=None, news=None, held_up=False)


def close_as_gone(table: Table, now: float) -> Table:
    return close(table, "gone", now)


def finish(table: Table, ending: Ending, winners: Sequence[int], now: float) -> Table:
    """End with a result. If all of `winners` have gone, the best-placed still there win."""
    here = [index for index, seat in enumerate(table.seats) if seat.presence == "here"]
    winners = [index for index in winners if index in here]
    if not winners:
        scores = table.rules.scores(table.require_dealt().state)
        winners = [index for index in here if scores[index] == max(scores[i] for i in here)]
    table = replace(close(table, ending, now), status="finished", winners=tuple(winners))
    for index in winners:
        table = table.with_seat(index, wins=table.seats[index].wins + 1)
    return table


def forfeit_held_up(table: Table, now: float) -> Table:
    """The seat to act loses a clockless game. The rest share the win, so none picks the moment."""
    holder = table.to_act
    assert holder is not None
    table = table.vacated(holder, "away")
    return finish(table, "forfeit", table.active, now)


def places(table: Table) -> dict[int, int]:
    """By seat, for those whose result is kept: 0 for a win, then by score, then those who went.

    A rated game that closes with no winner still counts against them, if anybody left it.
    """
    gone = [index for index in table.people if table.seats[index].presence != "here"]
    gone.sort(key=lambda index: -table.seats[index].went)
    placed: dict[int, int] = {}
    if table.status == "finished":
        scores = table.rules.scores(table.require_dealt().state)
        losers = [index for index in table.active if index not in table.winners]
        ranks = sorted({scores[index] for index in losers}, reverse=True)
        placed = {i: 1 + ranks.index(scores[i]) if i in losers else 0 for i in table.active}
    elif not (table.rated and any(seat.presence == "left" for seat in table.seats)):
        return {}
    first = 1 + max([1, *placed.values()])
    return placed | {index: place for place, index in enumerate(gone, first)}


def ended_early(table: Table) -> bool:
    """Whether it was cut too short for anyone to gain from it."""
    return table.ending != "played" and table.turns < TURNS_BEFORE_A_GAIN * len(table.seats)


def voided(table: Table, by: Person) -> Table:
    for index, seat in enumerate(table.seats):
        table = table.with_seat(index, rating=None, wins=seat.wins - (index in table.winners))
    return replace(table, voided_by=by)
