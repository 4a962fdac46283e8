"""When a table next needs attention, and what time alone does to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from bot.outages import Outage
from bot.tables.ending import close, forfeit_held_up
from bot.tables.model import Table
from bot.tables.parts import TIMINGS, Heard, Restore, Timing, is_live, is_slow
from bot.times import DAY, HOUR, MINUTE

_IDLE_LIFE = 7 * DAY
_IDLE_GRACE = 10 * MINUTE
# These two count from the start of a turn that has no clock.
_REMIND_HOLDER_AFTER, _HELD_UP_AFTER = 2 * DAY, 3 * DAY
_PROGRESS = get_args(Heard)
_BLIP = 3.0  # A press that is held up for less than this is still answered.


def timing(table: Table) -> Timing:
    """A table with no clock gets the slowest one, for a player who is cut off."""
    return TIMINGS.get(table.pace, TIMINGS["postal"])


def reset_turn_clock(table: Table, now: float) -> Table:
    """Give the seat to act a whole turn's time, if it is on the clock at all."""
    if table.clock.nudged_at is not None:
        table = table.with_clock(nudged_at=None, play_on=())
    return _wound(table, "pending", now)


def _wound(table: Table, heard: Heard, now: float, after: float = 0.0) -> Table:
    seat = table.waiting_for
    starts_at = now if seat is None else max(now + after, table.seats[seat].excused_until)
    timed = heard == "cut_off" or (table.pace in TIMINGS and heard != "untold")
    runs = timed and seat is not None and starts_at <= now
    return table.with_clock(
        deadline=now + timing(table).turn if runs else None,
        starts_at=starts_at if starts_at > now else None,
        heard=heard,
        set_at=now,
        reminded=table.clock.reminded and table.clock.pause_until is not None,
        held_up=False,
    )


def with_heard(table: Table, heard: Heard, now: float) -> Table:
    """Stop, start or put off the clock, by what has become of the news of this turn."""
    known = table.clock.heard
    if _PROGRESS.index(heard) <= _PROGRESS.index(known) or (known, heard) == ("pending", "told"):
        return table
    if table.waiting_for is None or not (table.pace in TIMINGS or _can_be_held_up(table)):
        return table
    unreachable = heard in ("cut_off", "blocked")
    return _wound(table, heard, now, timing(table).turn if unreachable else 0.0)


def resumed(table: Table, by: int | None, now: float) -> Table:
    """End an agreed pause. If a player ends it early, the rest keep it until they are back."""
    until = table.clock.pause_until or 0.0
    for seat in table.active:
        table = table.with_seat(seat, excused_until=0.0 if by in (None, seat) else until)
    table = table.with_news("resumed", by).with_clock(pause_until=None)
    return reset_turn_clock(replace(table, touched_at=now), now)


def no_longer_excused(table: Table, seat: int, now: float) -> Table:
    """If the rest have waited long for this player, it is they who may now have gone."""
    if seat == table.to_act and is_excused(table) and now - table.clock.set_at > timing(table).turn:
        for other in table.active:
            table = table.with_seat(other, excused_until=table.clock.starts_at)
    return table.with_seat(seat, excused_until=0.0)


def is_excused(table: Table) -> bool:
    """Whether the clock waits for the player to act to come back from a pause."""
    seat = table.waiting_for
    return seat is not None and table.seats[seat].excused_until == table.clock.starts_at


def expires_at(table: Table) -> float:
    """Return when a table with no clock running closes, or when an agreed pause ends."""
    if table.policy.closes_at is not None:
        return table.policy.closes_at
    if table.status == "lobby":
        life = DAY if is_slow(table.options.pace or table.options.group_pace) else 30 * MINUTE
        # Someone who joins lengthens its life only while seated, and joiners only do so once.
        joined_at = min(max(seat.joined_at for seat in table.seats), table.touched_at + life)
        end = max(table.touched_at, joined_at) + life
    elif table.clock.pause_until is not None:
        end = table.clock.pause_until
    elif table.paused:
        end = table.touched_at + (HOUR if is_live(table.pace) else 3 * DAY)
    else:
        end = table.touched_at + _IDLE_LIFE
    return max(end, table.clock.set_at + _IDLE_GRACE)


def _can_be_held_up(table: Table) -> bool:
    """It never can where the bot cannot post, because no reminder could reach the player."""
    return table.pace == "none" and len(table.active) > 1 and table.venue.bot_can_post


def keeps_others_waiting(table: Table) -> bool:
    """Whether a person with no clock is to act, with other people at the table."""
    owes_a_move = table.waiting_for is not None and table.clock.heard not in ("untold", "cut_off")
    return owes_a_move and _can_be_held_up(table)


def held_up_at(table: Table) -> float:
    return table.clock.set_at + _HELD_UP_AFTER


