"""When a table next needs attention, and what time alone does to it."""

from dataclasses import replace

from bot.tables.ending import close
from bot.tables.model import Table

MINUTE, HOUR, DAY = 60, 3600, 86400

TURN_TIME = {"live": 3 * MINUTE, "slow": DAY}
_REMINDER_BEFORE = {"live": MINUTE, "slow": 4 * HOUR}
_IDLE_LIFE = 7 * DAY
# A deadline this soon after an outage is put back, to that long after it.
_SOON_AFTER_OUTAGE = {"live": 3 * MINUTE, "slow": HOUR}
_GRACE = {"live": 3 * MINUTE, "slow": 12 * HOUR}
_IDLE_GRACE = 10 * MINUTE


def wind(table: Table, now: float) -> Table:
    """Give the seat to act a whole turn's time, if it is on the clock at all."""
    timed = table.pace != "none" and table.waiting_for is not None and not table.obstacle
    deadline = now + TURN_TIME[table.pace] if timed else None
    return replace(table, deadline=deadline, clock_set_at=now, reminded=False)


def expires_at(table: Table) -> float:
    """When a table with no clock running closes."""
    if table.status == "lobby":
        slow = (table.options.pace or table.options.group_pace) == "slow"
        life = DAY if slow else 30 * MINUTE
    elif table.paused:
        life = HOUR if table.pace == "live" else 3 * DAY
    else:
        life = _IDLE_LIFE
    return max(table.touched_at + life, table.clock_set_at + _IDLE_GRACE)


def abandoned(table: Table, now: float) -> bool:
    """Whether anyone at all may stop it, to free the channel."""
    return table.paused or (table.deadline is None and now >= table.touched_at + DAY)


def machine_to_act(table: Table) -> bool:
    return table.to_act is not None and table.waiting_for is None and not table.paused


def overdue(table: Table, now: float) -> bool:
    return table.deadline is not None and table.deadline <= now


def due_at(table: Table) -> float | None:
    if not table.is_open:
        return None
    if machine_to_act(table):
        return table.touched_at
    if table.deadline is None:
        return expires_at(table)
    return table.deadline - (0 if table.reminded else _REMINDER_BEFORE[table.pace])


def tick(table: Table, now: float, online_since: float) -> Table:
    """Make up for an outage, then remind or expire. Deadlines are the autopilot's to serve."""
    if not table.is_open or machine_to_act(table):
        return table
    if table.clock_set_at < online_since:
        table = _after_outage(table, now, online_since)
    due = due_at(table)
    if due is None or due > now:
        return table
    if table.deadline is None:
        return close(table, "deserted" if table.paused else "expired", now)
    return table if table.reminded else replace(table, reminded=True, reminders=table.reminders + 1)


def _after_outage(table: Table, now: float, online_since: float) -> Table:
    if table.deadline is None:
        expired_in_it = expires_at(table) < online_since + _IDLE_GRACE
        return replace(table, clock_set_at=online_since) if expired_in_it else table
    if table.deadline >= online_since + _SOON_AFTER_OUTAGE[table.pace]:
        return table
    return replace(table, deadline=now + _GRACE[table.pace], clock_set_at=now, reminded=False)
