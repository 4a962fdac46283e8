"""The rules of a tournament's table: what it forbids, its time limit, and each seat's clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from bot.outages import Outage, time_lost
from bot.storage.jobs import Job
from bot.tables.ending import close, finish
from bot.tables.model import Table
from bot.tables.parts import turn_length
from bot.tables.policy import Action, Policy
from bot.times import MINUTE
from games.words import tr

ADVANCE = "tournament"  # This kind of job moves a tournament on.


@dataclass(frozen=True)
class TournamentPolicy(Policy):
    """`ends_at` and `used` are public, so they change between turns, and never within one."""

    kind: ClassVar[str] = "tournament"
    counts_toward_rated_cap: ClassVar[bool] = False
    has_stakes: ClassVar[bool] = True

    tournament_id: int
    ends_at: float
    counted_to: float  # The time up to here has been put down to a seat, or to nobody.
    used: tuple[float, ...]  # Each seat has used this many seconds.
    this_turn: float = 0.0  # The seat to act has used this many more.
    owed: float = 0.0  # Outages and late hands have cost this much, which `ends_at` will make up.
    unreachable: float = 0.0  # For this long, the player to act could not be told of their turn.
    moved: tuple[int, ...] = ()  # These seats have made a move of their own.

    def refusal(self, action: Action) -> str | None:
        match action:
            case "take_back" | "hint":  # Its options already turn hints off.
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
        # With no turn clock running, the time limit ends the game, and nothing sooner does.
        stopped = table.clock.deadline is None and table.clock.starts_at is None
        return self.ends_at if stopped else min(usual, self.ends_at)

    def on_tick(self, table: Table, now: float, outages: Sequence[Outage]) -> Table:
        """At the limit, whoever has used more clock loses, unless outages have left some time."""
        if now < self.ends_at or table.to_act is None:
            return table
        policy = self._counted(table, now, outages)._made_public(table.to_act)
        if policy.ends_at > now:
            return replace(table, policy=replace(policy, ends_at=max(policy.ends_at, now + MINUTE)))
        seconds = [int(each) for each in policy.used]  # The players are shown whole seconds.
        # Either player may have shut the bot out, so a lead counts only if it is beyond that time.
        if max(seconds) - min(seconds) < int(policy.unreachable):
            if table.clock.heard == "untold":
                return close(table, "expired", now)
            if table.clock.heard == "cut_off" and all(seat.misses for seat in table.seats):
                # Only the autopilot is playing, so the round need not wait for its turns.
                return table.with_clock(starts_at=None, deadline=now)
            return replace(table, policy=replace(policy, ends_at=now + turn_length(table.pace)))
        winners = [seat for seat, used in enumerate(seconds) if used == min(seconds)]
        return finish(replace(table, policy=policy), "time_limit", winners, now)

    def on_change(
        self, before: Table, after: Table, now: float, outages: Sequence[Outage]
    ) -> Table:
        """Put the time up to this change down to whoever was on the clock."""
        seat = before.to_act
        if seat is None:
            return after
        policy = self._counted(before, now, outages)
        if after.step != before.step and after.clock.missed == before.clock.missed:
            policy = replace(policy, moved=tuple(sorted({*policy.moved, seat})))
        if after.turns != before.turns or not after.is_open:
            policy = policy._made_public(seat)
        return replace(after, policy=policy)

    def on_late_notice(self, table: Table, now: float) -> Table:
        owed = self.owed + max(0.0, now - self.counted_to)
        return replace(table, policy=replace(self, counted_to=now, owed=owed))

    def on_absence(self, table: Table, now: float) -> Table:
        """The autopilot keeps no seat here, since the whole round would wait for it."""
        present = [seat for seat in table.active if seat not in self.no_shows(table)]
        return finish(table, "forfeit", present, now) if present else close(table, "deserted", now)

    def no_shows(self, table: Table) -> list[int]:
        """Return the seats that missed too many turns, or missed one and have never moved."""
        return [
            index
            for index, seat in enumerate(table.seats)
            if seat.presence == "away" or (seat.on_notice and index not in self.moved)
        ]

    def _counted(self, table: Table, now: float, outages: Sequence[Outage]) -> "TournamentPolicy":
        lost = time_lost(outages, self.counted_to, now)
        spent = max(0.0, now - self.counted_to - lost)
        policy = replace(self, counted_to=now, owed=self.owed + lost)
        if table.clock.heard in ("untold", "cut_off"):
            return replace(policy, unreachable=self.unreachable + spent)
        return replace(policy, this_turn=self.this_turn + spent)

    def _made_public(self, seat: int) -> "TournamentPolicy":
        used = tuple(each + self.this_turn * (i == seat) for i, each in enumerate(self.used))
        return replace(self, ends_at=self.ends_at + self.owed, used=used, this_turn=0.0, owed=0.0)


def policy_of(table: Table) -> TournamentPolicy:
    """Return the policy of a table that a tournament opened."""
    assert isinstance(table.policy, TournamentPolicy)
    return table.policy
