"""Why a CuBirds move is good, from facts that the player can check."""

from collections.abc import Sequence

from games.cubirds.events import Event
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.rules import enclosed, winning_way, with_count
from games.cubirds.species import (
    BIRDS,
    SPECIES,
    Counts,
    birds_in_words,
    cards_in_words,
    flock_keeps,
    tally,
)
from games.cubirds.view import View
from games.words import counted


def explain(view: View, events: Sequence[Event], move: str) -> str:
    if move in LAYS:
        return _lay(view, move)
    if move in FLOCKS:
        return _flock(view, FLOCKS[move])
    if move == DRAW:
        cards = counted(min(2, view.draw_size + view.discard_size), "card")
        return f"adds {cards} to your hand" + (
            "" if any(view.hand) else " and keeps the round going"
        )
    if move == NO_DRAW:
        return _way_out(view, view.hand) or f"keeps your hand to {_kinds(view.hand)}"
    return _waiting(view)


def _lay(view: View, move: str) -> str:
    bird, row, side = LAYS[move]
    taken = enclosed(view.rows[row], bird, side)
    hand = tally(taken, with_count(view.hand, bird, 0))
    ready = [each for each in BIRDS if flock_keeps(each, hand[each])]
    winning = [each for each in ready if _wins(view, each, hand[each])]
    if taken:
        action = f"takes {cards_in_words(taken)}"
    else:
        action = f"gives up {birds_in_words(bird, view.hand[bird])}"
    if winning:
        return f"{action}, and then your flock of {SPECIES[winning[0]].plural} wins the game"
    if way_out := _way_out(view, hand):
        return f"{action}, which {way_out}"
    for each in ready:
        kept = flock_keeps(each, hand[each])
        if kept > flock_keeps(each, view.hand[each]):
            flock = "big flock" if kept == 2 else "flock"
            return f"{action}, which completes a {flock} of {SPECIES[each].plural}"
    if short := [each for each in taken if flock_keeps(each, hand[each]) < 2]:
        nearest = min(short, key=lambda each: _short_by(each, hand[each]))
        return f"{action}, which leaves you {_shortfall(nearest, hand[nearest])}"
    if not taken and view.draw_size + view.discard_size:
        action += " and lets you draw"
    return f"{action}, keeping your flock of {SPECIES[ready[0]].plural}" if ready else action


def _flock(view: View, bird: int) -> str:
    assert view.seat is not None
    kept, had = flock_keeps(bird, view.hand[bird]), view.collections[view.seat][bird]
    action = f"collects {birds_in_words(bird, kept)}"
    if _wins(view, bird, view.hand[bird]):
        return f"{action}, which wins the game"
    if sum(view.hand) == view.hand[bird]:
        return f"{action} and {_ends_round(view)}"
    if had == 0:
        species = sum(map(bool, view.collections[view.seat])) + 1
        return f"{action}, which gives you {species} of the 7 species you need"
    return f"{action}, which makes {had + kept} in your collection"


def _waiting(view: View) -> str:
    ready = [bird for bird in BIRDS if flock_keeps(bird, view.hand[bird])]
    for bird in ready:
        if flock_keeps(bird, view.hand[bird]) == 1:
            return f"keeps your {SPECIES[bird].plural}: you are {_shortfall(bird, view.hand[bird])}"
    return f"keeps your {birds_in_words(ready[0], view.hand[ready[0]])} for a later turn"


def _way_out(view: View, hand: Counts) -> str | None:
    held = [bird for bird in BIRDS if hand[bird]]
    if not held:
        return _ends_round(view) if view.phase == "draw" else "lets you end the round"
    if len(held) == 1 and flock_keeps(held[0], hand[held[0]]):
        return f"lets you flock your {SPECIES[held[0]].plural} and end the round"
    return None


def _ends_round(view: View) -> str:
    cards = counted(sum(view.hand_sizes) - sum(view.hand), "card")
    rivals = "your rival discards" if len(view.hand_sizes) == 2 else "your rivals discard"
    return f"ends the round, so {rivals} {cards}"


def _wins(view: View, bird: int, held: int) -> bool:
    assert view.seat is not None
    collection = view.collections[view.seat]
    return bool(
        winning_way(with_count(collection, bird, collection[bird] + flock_keeps(bird, held)))
    )


def _short_by(bird: int, held: int) -> int:
    species = SPECIES[bird]
    return (species.big_flock if flock_keeps(bird, held) else species.small_flock) - held


def _shortfall(bird: int, held: int) -> str:
    flock = "big flock" if flock_keeps(bird, held) else "flock"
    return f"{birds_in_words(bird, _short_by(bird, held))} short of a {flock}"


def _kinds(hand: Counts) -> str:
    return f"{sum(map(bool, hand))} species, so that you can empty it sooner"