def abandoned(table: Table, now: float) -> bool:
    """Whether anyone at all may stop it, to free the channel."""
    if table.clock.pause_until or table.clock.starts_at or keeps_others_waiting(table):
        return False
    if not table.policy.allows("stop_abandoned"):
        return False
    return table.paused or (table.clock.deadline is None and now >= table.touched_at + DAY)


def computer_to_act(table: Table) -> bool:
    """Whether a computer is to move, or the autopilot in a seat that it keeps."""
    return table.to_act is not None and table.waiting_for is None and not table.paused


def overdue(table: Table, now: float) -> bool:
    return table.clock.deadline is not None and table.clock.deadline <= now


def due_at(table: Table) -> float | None:
    if not table.is_open:
        return table.rematch.until if table.rematch.is_offered else None
    return table.policy.due_at(table, _turn_due_at(table))


def _turn_due_at(table: Table) -> float:
    if computer_to_act(table):
        return table.touched_at
    if table.clock.starts_at is not None:
        return table.clock.starts_at
    if table.clock.deadline is not None:
        return table.clock.deadline - (0 if table.clock.reminded else timing(table).reminder)
    if table.paused and not table.clock.reminded:
        return expires_at(table) - (15 * MINUTE if is_live(table.pace) else 12 * HOUR)
    if keeps_others_waiting(table) and not table.clock.held_up:
        return (
            held_up_at(table) if table.clock.reminded else table.clock.set_at + _REMIND_HOLDER_AFTER
        )
    return expires_at(table)


def tick(table: Table, now: float, outages: Sequence[Outage] = (), notified_at: float = 0) -> Table:
    """Make up for lost time, then remind or expire. The timer handles a missed deadline.

    If the news of this turn was late, `notified_at` is when it reached its player.
    """
    if not table.is_open:
        lapsed = due_at(table) is not None and table.rematch.until <= now
        return replace(table.with_rematch(votes=()), news=None) if lapsed else table
    if computer_to_act(table):
        return table
    clock_went_back = table.clock.set_at > now + _BLIP
    if table.clock.deadline is not None and (clock_went_back or notified_at > table.clock.set_at):
        table = _wound(table.policy.on_late_notice(table, now), table.clock.heard, now)
    table = _after_outages(table, now, outages)
    if (limited := table.policy.on_tick(table, now, outages)) is not table:
        return limited
    due = due_at(table)
    if due is None or due > now:
        return table
    if table.clock.starts_at is not None:
        table = table.with_news("resumed", None) if is_excused(table) else table
        return _wound(table, table.clock.heard, now)
    if table.clock.deadline is None:
        return _idle_too_long(table, now)
    return table if table.clock.reminded else _reminded(table)


def _reminded(table: Table) -> Table:
    return table.with_clock(reminded=True, reminders=table.clock.reminders + 1)


def _idle_too_long(table: Table, now: float) -> Table:
    if keeps_others_waiting(table):
        table = replace(table, news=None)  # A nudge would hide the newer warning.
        if not table.clock.reminded:  # A late reminder still leaves its whole day.
            since = max(table.clock.set_at, now - _REMIND_HOLDER_AFTER)
            return _reminded(table.with_clock(set_at=since))
        return (
            forfeit_held_up(table, now) if table.clock.held_up else table.with_clock(held_up=True)
        )
    if table.paused and not table.clock.reminded:
        return _reminded(table)
    if table.clock.pause_until is not None:
        return resumed(table, None, now)
    return close(table, "deserted" if table.paused else "expired", now)


def _after_outages(table: Table, now: float, outages: Sequence[Outage]) -> Table:
    since = table.clock.set_at
    real = [each for each in outages if each.ended > since and each.ended - each.began >= _BLIP]
    if not real:
        return table
    began, ended = max(real, key=lambda outage: outage.ended)
    if table.clock.deadline is None:
        expired_in_it = expires_at(table) < ended + _IDLE_GRACE
        return table.with_clock(set_at=ended) if expired_in_it else table
    _, reminder, soon_after, most_grace = timing(table)
    touching = (each for each in real if table.clock.deadline < each.ended + soon_after)
    lost = sum(each.ended - max(each.began, since) for each in touching)
    # People take a while to find that the bot is back: as long again as it was away, at most.
    deadline = min(max(table.clock.deadline + lost, ended + ended - began), now + most_grace)
    if not lost or deadline <= table.clock.deadline:
        return table
    reminded = table.clock.reminded and deadline - now <= reminder
    return table.with_clock(deadline=deadline, set_at=now, reminded=reminded)


def restored(table: Table, now: float) -> Table:
    """Mark an open table as having come from a backup, and start its turn afresh."""
    if not table.is_open:
        return table
    table = replace(table, restored=Restore(now, table.turns), hint=None, touched_at=now)
    return reset_turn_clock(replace(table, step=table.first_step), now)
