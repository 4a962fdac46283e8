"""When a table next needs attention, and what time alone does to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.tables.ending import close
from bot.tables.model import Restore, Table
from bot.tables.paces import DAY, HOUR, MINUTE, TIMINGS, is_live, is_slow

_IDLE_LIFE = 7 * DAY
_IDLE_GRACE = 10 * MINUTE
_BLIP = 3.0  # a press held up for less is still answered


class Outage(NamedTuple):
    """A time in which presses could not get through. One still going on ends now."""

    began: float
    ended: float


def wind(table: Table, now: float) -> Table:
    """Give the seat to act a whole turn's time, if it is on the clock at all."""
    timed = table.pace in TIMINGS and table.waiting_for is not None and not table.obstacles
    deadline = now + TIMINGS[table.pace].turn if timed else None
    return replace(table, deadline=deadline, clock_set_at=now, reminded=False)


def expires_at(table: Table) -> float:
    """When a table with no clock running closes."""
    if table.status == "lobby":
        life = DAY if is_slow(table.options.pace or table.options.group_pace) else 30 * MINUTE
    elif table.paused:
        life = HOUR if is_live(table.pace) else 3 * DAY
    else:
        life = _IDLE_LIFE
    return max(table.touched_at + life, table.clock_set_at + _IDLE_GRACE)


def abandoned(table: Table, now: float) -> bool:
    """Whether anyone at all may stop it, to free the channel."""
    return table.paused or (table.deadline is None and now >= table.touched_at + DAY)


def computer_to_act(table: Table) -> bool:
    """A computer, or the autopilot in a seat that it keeps."""
    return table.to_act is not None and table.waiting_for is None and not table.paused


def overdue(table: Table, now: float) -> bool:
    return table.deadline is not None and table.deadline <= now


def due_at(table: Table) -> float | None:
    if not table.is_open:
        return None
    if computer_to_act(table):
        return table.touched_at
    if table.deadline is None:
        return expires_at(table)
    return table.deadline - (0 if table.reminded else TIMINGS[table.pace].reminder)


def tick(
    table: Table, now: float, outages: Sequence[Outage] = (), untold_until: float = 0
) -> Table:
    """Make up for lost time, then remind or expire. Deadlines are the autopilot's to serve.

    `untold_until` is when the news of this turn, having been late, reached its player.
    """
    if not table.is_open or computer_to_act(table):
        return table
    put_back = table.clock_set_at > now + _BLIP  # the wall clock was
    if table.deadline is not None and (put_back or untold_until > table.clock_set_at):
        table = wind(table, now)
    table = _after_outages(table, now, outages)
    due = due_at(table)
    if due is None or due > now:
        return table
    if table.deadline is None:
        return close(table, "deserted" if table.paused else "expired", now)
    return table if table.reminded else replace(table, reminded=True, reminders=table.reminders + 1)


def _after_outages(table: Table, now: float, outages: Sequence[Outage]) -> Table:
    since = table.clock_set_at
    real = [each for each in outages if each.ended > since and each.ended - each.began >= _BLIP]
    if not real:
        return table
    began, ended = max(real, key=lambda outage: outage.ended)
    if table.deadline is None:
        expired_in_it = expires_at(table) < ended + _IDLE_GRACE
        return replace(table, clock_set_at=ended) if expired_in_it else table
    timing = TIMINGS[table.pace]
    touching = (each for each in real if table.deadline < each.ended + timing.soon_after_outage)
    lost = sum(each.ended - max(each.began, since) for each in touching)
    # People take a while to find that the bot is back: as long again as it was away, at most.
    deadline = min(max(table.deadline + lost, ended + ended - began), now + timing.most_grace)
    if not lost or deadline <= table.deadline:
        return table
    reminded = table.reminded and deadline - now <= timing.reminder
    return replace(table, deadline=deadline, clock_set_at=now, reminded=reminded)


def restored(table: Table, now: float) -> Table:
    """An open table, found in a backup that has been put in the database's place."""
    if not table.is_open:
        return table
    table = replace(table, restored=Restore(now, table.turns), hint=None, touched_at=now)
    return wind(replace(table, step=table.first_step), now)
