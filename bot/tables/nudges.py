"""Nudging a player who holds up a casual game with no clock, and playing on without them."""

from collections.abc import Sequence
from dataclasses import replace

from bot.errors import RefusalError
from bot.outages import Outage, time_lost
from bot.tables import clock, presence
from bot.tables.model import Table
from bot.tables.votes import require_voter
from bot.times import DAY, MINUTE
from games.words import tr

_SHORT_WAIT = 10 * MINUTE
ENOUGH_TO_AGREE = 2


class TooSoonError(RefusalError):
    """The cog says when, since only it can show a time."""

    def __init__(self, at: float) -> None:
        self.at = at


def nudgers(table: Table) -> list[int]:
    """Return the seats that may nudge the player to act, or play on without them."""
    if table.pace != "none" or table.rated or table.waiting_for is None or clock.is_excused(table):
        return []
    return [seat for seat in table.active if seat != table.to_act]


def _require_nudger(table: Table, user_id: int, turn: int) -> int:
    seat = require_voter(table, user_id)
    if turn != table.turns or not nudgers(table):
        raise RefusalError(tr("Nobody is holding up that turn now."))
    if seat == table.to_act:
        raise RefusalError(tr("It is your own turn. Tap **My hand** to play it."))
    return seat


def _require_waited(since: float, wait: float, outages: Sequence[Outage], now: float) -> None:
    if now < (at := since + wait + time_lost(outages, since, now)):
        raise TooSoonError(at)


def nudge(table: Table, user_id: int, turn: int, outages: Sequence[Outage], now: float) -> Table:
    seat = _require_nudger(table, user_id, turn)
    if table.clock.nudged_at is not None:
        raise RefusalError(tr("They have already been nudged this turn."))
    _require_waited(table.clock.set_at, _SHORT_WAIT, outages, now)
    return replace(table.with_news("nudged", seat).with_clock(nudged_at=now), touched_at=now)


def play_on_at(table: Table, agreeing: int) -> float:
    """Return when that many players may play on without the one whom they have nudged."""
    return (table.clock.nudged_at or 0) + (_SHORT_WAIT if agreeing >= ENOUGH_TO_AGREE else DAY)


def play_on(table: Table, user_id: int, turn: int, outages: Sequence[Outage], now: float) -> Table:
    """Give the seat to the autopilot, or else note that this player wants to."""
    seat, nudged_at = _require_nudger(table, user_id, turn), table.clock.nudged_at
    if nudged_at is None:
        raise RefusalError(tr("Tap **Nudge** first, so that they have a chance to move."))
    others = nudgers(table)
    _require_waited(nudged_at, play_on_at(table, len(others)) - nudged_at, outages, now)
    agreed = tuple(each for each in others if each in (seat, *table.clock.play_on))
    if now < play_on_at(table, len(agreed)) + time_lost(outages, nudged_at, now):
        return table if seat in table.clock.play_on else table.with_clock(play_on=agreed)
    holder = table.to_act
    assert holder is not None
    table = replace(table.with_seat(holder, misses=0), news=None)
    return presence.vacate(table, holder, "away", now)
