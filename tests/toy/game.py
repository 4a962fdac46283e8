"""Crumbs, a game that lives only in the tests: peck one or two, and the last crumb wins."""

from types import MappingProxyType
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from games.base import DailyRules
from games.errors import IllegalMoveError, MalformedMoveError

MOVES = ("peck 1", "peck 2")


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    crumbs: int = Field(default=10, ge=3, le=30, description="Crumbs: how many to start with")


class State(NamedTuple):
    left: int
    eaten: tuple[int, ...]
    to_act: int | None = 0
    turns: int = 0
    winners: tuple[int, ...] = ()


class View(NamedTuple):
    left: int
    eaten: tuple[int, ...]
    to_act: int | None
    turns: int
    winners: tuple[int, ...]
    seat: int | None
    legal: tuple[str, ...]


class Pecked(NamedTuple):
    seat: int
    count: int

    def seen_by(self, seat):
        return True


class Crumbs:
    id, name, min_players, max_players = "crumbs", "Crumbs", 2, 3
    daily = DailyRules(
        {}, "Eat the last crumb.", lambda state, _, seat: state.eaten[seat], "{1}".format
    )
    match_options = MappingProxyType({})
    computer_package = "tests.toy.computer"
    options_model = Options

    def start(self, experience, options, rng):
        return State(Options(**options).crumbs, (0,) * len(experience))

    def players(self, state):
        return len(state.eaten)

    def legal_moves(self, state):
        return MOVES[: state.left]

    def parse(self, text):
        if text.lower() not in MOVES:
            raise MalformedMoveError("Peck 1 or 2.")
        return text.lower()

    def apply(self, state, move, chance):
        if move not in self.legal_moves(state):
            raise IllegalMoveError("There are not that many crumbs.")
        seat, count = state.to_act, int(move[-1])
        eaten = tuple(n + count * (index == seat) for index, n in enumerate(state.eaten))
        after = State(state.left - count, eaten, (seat + 1) % len(eaten), state.turns + 1)
        if not after.left:
            after = after._replace(to_act=None, winners=(seat,))
        return after, (Pecked(seat, count),)

    def view(self, state, seat):
        return View(*state, seat, self.legal_moves(state) if seat == state.to_act else ())

    def undoable_moves(self, state):
        return 0

    def why_no_take_back(self, state):
        return "A crumb once eaten stays eaten."

    def scores(self, state):
        return state.eaten

    def house_rules(self, players, options):
        return f"A loaf of {options['crumbs']} crumbs." if options else ""

    def introduce(self, state):
        return f"There are {state.left} crumbs."

    def narrate(self, event, names):
        return f"{names[event.seat]} pecked {event.count}."

    def opens_turn(self, event):
        return True

    def headline(self, events, names):
        return self.narrate(events[0], names)

    def seen(self, view, events, names):
        return "Every crumb is in plain sight."

    def verdict(self, state, names):
        return f"{names[state.winners[0]]} got the last crumb."

    def outcome(self, state):
        return {"left": state.left}

    def read(self, record):
        return State(record["left"], (0,) * record["seats"]), {}

    def write(self, start, outcomes):
        return {"left": start.left, "seats": len(start.eaten)}
