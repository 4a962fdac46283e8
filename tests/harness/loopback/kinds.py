"""The kinds of table that a crowd plays at, and the mixed crowd's shares of them."""

from collections import Counter
from typing import Literal, NamedTuple

from bot.tables.parts import Pace
from games.computers import Level


class Kind(NamedTuple):
    name: str
    share: int  # of the people's turns, in a hundred
    games: tuple[str, ...]  # played in rotation
    people: int = 3
    venue: Literal["server", "guest", "daily"] = "server"
    pace: Pace | None = None
    computers: tuple[Level, ...] = ()  # all of one level, as `/play` seats them

    @property
    def options(self) -> dict[str, object]:
        """For `/play`."""
        options: dict[str, object] = {"pace": self.pace} if self.pace else {}
        if self.computers:
            options |= {"computers": len(self.computers), "level": self.computers[0]}
        return options

    @property
    def among_people(self) -> bool:
        return not self.computers and self.venue != "daily"


_BOTH = ("cubirds", "astrobirdz")
CUBIRDS = Kind("CuBirds", 40, ("cubirds",), pace="live")
MIXED = (
    CUBIRDS,
    Kind("Astrobirdz", 15, ("astrobirdz",), pace="live"),
    Kind("guest", 10, _BOTH, venue="guest"),
    Kind("daily deal", 10, _BOTH, people=1, venue="daily"),
    Kind("slow", 10, _BOTH, pace="slow"),
    Kind("medium computer", 7, _BOTH, people=1, computers=("medium",)),
    Kind("easy computers", 6, _BOTH, people=1, computers=("easy", "easy")),
    Kind("hard computer", 2, _BOTH, people=1, computers=("hard",)),
)


def mixed(tables: int) -> list[Kind]:
    """One of each, and then always the kind that is furthest below its share."""
    kinds = list(MIXED[:tables])
    counts = Counter(kinds)
    while len(kinds) < tables:
        kinds.append(min(MIXED, key=lambda kind: (counts[kind] + 0.5) / kind.share))
        counts[kinds[-1]] += 1
    return kinds
