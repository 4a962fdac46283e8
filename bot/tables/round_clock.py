"""A tournament game's time limit, and how much of the time each seat has used."""

from collections.abc import Sequence
from dataclasses import replace

from bot.tables.ending import close, finish
from bot.tables.model import RoundClock, Table
from bot.tables.paces import MINUTE

Outages = Sequence[tuple[float, float]]  # each one's start and end, with no overlaps


def started(table: Table, length: float, now: float) -> Table:
    return replace(table, round_clock=RoundClock(now + length, now, (0.0,) * len(table.seats)))


def lost(table: Table, now: float, outages: Outages) -> float:
    """The time in outages that has yet to be counted."""
    since = table.round_clock.counted_to if table.round_clock and table.is_open else now
    return sum(max(0.0, min(ended, now) - max(began, since)) for began, ended in outages)


def excused(table: Table, now: float) -> Table:
    """The seat to act was not told of its turn, so the time so far is nobody's."""
    clock = table.round_clock
    return replace(table, round_clock=replace(clock, counted_to=now)) if clock else table


def counted(before: Table, after: Table, now: float, outages: Outages) -> Table:
    """`after`, with the time up to this change put down to whoever was on the clock."""
    clock, seat = after.round_clock, before.to_act
    if clock is None or seat is None:
        return after
    down = lost(replace(before, round_clock=clock), now, outages)
    spent = max(0.0, now - clock.counted_to - down) if before.deadline is not None else 0.0
    clock = replace(
        clock, counted_to=now, this_turn=clock.this_turn + spent, owed=clock.owed + down
    )
    if after.step != before.step and after.missed == before.missed:
        clock = replace(clock, moved=tuple(sorted({*clock.moved, seat})))
    if after.turns != before.turns or not after.is_open:
        clock = _made_public(clock, seat)
    return replace(after, round_clock=clock)


def _made_public(clock: RoundClock, seat: int) -> RoundClock:
    used = tuple(each + clock.this_turn * (index == seat) for index, each in enumerate(clock.used))
    return replace(clock, ends_at=clock.ends_at + clock.owed, used=used, this_turn=0.0, owed=0.0)


def at_limit(table: Table, now: float, outages: Outages) -> Table:
    """Whoever has used more clock loses, unless outages have left the game some time."""
    table = counted(table, table, now, outages)
    assert table.round_clock is not None and table.to_act is not None
    clock = _made_public(table.round_clock, table.to_act)
    if clock.ends_at > now:
        return replace(table, round_clock=replace(clock, ends_at=max(clock.ends_at, now + MINUTE)))
    seconds = [int(each) for each in clock.used]  # as the players are shown them
    winners = [seat for seat, used in enumerate(seconds) if used == min(seconds)]
    return finish(replace(table, round_clock=clock), "time_limit", winners, now)


def no_shows(table: Table) -> list[int]:
    """Those who missed too many turns, or who missed one and have never moved."""
    moved = table.round_clock.moved if table.round_clock else ()
    return [
        index
        for index, seat in enumerate(table.seats)
        if seat.presence == "away" or (seat.misses and index not in moved)
    ]


def forfeit_no_shows(table: Table, now: float) -> Table:
    """The autopilot keeps no seat in a tournament, since the whole round would wait for it."""
    present = [seat for seat in table.active if seat not in no_shows(table)]
    return finish(table, "forfeit", present, now) if present else close(table, "deserted", now)
