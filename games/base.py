"""The one interface that every game implements."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from games.chance import Chance, Outcomes


class Position(Protocol):
    """What every state and every view tells."""

    @property
    def to_act(self) -> int | None:
        """The seat to move, or None when the game is over."""

    @property
    def turns(self) -> int:
        """Finished turns. Unlike the count of moves, this is public."""

    @property
    def winners(self) -> tuple[int, ...]: ...


class View(Position, Protocol):
    """What one seat or a spectator may see. No state has these members, so none passes for one."""

    @property
    def seat(self) -> int | None:
        """Whose view this is, or None for a spectator's."""

    @property
    def legal(self) -> tuple[str, ...]:
        """The moves open to this seat: none unless it is to act."""


class Event(Protocol):
    """Something that happened."""

    def seen_by(self, seat: int | None) -> bool: ...


class DailyRules(NamedTuple):
    """How a game's daily deal is set up and scored."""

    options: Mapping[str, Any]
    aim: str  # one translatable sentence
    # Of a last state, all events and a seat. More is better, among wins and among losses.
    points: Callable[[Any, Sequence[Any], int], int]
    in_words: Callable[[bool, int], str]  # of whether it won, and its points; it must spoil nothing


StateT = TypeVar("StateT", bound=Position)
ViewT = TypeVar("ViewT", bound=View)
EventT = TypeVar("EventT", bound=Event)


class Game(Protocol[StateT, ViewT, EventT]):
    """Rules over immutable states. A move is its text, in the notation of records."""

    id: str
    name: str
    min_players: int
    max_players: int
    computer_package: str  # holds the modules easy, medium, hard and reasons
    daily: DailyRules

    @property
    def options_model(self) -> type[BaseModel]:
        """What a host may choose. Its fields' descriptions are marked for translation."""

    @property
    def match_options(self) -> Mapping[str, Any]:
        """The options for a contest, where luck should count for less than in a single game."""

    def start(
        self, experience: Sequence[float], options: Mapping[str, Any], rng: random.Random
    ) -> StateT:
        """Deal a game. `experience` has one entry a seat: games finished, infinite if computer."""

    def players(self, state: StateT) -> int: ...

    def legal_moves(self, state: StateT) -> tuple[str, ...]: ...

    def parse(self, text: str) -> str:
        """A move as a person may type it, in its one spelling; or MalformedMoveError."""

    def apply(self, state: StateT, move: str, chance: Chance) -> tuple[StateT, tuple[EventT, ...]]:
        """The next state and what happened; or IllegalMoveError, which says why."""

    def view(self, state: StateT, seat: int | None) -> ViewT:
        """What a seat, or with None a spectator, may see."""

    def undoable_moves(self, state: StateT) -> int:
        """How many of the latest moves the seat to act may take back."""

    def why_no_take_back(self, state: StateT) -> str:
        """For the seat to act, where `undoable_moves` is 0."""

    def scores(self, state: StateT) -> tuple[int, ...]:
        """By seat, higher being better. They place the losers; a winner's need not be the best."""

    def house_rules(self, players: int, options: Mapping[str, Any]) -> str:
        """The house rules in use, or nothing for the standard game."""

    def introduce(self, state: StateT) -> str:
        """What is public about a game at its start, in plain sentences."""

    def narrate(self, event: EventT, names: Sequence[str]) -> str:
        """A few plain sentences."""

    def opens_turn(self, event: EventT) -> bool:
        """Whether this is the first event of its turn. Every turn has one, seen by everyone."""

    def headline(self, events: Sequence[EventT], names: Sequence[str]) -> str:
        """One short sentence on one turn, from all its public events."""

    def seen(self, view: ViewT, events: Sequence[EventT], names: Sequence[str]) -> str:
        """All that the view's seat, or a spectator, can know of the cards out of sight."""

    def verdict(self, state: StateT, names: Sequence[str]) -> str:
        """Who won a finished game, and why."""

    def outcome(self, state: StateT) -> dict[str, Any]:
        """This game's own keys for `birdtable replay --json`."""

    def read(self, record: Mapping[str, Any]) -> tuple[StateT, Outcomes]:
        """The start and the outcomes of chance in a record; or pydantic's ValidationError."""

    def write(self, start: StateT, outcomes: Outcomes) -> dict[str, Any]:
        """This game's own keys for a record."""


AnyGame = Game[Any, Any, Any]
