"""The rules of a table that is an attempt at a daily deal. Days are counted from 1970, in UTC."""

from dataclasses import dataclass
from typing import ClassVar

from bot.tables.policy import Action, Policy
from bot.times import DAY, HOUR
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


def last_closed(now: float) -> int:
    return day_of(now - HOUR) - 1


@dataclass(frozen=True)
class DailyPolicy(Policy):
    kind: ClassVar[str] = "daily"

    day: int
    secret: Secret
    par: Score  # This is what the hard computer scored in the person's seat.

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
        return closes_at(self.day)

    def mark(self, user_id: int) -> int:
        """Return the number that stands for a person's attempt. It is negative, unlike an id."""
        return -1 - self.secret.number(f"attempt {user_id}", 62)
