"""The one interface that every game implements."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar

from games.chance import Chance, Outcomes

if TYPE_CHECKING:  # The drawing worker imports this module, and has no use for Pydantic.
    from pydantic import BaseModel

SEASONED = 5  # Games finished count as experience up to this many, which a computer has too.
# A game that favours its first player gives that place by experience, by lot, by passing it round
# a run of rematches, or to whoever has had it least.
FirstBy = Literal["experience", "lot", "rotation", "least"]


class Position(Protocol):
    """Every state and every view has these members."""

    @property
    def to_act(self) -> int | None:
        """The seat to move, or None when the game is over."""

    @property
    def turns(self) -> int:
        """This counts the finished turns. Unlike the count of moves, it is public."""

    @property
    def winners(self) -> tuple[int, ...]: ...


class View(Position, Protocol):
    """A view is what one seat or a spectator may see.

    No state has these members, so the type checker rejects a state where a view is needed.
    """

    @property
    def seat(self) -> int | None:
        """Whose view this is, or None for a spectator's."""

    @property
    def legal(self) -> tuple[str, ...]:
        """The moves open to this seat: none unless it is to act."""


class Event(Protocol):
    """An event is something that happened in a game. It may be hidden from some seats."""

    def seen_by(self, seat: int | None) -> bool: ...


class DailyRules(NamedTuple):
    """How a game's daily deal is set up and scored."""

    options: Mapping[str, Any]
    aim: str  # The aim is one translatable sentence.
    # This scores a final state, all the events and a seat. More points rank higher, both among wins
    # and among losses.
    points: Callable[[Any, Sequence[Any], int], int]
    # This words a result from whether it won and its points. It must not reveal the deal.
    in_words: Callable[[bool, int], str]


StateT = TypeVar("StateT", bound=Position)
ViewT = TypeVar("ViewT", bound=View)
EventT = TypeVar("EventT", bound=Event)


class Game(Protocol[StateT, ViewT, EventT]):
    """Rules over immutable states. A move is its text, in the notation of records."""

    id: str
    name: str
    min_players: int
    max_players: int
    computer_package: str  # This package holds a module for each level, and `reasons`.
    daily: DailyRules

    @property
    def options_model(self) -> type["BaseModel"]:
        """This model lists what a host may choose. Its fields' descriptions are translatable."""

    @property
    def match_options(self) -> Mapping[str, Any]:
        """A contest uses these options, so that luck counts for less than in a single game."""

    def start(
        self, experience: Sequence[float], options: Mapping[str, Any], rng: random.Random
    ) -> StateT:
        """Deal a game. `experience` is each seat's games finished, or infinity for a computer."""

    def players(self, state: StateT) -> int: ...

    def legal_moves(self, state: StateT) -> tuple[str, ...]: ...

    def parse(self, text: str) -> str:
        """Return the standard spelling of a typed move, or raise MalformedMoveError."""

    def apply(self, state: StateT, move: str, chance: Chance) -> tuple[StateT, tuple[EventT, ...]]:
        """Return the next state and its events, or raise an IllegalMoveError that says why not."""

    def view(self, state: StateT, seat: int | None) -> ViewT:
        """Return what a seat may see, or what a spectator may see if `seat` is None."""

    def undoable_moves(self, state: StateT) -> int:
        """How many of the latest moves the seat to act may take back."""

    def why_no_take_back(self, state: StateT) -> str:
        """Explain to the seat to act why `undoable_moves` is 0."""

    def scores(self, state: StateT) -> tuple[int, ...]:
        """Return each seat's score, by which the losers are ranked. A winner's may be lower."""

    def house_rules(self, players: int, options: Mapping[str, Any]) -> str:
        """Return the house rules in use, or nothing for the standard game."""

    def introduce(self, state: StateT) -> str:
        """What is public about a game at its start, in plain sentences."""

    def narrate(self, event: EventT, names: Sequence[str]) -> str:
        """Tell the event in a few plain sentences."""

    def opens_turn(self, event: EventT) -> bool:
        """Return whether the event is the first of its turn. Every turn opens with a public one."""

    def headline(self, events: Sequence[EventT], names: Sequence[str]) -> str:
        """Sum up one turn in a short sentence, given all its public events."""

    def seen(self, view: ViewT, events: Sequence[EventT], names: Sequence[str]) -> str:
        """Describe all that the view's seat, or a spectator, can know of the hidden cards."""

    def verdict(self, state: StateT, names: Sequence[str]) -> str:
        """Say who won a finished game, and why."""

    def outcome(self, state: StateT) -> dict[str, Any]:
        """Return this game's own keys for `birdtable replay --json`."""

    def read(self, record: Mapping[str, Any]) -> tuple[StateT, Outcomes]:
        """Return a record's start and outcomes of chance, or raise pydantic's ValidationError."""

    def write(self, start: StateT, outcomes: Outcomes) -> dict[str, Any]:
        """Return this game's own keys for a record."""


AnyGame = Game[Any, Any, Any]
