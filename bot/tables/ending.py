"""The ways a table ends, and who comes where."""

from collections.abc import Sequence
from dataclasses import replace

from bot.digests import KeptOut
from bot.tables.model import Table
from bot.tables.parts import Ending, Person

TURNS_BEFORE_A_GAIN = 3  # Each player must have had this many.


def close(table: Table, ending: Ending, now: float, by: Person | None = None) -> Table:
    """End with no winner."""
    if not table.is_open:
        return table
    table = table.with_result(ending=ending, stopped_by=by).with_vote(None)
    table = table.with_clock(deadline=None, starts_at=None, pause_until=None, held_up=False)
    table = table.with_admission(kept_out=KeptOut())
    return replace(table, status="closed", touched_at=now, news=None)


def close_as_gone(table: Table, now: float) -> Table:
    return close(table, "gone", now)


def finish(table: Table, ending: Ending, winners: Sequence[int], now: float) -> Table:
    """End with a result. If all of `winners` have gone, the best-placed still there win."""
    here = table.present
    winners = [index for index in winners if index in here]
    if not winners:
        scores = table.rules.scores(table.require_dealt().state)
        winners = [index for index in here if scores[index] == max(scores[i] for i in here)]
    table = replace(
        close(table, ending, now).with_result(winners=tuple(winners)), status="finished"
    )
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
    """Return each seat's place: 0 for a win, then the rest by score, then those who have gone.

    A rated game that closes with no winner still counts against those who have gone,
    if anybody left it.
    """
    gone = [index for index in table.people if table.seats[index].presence != "here"]
    gone.sort(key=lambda index: -table.seats[index].departure_order)
    placed: dict[int, int] = {}
    if table.status == "finished":
        scores = table.rules.scores(table.require_dealt().state)
        losers = [index for index in table.present if index not in table.result.winners]
        ranks = sorted({scores[index] for index in losers}, reverse=True)
        placed = {i: 1 + ranks.index(scores[i]) if i in losers else 0 for i in table.present}
    elif not (table.rated and any(seat.presence == "left" for seat in table.seats)):
        return {}
    first = 1 + max([1, *placed.values()])
    return placed | {index: place for place, index in enumerate(gone, first)}


def resigning_loses(table: Table) -> bool:
    """Against computers alone, someone may still back out of a game that has hardly begun."""
    return table.turns >= max(TURNS_BEFORE_A_GAIN, len(table.seats))


def is_early(table: Table) -> bool:
    return table.turns < TURNS_BEFORE_A_GAIN * len(table.seats)


def ended_early(table: Table) -> bool:
    """Whether it was cut too short for anyone to gain from it."""
    return table.result.ending != "played" and is_early(table)


def voided(table: Table, by: Person) -> Table:
    for index, seat in enumerate(table.seats):
        table = table.with_seat(
            index, rating=None, wins=seat.wins - (index in table.result.winners)
        )
    return table.with_result(voided_by=by)
