"""Turns on a fixed schedule. Times run from when a tap was due, however late the bot made it."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.load.plan import Phase, Plan
from benchmarks.load.postgres import Spent
from tests.harness.loopback.kinds import Kind
from tests.harness.loopback.model import Interaction
from tests.harness.loopback.party import Game, Party
from tests.harness.loopback.sent import Sent


class Turn(NamedTuple):
    game: Game
    number: int
    last_tap_due: float
    done_at: float


@dataclass
class Play:
    """The turns asked of some tables in one phase."""

    offered: int = 0
    gameless: int = 0  # of those, the ones that fell due while a new game was being refused
    refused_lobbies: int = 0
    taps: list[tuple[float, Interaction]] = field(default_factory=list)  # with when each was due
    turns: list[Turn] = field(default_factory=list)

    @property
    def missed(self) -> int:
        return self.offered - self.gameless - len(self.turns)


def together(plays: Iterable[Play]) -> Play:
    whole = Play()
    for play in plays:
        whole.offered += play.offered
        whole.gameless += play.gameless
        whole.refused_lobbies += play.refused_lobbies
        whole.taps += play.taps
        whole.turns += play.turns
    return whole


@dataclass
class Usage:
    """Of one `birdtable run`. The memory is the summed RSS of all its processes."""

    main_cpu: float = 0.0
    drawing_cpu: float = 0.0
    thinking_cpu: float = 0.0
    memory: int = 0


@dataclass
class Tally:
    """What was asked of the bot in one phase, and what it used."""

    phase: Phase
    begins_at: float
    by_kind: defaultdict[Kind, Play] = field(default_factory=lambda: defaultdict(Play))
    counted_calls: int = 0
    sent: Sent = field(default_factory=Sent)
    usages: list[Usage] = field(default_factory=list)
    postgres: Spent | None = None
    own_cpu: float = 0.0

    @property
    def whole(self) -> Play:
        return together(self.by_kind.values())

    @property
    def bot_cpu(self) -> float:
        return sum(usage.main_cpu + usage.drawing_cpu for usage in self.usages)

    @property
    def memory(self) -> int:
        return sum(usage.memory for usage in self.usages)

    @property
    def ends_at(self) -> float:
        return self.begins_at + self.phase.seconds


def schedule(tallies: list[Tally], offset: float) -> Iterator[tuple[Tally, float]]:
    """When a table's turns are due. `offset`, a fraction of a turn, spreads the tables evenly."""
    for tally in tallies:
        every = tally.phase.turn_seconds
        while offset * every < tally.phase.seconds:
            yield tally, tally.begins_at + offset * every
            offset += 1
        offset -= tally.phase.seconds / every


async def sleep_until(moment: float) -> None:
    if (wait := moment - time.monotonic()) > 0:
        await asyncio.sleep(wait)


async def keep_playing(
    party: Party, plan: Plan, tallies: list[Tally], turns: list[tuple[Tally, float]]
) -> None:
    for tally, _ in turns:
        tally.by_kind[party.kind].offered += 1
    left = deque(turns)
    while left:
        tally, due = left.popleft()
        await sleep_until(due)
        await party.wait_for_hand()
        if not party.game.over and time.monotonic() < tally.ends_at + plan.grace:
            await _take_turn(party, plan, tally.by_kind[party.kind], due)
        if not await party.wait_for_hand():  # it may be a computer's turn that ends the game
            known = len(party.refusals)
            try:
                await _replace_game(party, plan, tally.by_kind[party.kind])
            finally:  # the run may end first
                _note_refusals(party.kind, [r.at for r in party.refusals[known:]], tallies, left)


def _note_refusals(
    kind: Kind, refused_at: list[float], tallies: list[Tally], left: deque[tuple[Tally, float]]
) -> None:
    """Turns due since the first refusal had no game. Earlier ones, the last game failed to take."""
    for moment in refused_at:
        during = next((tally for tally in tallies if moment < tally.ends_at), tallies[-1])
        during.by_kind[kind].refused_lobbies += 1
    while refused_at and left and left[0][1] < time.monotonic():
        tally, due = left.popleft()
        tally.by_kind[kind].gameless += due >= refused_at[0]


async def _take_turn(party: Party, plan: Plan, play: Play, due: float) -> None:
    game, number = party.game, party.game.turn
    party.on_interaction = lambda interaction: play.taps.append((due, interaction))
    last_tap_due = done_at = due
    while game.turn == number:
        await sleep_until(due)
        await party.wait_for_hand()
        if game.turn == number:
            last_tap_due = due
            accepted, done_at = (await party.tap()).accepted, time.monotonic()
            due += plan.tap_seconds * accepted
    play.turns.append(Turn(game, number, last_tap_due, done_at))


async def _replace_game(party: Party, plan: Plan, play: Play) -> None:
    """A slow lobby makes the next turn late, so its own taps are timed from when they are made."""
    taps: list[Interaction] = []

    def note(interaction: Interaction) -> None:
        taps.append(interaction)
        play.taps.append((interaction.sent_at, interaction))

    party.on_interaction = note
    await asyncio.sleep(plan.tap_seconds)
    await party.be_seated(plan.tap_seconds)
    for interaction in taps if plan.expired else ():
        interaction.expires_at = 0.0
