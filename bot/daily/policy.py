"""The rules of a table that is an attempt at a daily deal. Days are counted from 1970, in UTC."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from bot.outages import Outage, time_lost
from bot.tables.model import Table
from bot.tables.policy import Action, Policy
from bot.times import DAY, HOUR, MINUTE
from games.base import AnyGame
from games.chance import Luck
from games.daily import Score, Secret
from games.match import Match
from games.words import tr


def day_of(when: float) -> int:
    return int(when // DAY)


def closes_at(day: int) -> float:
    """A deal closes an hour into the next day, so a game begun before midnight can be finished."""
    return (day + 1) * DAY + HOUR


def _extension(lost: float) -> float:
    return min(max(lost, 10 * MINUTE), HOUR)


def last_attempt_ends_by(day: int, outages: Sequence[Outage]) -> float:
    """An outage over the close extends the attempts under way, and another can do so again."""
    until = closes_at(day)
    for began, ended in sorted(outages):
        if began <= until and ended >= closes_at(day):
            until = max(until, ended + _extension(min(until, ended) - began))
    return until


def last_closed(now: float) -> int:
    return day_of(now - HOUR) - 1


def spoilt(day: int, outages: Sequence[Outage]) -> bool:
    """Whether an outage took the last chance to begin that day's deal, or to finish it."""
    moments = (day + 1) * DAY, closes_at(day)
    lasting = (each for each in outages if each.ended - each.began >= MINUTE)
    return any(began <= moment <= ended for began, ended in lasting for moment in moments)


@dataclass(frozen=True)
class DailyPolicy(Policy):
    kind: ClassVar[str] = "daily"

    day: int
    secret: Secret
    par: Score  # This is what the hard computer scored in the person's seat.
    extended_to: float = 0.0  # An outage spanned this attempt's close.

    def refusal(self, action: Action) -> str | None:
        match action:
            case "vote":
                return tr("The daily deal waits until it closes. To end it, tap **Give up**.")
            case "hint" | "take_back":
                return tr("The daily deal has no hints or take-backs.")
            case "rematch":
                return tr("That rematch is no longer on offer. Start a game with `/play`.")
        return None

    def game_name(self, rules: AnyGame) -> str:
        return tr("Daily {game}", game=rules.name)

    def luck(self) -> Luck:
        return self.secret.luck()

    def computer_seed(self, match: Match) -> int:
        return self.secret.seed(match)

    @property
    def closes_at(self) -> float:
        return max(closes_at(self.day), self.extended_to)

    def sealed_until(self, outages: Sequence[Outage]) -> float:
        return last_attempt_ends_by(self.day, outages)

    def on_change(
        self, before: Table, after: Table, now: float, outages: Sequence[Outage]
    ) -> Table:
        """An attempt that would expire for an outage gets the time back, within limits."""
        if not before.is_open or after.result.ending != "expired":
            return after
        spanning = [each for each in outages if each.began <= self.closes_at <= each.ended]
        lost = time_lost(spanning, before.touched_at, self.closes_at)
        until = max((each.ended + _extension(lost) for each in spanning), default=0)
        return replace(before, policy=replace(self, extended_to=until)) if until > now else after

    def mark(self, user_id: int) -> int:
        """Return the number that stands for a person's attempt. It is negative, unlike an id."""
        return -1 - self.secret.number(f"attempt {user_id}", 62)
