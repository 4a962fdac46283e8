"""An event with a start time: its check-in, its beginning by itself, and next week's."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from bot.outages import Outage
from bot.tables.parts import is_live
from bot.times import HOUR, MINUTE
from bot.tournaments import entries
from bot.tournaments.model import FEWEST_ENTRANTS, Start, Tournament

CHECK_IN_LASTS = 30 * MINUTE
MOST_TOO_FEW = 3  # A weekly night stops once this many in a row have drawn too few.
_AFTER_AN_OUTAGE = 10 * MINUTE  # People get this long to check in once the bot is back.
_STILL_THERE_FOR, _GIVEN_UP_AFTER = 15 * MINUTE, 2 * HOUR  # Both count from the time announced.
_SHORT_OUTAGE, _SETTLING = 2 * MINUTE, 5.0


def announced_at(start: Start) -> float:
    return start.local.replace(tzinfo=ZoneInfo(start.zone)).timestamp()


def begins_at(start: Start) -> float:
    return start.put_off_to or announced_at(start)


def due_at(start: Start, now: float) -> float:
    """Return when `tick` next has something to do."""
    due = begins_at(start) - (0 if start.checking_in else CHECK_IN_LASTS)
    return due if due > now else now + _SETTLING


def tick(tournament: Tournament, now: float, outages: Sequence[Outage]) -> Tournament:
    """Open the check-in, or put the start off. A live event is not begun behind people's backs."""
    start = tournament.start
    if start is None or now < announced_at(start) - CHECK_IN_LASTS:
        return tournament
    if now < begins_at(start) or not is_live(tournament.pace):
        return replace(tournament, start=replace(start, checking_in=True))
    felt = (o for o in outages if o.ended - max(o.began, tournament.created_at) >= _SHORT_OUTAGE)
    back_at = max((each.ended for each in felt), default=0.0)
    if now > begins_at(start) + _SHORT_OUTAGE or not start.checking_in:
        back_at = now  # Whatever kept the bot from starting on time was an outage too.
    if back_at + _AFTER_AN_OUTAGE <= begins_at(start):
        return tournament
    if now > announced_at(start) + _GIVEN_UP_AFTER:
        return entries.cancel(tournament, "outage", now)
    if now > announced_at(start) + _STILL_THERE_FOR:
        for index in tournament.active:
            tournament = tournament.with_entrant(index, checked_in=False)
    put_off = replace(start, checking_in=True, put_off_to=now + _AFTER_AN_OUTAGE)
    return replace(tournament, start=put_off)


def is_due(tournament: Tournament, now: float) -> bool:
    start = tournament.start
    return tournament.status == "sign_up" and start is not None and now >= begins_at(start)


def begin_or_cancel(tournament: Tournament, now: float) -> Tournament:
    """A slow game can wait for someone who has not checked in. A live one leaves them out."""
    live = tournament.active if is_live(tournament.pace) else []
    absent = [each for each in live if not tournament.entrants[each].checked_in]
    if len(tournament.active) - len(absent) < FEWEST_ENTRANTS:
        return entries.cancel(tournament, "too_few", now)
    for each in absent:
        tournament = tournament.with_entrant(each, out="not_checked_in")
    return entries.begin(tournament)


def _too_few_in_a_row(tournament: Tournament) -> int:
    """A night that was skipped, or lost to an outage, neither adds to the count nor ends it."""
    before = tournament.weekly.too_few_before if tournament.weekly else 0
    return 0 if tournament.rounds else before + (tournament.cancelled_because == "too_few")


def next_start(tournament: Tournament) -> Start | None:
    """Return when the night after a closed one begins, if there is to be one."""
    start, because = tournament.start, tournament.cancelled_because
    if not (tournament.weekly and start and tournament.closed_at):
        return None
    if because in ("organiser", "channel_gone"):
        return None
    if _too_few_in_a_row(tournament) >= MOST_TOO_FEW:
        return None
    while True:
        start = Start(start.local + timedelta(weeks=1), start.zone)
        if announced_at(start) > tournament.closed_at + CHECK_IN_LASTS:
            return start


def next_night(tournament: Tournament, start: Start, new_id: int) -> Tournament:
    assert tournament.weekly and tournament.closed_at
    weekly = replace(tournament.weekly, too_few_before=_too_few_in_a_row(tournament), season=None)
    return Tournament(
        new_id,
        tournament.guild_id,
        tournament.channel_id,
        tournament.game,
        tournament.name,
        tournament.pace,
        tournament.language,
        tournament.closed_at,
        weekly.length,
        tournament.seats,
        start,
        weekly=weekly,
    )
