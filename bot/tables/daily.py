"""What a table holds when it is an attempt at a daily deal. A day is counted from 1970, in UTC."""

from dataclasses import dataclass

from bot.tables.paces import DAY, HOUR
from games.daily import Score, Secret


def day_of(when: float) -> int:
    return int(when // DAY)


def closes_at(day: int) -> float:
    """An hour into the next day, so that a game begun at a minute to midnight can be finished."""
    return (day + 1) * DAY + HOUR


def last_closed(now: float) -> int:
    return day_of(now - HOUR) - 1


@dataclass(frozen=True, slots=True)
class Daily:
    day: int
    secret: Secret
    par: Score  # the hard computer's, in the person's seat

    @property
    def closes_at(self) -> float:
        return closes_at(self.day)

    def mark(self, user_id: int) -> int:
        """Stands for one person's attempt at this deal. Being negative, it is nobody's id."""
        return -1 - self.secret.number(f"attempt {user_id}", 62)
