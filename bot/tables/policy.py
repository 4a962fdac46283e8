"""The rules that differ between kinds of table.

Shared code asks a table's policy, and never tests which kind of table it has. The base class gives
the answers for an ordinary game. A feature with tables of its own subclasses it in its own folder.
A policy is stored as JSON within its table, so it can also hold that feature's state.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import ConfigDict, with_config

from bot.errors import RefusalError
from bot.outages import Outage
from bot.storage.jobs import Job
from games.base import AnyGame
from games.chance import Luck
from games.match import Match

if TYPE_CHECKING:
    from bot.tables.model import Table

Action = Literal[
    "vote",
    "hint",
    "turn_hints_on",
    "turn_hints_off",
    "take_back",
    "rematch",
    "take_left_seat",
    "stop_abandoned",
    "close_own_game",  # A moderator closes a table at which they sat.
]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Policy:
    kind: ClassVar[str] = "ordinary"  # This is stored, so it never changes.
    counts_toward_rated_cap: ClassVar[bool] = True
    has_stakes: ClassVar[bool] = False  # Its result counts for something, even if it is casual.

    def refusal(self, action: Action) -> str | None:
        """Say why this kind of table never allows the action, or return None if it may."""
        return None

    def allows(self, action: Action) -> bool:
        return self.refusal(action) is None

    def require(self, action: Action) -> None:
        if refusal := self.refusal(action):
            raise RefusalError(refusal)

    @property
    def is_anonymous(self) -> bool:
        """Whether its players must never learn who the others were."""
        return False

    def game_name(self, rules: AnyGame) -> str:
        return rules.name

    def for_rematch(self) -> "Policy":
        return Policy()

    def luck(self) -> Luck:
        """Return the source of chance for one move."""
        return Luck()

    def computer_seed(self, match: Match) -> int | None:
        """Return the seed for the computer that is to move, or None for a random one."""
        return None

    @property
    def closes_at(self) -> float | None:
        """The fixed time at which the table closes."""
        return None

    def sealed_until(self, outages: Sequence[Outage]) -> float:
        """Return until when its ended game stays secret, as others may have the same cards."""
        return 0.0

    @property
    def on_end_job(self) -> Job | None:
        """The job to request in the transaction that ends the table."""
        return None

    def due_at(self, table: "Table", usual: float) -> float:
        """Return when the open table next needs the timer, given when an ordinary one would."""
        return usual

    def on_tick(self, table: "Table", now: float, outages: Sequence[Outage]) -> "Table":
        """Apply any time limit of the policy's own. The same object means that none was reached."""
        return table

    def on_change(
        self, before: "Table", after: "Table", now: float, outages: Sequence[Outage]
    ) -> "Table":
        """Update the policy's own state, just before any change is stored."""
        return after

    def on_late_notice(self, table: "Table", now: float) -> "Table":
        """The player to act was told of their turn late, so the time so far is not theirs."""
        return table

    def on_absence(self, table: "Table", now: float) -> "Table":
        """A player has missed too many turns. If the table stays open, the autopilot takes over."""
        return table
