"""The rules of a tournament's table: what it forbids, and each seat's bank of time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import ClassVar

from bot.outages import Outage, time_lost
from bot.storage.jobs import Job
from bot.tables import clock, presence
from bot.tables.ending import close, finish
from bot.tables.model import Table
from bot.tables.parts import Pace
from bot.tables.policy import Action, Policy
from bot.times import MINUTE
from bot.tournaments.model import PATIENCE
from games.words import tr

ADVANCE = "tournament"  # This kind of job moves a tournament on.
# A player has this long for a whole game, of usually 17 turns and seldom 27. A slow one has no end.
BANKS: dict[Pace, float] = {"blitz": 25 * MINUTE, "live": 45 * MINUTE}


@dataclass(frozen=True)
class TournamentPolicy(Policy):
    """`ends_at` and `used` are public, so no move within a turn changes them."""

    kind: ClassVar[str] = "tournament"
    counts_toward_rated_cap: ClassVar[bool] = False
    has_stakes: ClassVar[bool] = True

    tournament_id: int
    ends_at: float  # The bank of the seat to act, or the wait to reach them, runs out no sooner.
    counted_to: float  # The time up to here has been put down to a seat, or to nobody.
    used: tuple[float, ...]  # Each seat has used this many seconds.
    this_turn: float = 0.0  # The seat to act has used this many more.
    unreachable: float = 0.0  # Since anyone last moved, the player to act was untold this long.
    moved: tuple[int, ...] = ()  # These seats have made a move of their own.
    out_of_time: tuple[int, ...] = ()  # These seats have emptied their banks.
    round: int | None = None

    @classmethod
    def at_deal(
        cls, tournament_id: int, round_number: int, pace: Pace, players: int, now: float
    ) -> "TournamentPolicy":
        ends_at = now + BANKS.get(pace, PATIENCE[pace])
        return cls(tournament_id, ends_at, now, (0.0,) * players, round=round_number)

    def refusal(self, action: Action) -> str | None:
        match action:
            case "take_back" | "hint" | "turn_hints_off":  # Its options already turn hints off.
                return None
            case "turn_hints_on":
                return tr("A tournament game has no hints.")
            case "rematch":
                return tr("That rematch is no longer on offer. Start a game with `/play`.")
        return tr("A tournament game is played to its end, with no votes.")

    @property
    def on_end_job(self) -> Job:
        return Job(ADVANCE, self.tournament_id)

    def due_at(self, table: Table, usual: float) -> float:
        # With no turn clock running, patience ends the game, and nothing sooner does.
        stopped = table.clock.deadline is None and table.clock.starts_at is None
        return (
            self.ends_at if stopped and table.waiting_for is not None else min(usual, self.ends_at)
        )

    def on_tick(self, table: Table, now: float, outages: Sequence[Outage]) -> Table:
        """An empty bank loses. A game that nobody can be told of ends, so that its round can."""
        seat = table.to_act
        if now < self.ends_at or seat is None:
            return table
        policy = self._counted(table, now, outages)
        if policy._left(table) < 1:
            policy = replace(policy, out_of_time=(*policy.out_of_time, seat))
            return _lost_on_time(replace(table, policy=policy), seat, now)
        table = replace(table, policy=policy._rearmed(table, now))
        if policy.unreachable < PATIENCE[table.pace] - 1 or is_charged(table):
            return table
        if table.clock.heard == "untold":
            return close(table, "expired", now)
        return table.with_clock(starts_at=None, deadline=now)  # The autopilot moves at once.

    def on_change(
        self, before: Table, after: Table, now: float, outages: Sequence[Outage]
    ) -> Table:
        """Put the time up to this change down to whoever was on the clock."""
        seat = before.to_act
        if seat is None:
            return after
        if after.is_open and len(after.active) == 1:  # Nobody is made to play on with autopilots.
            after = finish(after, "forfeit", after.active, now)
        policy = self._counted(before, now, outages)
        own_move = after.step != before.step and after.clock.missed == before.clock.missed
        if own_move and before.seats[seat].playing:
            policy = replace(policy, moved=tuple(sorted({*policy.moved, seat})), unreachable=0.0)
        if after.turns != before.turns or not after.is_open:
            used = tuple(
                each + policy.this_turn * (i == seat) for i, each in enumerate(policy.used)
            )
            policy = replace(policy, used=used, this_turn=0.0)
        if after.is_open and (
            after.turns != before.turns or is_charged(after) != is_charged(before)
        ):
            policy = policy._rearmed(after, now)
        return replace(after, policy=policy)

    def on_late_notice(self, table: Table, now: float) -> Table:
        return replace(table, policy=replace(self, counted_to=now)._rearmed(table, now))

    def on_absence(self, table: Table, now: float) -> Table:
        """The autopilot keeps a seat only while two others are there to play on."""
        present = [seat for seat in table.active if seat not in self.no_shows(table)]
        if len(present) > 1:
            return table
        return finish(table, "forfeit", present, now) if present else close(table, "deserted", now)

    def no_shows(self, table: Table) -> list[int]:
        """Return the seats that missed too many turns, or missed one and have never moved."""
        return [
            index
            for index, seat in enumerate(table.seats)
            if seat.presence == "away" or (seat.on_notice and index not in self.moved)
        ]

    def _counted(self, table: Table, now: float, outages: Sequence[Outage]) -> "TournamentPolicy":
        spent = max(0.0, now - self.counted_to - time_lost(outages, self.counted_to, now))
        policy = replace(self, counted_to=now)
        if clock.computer_to_act(table):
            return policy
        if is_charged(table):
            return replace(policy, this_turn=self.this_turn + spent)
        return replace(policy, unreachable=self.unreachable + spent)

    def _left(self, table: Table) -> float:
        return BANKS.get(table.pace, inf) - self.used[table.to_act or 0] - self.this_turn

    def _rearmed(self, table: Table, now: float) -> "TournamentPolicy":
        patience = PATIENCE[table.pace]
        if is_charged(table):
            return replace(self, ends_at=now + min(self._left(table), patience))
        return replace(self, ends_at=now + max(1.0, patience - self.unreachable))


def is_charged(table: Table) -> bool:
    """Nobody is charged for a turn that they cannot be told of, unless that is their doing."""
    return table.clock.heard not in ("untold", "cut_off")


def _lost_on_time(table: Table, seat: int, now: float) -> Table:
    others = [each for each in table.active if each != seat]
    if len(others) > 1:
        return presence.vacate(table, seat, "left", now)
    return finish(table, "time_limit", others, now)


def policy_of(table: Table) -> TournamentPolicy:
    """Return the policy of a table that a tournament opened."""
    assert isinstance(table.policy, TournamentPolicy)
    return table.policy
