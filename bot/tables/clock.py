"""When a table next needs attention, and what time alone does to it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.outages import Outage
from bot.tables.ending import close, forfeit_held_up
from bot.tables.model import Table
from bot.tables.parts import TIMINGS, Restore, is_live, is_slow
from bot.times import DAY, HOUR, MINUTE

_IDLE_LIFE = 7 * DAY
_IDLE_GRACE = 10 * MINUTE
# These two count from the start of a turn that has no clock.
_REMIND_HOLDER_AFTER, _HELD_UP_AFTER = 2 * DAY, 3 * DAY
_BLIP = 3.0  # A press that is held up for less than this is still answered.


def reset_turn_clock(table: Table, now: float) -> Table:
    """Give the seat to act a whole turn's time, if it is on the clock at all."""
    timed = table.pace in TIMINGS and table.waiting_for is not None and not table.obstacles
    deadline = now + TIMINGS[table.pace].turn if timed else None
    warned = table.clock.reminded and table.clock.pause_until is not None
    return table.with_clock(deadline=deadline, set_at=now, reminded=warned, held_up=False)


def start_clock_if_notified(table: Table, notified: bool, now: float) -> Table:
    """Keep the clock stopped for as long as the player to act has not heard of their turn."""
    if table.clock.deadline is not None:
        return table if notified else table.with_clock(deadline=None, reminded=False)
    started = reset_turn_clock(table, now) if notified else table
    return table if started.clock.deadline is None else started


def resumed(table: Table, by: int | None, now: float) -> Table:
    """End an agreed pause, and give the seat to act a whole turn's time."""
    table = table.with_news("resumed", by).with_clock(pause_until=None)
    return reset_turn_clock(replace(table, touched_at=now), now)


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


def keeps_others_waiting(table: Table) -> bool:
    """Whether a person with no clock is to act, with other people at the table.

    It never counts where the bot cannot post, because no reminder could reach them.
    """
    waiting = table.waiting_for is not None and len(table.active) > 1 and table.venue.bot_can_post
    return waiting and table.pace == "none" and not table.obstacles


def held_up_at(table: Table) -> float:
    return table.clock.set_at + _HELD_UP_AFTER


def abandoned(table: Table, now: float) -> bool:
    """Whether anyone at all may stop it, to free the channel."""
    if table.clock.pause_until is not None or keeps_others_waiting(table):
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
        return table.rematch.until if table.rematch.votes and not table.rematch.started else None
    return table.policy.due_at(table, _turn_due_at(table))


def _turn_due_at(table: Table) -> float:
    if computer_to_act(table):
        return table.touched_at
    if table.clock.deadline is not None:
        return table.clock.deadline - (0 if table.clock.reminded else TIMINGS[table.pace].reminder)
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
        table = reset_turn_clock(table.policy.on_late_notice(table, now), now)
    table = _after_outages(table, now, outages)
    if (limited := table.policy.on_tick(table, now, outages)) is not table:
        return limited
    due = due_at(table)
    if due is None or due > now:
        return table
    if table.clock.deadline is None:
        return _idle_too_long(table, now)
    return table if table.clock.reminded else _reminded(table)


def _reminded(table: Table) -> Table:
    return table.with_clock(reminded=True, reminders=table.clock.reminders + 1)


def _idle_too_long(table: Table, now: float) -> Table:
    if keeps_others_waiting(table):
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
    timing = TIMINGS[table.pace]
    touching = (
        each for each in real if table.clock.deadline < each.ended + timing.soon_after_outage
    )
    lost = sum(each.ended - max(each.began, since) for each in touching)
    # People take a while to find that the bot is back: as long again as it was away, at most.
    deadline = min(max(table.clock.deadline + lost, ended + ended - began), now + timing.most_grace)
    if not lost or deadline <= table.clock.deadline:
        return table
    reminded = table.clock.reminded and deadline - now <= timing.reminder
    return table.with_clock(deadline=deadline, set_at=now, reminded=reminded)


def restored(table: Table, now: float) -> Table:
    """Mark an open table as having come from a backup, and start its turn afresh."""
    if not table.is_open:
        return table
    table = replace(table, restored=Restore(now, table.turns), hint=None, touched_at=now)
    return reset_turn_clock(replace(table, step=table.first_step), now)
