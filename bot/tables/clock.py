"""When a table next needs attention, and what time alone does to it."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from bot.tables import round_clock
from bot.tables.ending import close, forfeit_held_up
from bot.tables.model import Restore, Table
from bot.tables.paces import DAY, HOUR, MINUTE, TIMINGS, is_live, is_slow

_IDLE_LIFE = 7 * DAY
_IDLE_GRACE = 10 * MINUTE
_REMIND_HOLDER_AFTER, _HELD_UP_AFTER = 2 * DAY, 3 * DAY  # from the start of a clockless turn
_BLIP = 3.0  # a press held up for less is still answered


class Outage(NamedTuple):
    """A time in which presses could not get through. One still going on ends now."""

    began: float
    ended: float


def wind(table: Table, now: float) -> Table:
    """Give the seat to act a whole turn's time, if it is on the clock at all."""
    timed = table.pace in TIMINGS and table.waiting_for is not None and not table.obstacles
    deadline = now + TIMINGS[table.pace].turn if timed else None
    warned = table.reminded and table.pause_until is not None
    return replace(table, deadline=deadline, clock_set_at=now, reminded=warned, held_up=False)


def resumed(table: Table, by: int | None, now: float) -> Table:
    """After an agreed pause, with a whole turn's time."""
    return wind(replace(table.with_news("resumed", by), pause_until=None, touched_at=now), now)


def expires_at(table: Table) -> float:
    """When a table with no clock running closes, or an agreed pause ends."""
    if table.daily:
        return table.daily.closes_at
    if table.status == "lobby":
        life = DAY if is_slow(table.options.pace or table.options.group_pace) else 30 * MINUTE
        # A guest lengthens it only while seated, and guests together only once.
        joined_at = min(max(seat.joined_at for seat in table.seats), table.touched_at + life)
        end = max(table.touched_at, joined_at) + life
    elif table.pause_until is not None:
        end = table.pause_until
    elif table.paused:
        end = table.touched_at + (HOUR if is_live(table.pace) else 3 * DAY)
    else:
        end = table.touched_at + _IDLE_LIFE
    return max(end, table.clock_set_at + _IDLE_GRACE)


def keeps_others_waiting(table: Table) -> bool:
    """Whether a person with no clock is to act, with other people at the table.

    Not at a guest table, where no reminder could reach them.
    """
    waiting = table.waiting_for is not None and len(table.active) > 1 and table.venue.bot_can_post
    return waiting and table.pace == "none" and not table.obstacles


def held_up_at(table: Table) -> float:
    return table.clock_set_at + _HELD_UP_AFTER


def abandoned(table: Table, now: float) -> bool:
    """Whether anyone at all may stop it, to free the channel."""
    if table.pause_until is not None or table.options.tournament or keeps_others_waiting(table):
        return False
    return table.paused or (table.deadline is None and now >= table.touched_at + DAY)


def computer_to_act(table: Table) -> bool:
    """A computer, or the autopilot in a seat that it keeps."""
    return table.to_act is not None and table.waiting_for is None and not table.paused


def overdue(table: Table, now: float) -> bool:
    return table.deadline is not None and table.deadline <= now


def due_at(table: Table) -> float | None:
    if not table.is_open:
        return table.rematch_until if table.rematch_votes and not table.rematched else None
    if table.round_clock and table.deadline is None:  # its time limit ends it, and nothing sooner
        return table.round_clock.ends_at
    return min(_turn_due_at(table), table.round_clock.ends_at if table.round_clock else inf)


def _turn_due_at(table: Table) -> float:
    if computer_to_act(table):
        return table.touched_at
    if table.deadline is not None:
        return table.deadline - (0 if table.reminded else TIMINGS[table.pace].reminder)
    if table.paused and not table.reminded:
        return expires_at(table) - (15 * MINUTE if is_live(table.pace) else 12 * HOUR)
    if keeps_others_waiting(table) and not table.held_up:
        return held_up_at(table) if table.reminded else table.clock_set_at + _REMIND_HOLDER_AFTER
    return expires_at(table)


def tick(
    table: Table, now: float, outages: Sequence[Outage] = (), untold_until: float = 0
) -> Table:
    """Make up for lost time, then remind or expire. Deadlines are the autopilot's to serve.

    `untold_until` is when the news of this turn, having been late, reached its player.
    """
    if not table.is_open:
        lapsed = due_at(table) is not None and table.rematch_until <= now
        return replace(table, rematch_votes=(), news=None) if lapsed else table
    if computer_to_act(table):
        return table
    put_back = table.clock_set_at > now + _BLIP  # the wall clock was
    if table.deadline is not None and (put_back or untold_until > table.clock_set_at):
        table = wind(round_clock.excused(table, now), now)
    table = _after_outages(table, now, outages)
    if table.round_clock and table.round_clock.ends_at <= now:
        return round_clock.at_limit(table, now, outages)
    due = due_at(table)
    if due is None or due > now:
        return table
    if table.deadline is None:
        return _idle_too_long(table, now)
    return table if table.reminded else _reminded(table)


def _reminded(table: Table) -> Table:
    return replace(table, reminded=True, reminders=table.reminders + 1)


def _idle_too_long(table: Table, now: float) -> Table:
    if keeps_others_waiting(table):
        if not table.reminded:  # a late reminder still leaves its whole day
            since = max(table.clock_set_at, now - _REMIND_HOLDER_AFTER)
            return _reminded(replace(table, clock_set_at=since))
        return forfeit_held_up(table, now) if table.held_up else replace(table, held_up=True)
    if table.paused and not table.reminded:
        return _reminded(table)
    if table.pause_until is not None:
        return resumed(table, None, now)
    return close(table, "deserted" if table.paused else "expired", now)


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
