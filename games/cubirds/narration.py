"""CuBirds in plain sentences."""

from collections.abc import Sequence

from games.cubirds.events import Discarded, Drew, Event, NewRound, Turn
from games.cubirds.species import IDS, SPECIES, birds_in_words, cards_in_words, flock_keeps, spread
from games.cubirds.state import TURN_LIMIT, State
from games.words import counted, listed


def introduce(state: State) -> str:
    rows = enumerate(state.rows, 1)
    return " ".join(f"Row {n}: {', '.join(IDS[bird] for bird in row)}." for n, row in rows)


def narrate(event: Event, names: Sequence[str]) -> str:
    match event:
        case Turn():
            return _turn(event, names[event.seat])
        case Drew():
            return f"{names[event.seat]} drew {cards_in_words(event.cards)}."
        case Discarded():
            return f"{names[event.seat]} discarded {cards_in_words(spread(event.hand))}."
        case NewRound():
            return f"{names[event.dealer]} ran out of cards, so everyone got a new hand."


def _turn(turn: Turn, name: str) -> str:
    laid = birds_in_words(turn.bird, turn.laid)
    deeds = [f"laid {laid} on the {turn.side} of row {turn.row + 1}"]
    if turn.taken:
        deeds.append(f"took {cards_in_words(turn.taken)}")
    if turn.drew:
        deeds.append(f"drew {counted(turn.drew, 'card')}")
    if turn.flock is not None:
        kept = flock_keeps(turn.flock, turn.flock_size)
        deeds.append(f"flocked {birds_in_words(turn.flock, turn.flock_size)} to collect {kept}")
    return f"{name} {listed(deeds)}."


def verdict(state: State, names: Sequence[str]) -> str:
    who = listed(names[seat] for seat in state.winners)
    collection = state.collections[state.winners[0]]
    if state.ending == "species":
        return f"{who} won by collecting seven species."
    if state.ending == "sets":
        sets = listed(SPECIES[bird].plural for bird, count in enumerate(collection) if count >= 3)
        return f"{who} won by collecting three birds each of two species: {sets}."
    cause = (
        "Too few cards were left for a new round"
        if state.ending == "no-cards"
        else f"The game reached turn {TURN_LIMIT}"
    )
    won = "won" if len(state.winners) == 1 else "shared the win"
    size = counted(sum(collection), "bird")
    return f"{cause}, so {who} {won} with the largest collection: {size}."
