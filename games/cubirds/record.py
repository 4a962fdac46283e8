"""The CuBirds keys of a record."""

from collections.abc import Mapping
from itertools import groupby
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from games.chance import Outcomes
from games.cubirds.moves import ROWS, Side
from games.cubirds.rules import winning_way
from games.cubirds.species import BIRDS, FULL_DECK, IDS, Counts, spread, tally
from games.cubirds.state import State

_INDEX = dict(zip(IDS, BIRDS, strict=True))


def _known(species: str) -> str:
    if species not in _INDEX:
        raise ValueError(f"{species[:30]!r} is not a species")
    return species


_Species = Annotated[str, AfterValidator(_known)]
_Named = dict[_Species, Annotated[int, Field(ge=0, le=sum(FULL_DECK))]]
_Pile = Annotated[list[_Species], Field(max_length=sum(FULL_DECK))]


def _birds(pile: list[str]) -> tuple[int, ...]:
    return tuple(_INDEX[species] for species in pile)


def _counts(named: Mapping[str, int]) -> Counts:
    return tuple(named.get(species, 0) for species in IDS)


class _Start(BaseModel):
    model_config = ConfigDict(strict=True)

    rows: list[Annotated[_Pile, Field(min_length=1)]] = Field(min_length=ROWS, max_length=ROWS)
    hands: list[_Named] = Field(min_length=2, max_length=5)
    collections: list[_Named]
    draw_pile: _Pile
    discard: _Named
    dealer: int
    turn: int

    @field_validator("rows")
    @classmethod
    def _unbroken(cls, rows: list[list[str]]) -> list[list[str]]:
        for number, row in enumerate(rows, 1):
            if len(list(groupby(row))) != len(set(row)):
                raise ValueError(f"row {number} splits a species, which play never does")
        return rows

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        seats = range(len(self.hands))
        if len(self.collections) != len(seats):
            raise ValueError("collections must have one entry for each hand")
        for field, seat in (("dealer", self.dealer), ("turn", self.turn)):
            if seat not in seats:
                raise ValueError(f"{field} must be a seat from 0 to {seats[-1]}")
        if not all(any(hand.values()) for hand in self.hands):
            raise ValueError("hands: no hand is empty at the start of a turn")
        if any(winning_way(_counts(collection)) for collection in self.collections):
            raise ValueError("collections: one has already won")
        cards = [bird for pile in (*self.rows, self.draw_pile) for bird in _birds(pile)]
        for named in (*self.hands, *self.collections, self.discard):
            cards += spread(_counts(named))
        for species, found, wanted in zip(IDS, tally(cards), FULL_DECK, strict=True):
            if found != wanted:
                raise ValueError(f"there are {found} {species} cards, and the deck has {wanted}")
        return self


class _Options(BaseModel):
    refill_side: Side = "right"


class _Record(BaseModel):
    options: _Options = _Options()
    start: _Start
    # Unused shuffles are ignored, so their cards are checked only when they are needed.
    shuffles: list[list[str]] = []


def read(record: Mapping[str, Any]) -> tuple[State, Outcomes]:
    parsed = _Record.model_validate(record)
    start = parsed.start
    state = State(
        rows=tuple(map(_birds, start.rows)),
        hands=tuple(map(_counts, start.hands)),
        collections=tuple(map(_counts, start.collections)),
        draw_pile=_birds(start.draw_pile),
        discard=_counts(start.discard),
        dealer=start.dealer,
        to_act=start.turn,
        refill_side=parsed.options.refill_side,
    )
    shuffles = enumerate(parsed.shuffles, 1)
    return state, {f"shuffle {n}": tuple(map(_INDEX.get, pile)) for n, pile in shuffles}


def write(start: State, outcomes: Outcomes) -> dict[str, Any]:
    return {
        "options": {"refill_side": start.refill_side},
        "start": {**position(start), "turn": start.to_act},
        "shuffles": [[IDS[bird] for bird in pile] for pile in outcomes.values()],
    }


def position(state: State) -> dict[str, Any]:
    def named(counts: Counts) -> dict[str, int]:
        return {IDS[bird]: count for bird, count in enumerate(counts) if count}

    return {
        "rows": [[IDS[bird] for bird in row] for row in state.rows],
        "hands": [named(hand) for hand in state.hands],
        "collections": [named(collection) for collection in state.collections],
        "draw_pile": [IDS[bird] for bird in state.draw_pile],
        "discard": named(state.discard),
        "dealer": state.dealer,
    }
