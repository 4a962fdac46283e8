"""CuBirds in plain sentences."""

from collections.abc import Iterator, Sequence

from games.cubirds.events import Discarded, Drew, Event, NewRound, Turn, WentOut
from games.cubirds.moves import Side
from games.cubirds.names import birds_in_words, cards_in_words, species_plural, species_word
from games.cubirds.species import flock_keeps, spread
from games.cubirds.state import TURN_LIMIT, State
from games.words import listed, tr, tr_plural


def introduce(state: State) -> str:
    return " ".join(
        tr("Row {row}: {birds}.", row=number, birds=", ".join(map(species_word, row)))
        for number, row in enumerate(state.rows, 1)
    )


def place_in_words(row: int, side: Side) -> str:
    """Return a phrase such as `on the left of row 1`, which is row 0 in the code."""
    if side == "left":
        return tr("on the left of row {row}", row=row + 1)
    return tr("on the right of row {row}", row=row + 1)


def narrate(event: Event, names: Sequence[str]) -> str:
    match event:
        case Turn():
            return " ".join(_turn(event, names[event.seat]))
        case Drew():
            cards = cards_in_words(event.cards)
            return tr("{name} drew {cards}.", name=names[event.seat], cards=cards)
        case WentOut():
            return tr("{name} ran out of cards, which ended the round.", name=names[event.seat])
        case Discarded():
            cards = cards_in_words(spread(event.hand))
            return tr("{name} discarded {cards}.", name=names[event.seat], cards=cards)
        case NewRound():
            if event.reshuffled:
                return tr("The discards were shuffled, and everyone got a new hand.")
            return tr("Then everyone got a new hand.")


def _turn(turn: Turn, name: str) -> Iterator[str]:
    if turn.flock is not None and not (turn.refill or turn.reshuffled):
        yield _lay_and_flock(turn, name, turn.flock)
        return
    yield _lay(turn, name)
    if turn.reshuffled:
        yield tr("The deck ran out, so the discards were shuffled.")
    if turn.refill:
        cards = cards_in_words(turn.refill)
        yield tr("Row {row} was refilled with {cards}.", row=turn.row + 1, cards=cards)
    if turn.flock is not None:
        yield _flock(turn, name, turn.flock)


def _lay_values(turn: Turn, name: str) -> dict[str, object]:
    return {
        "name": name,
        "laid": birds_in_words(turn.bird, turn.laid),
        "place": place_in_words(turn.row, turn.side),
        "taken": cards_in_words(turn.taken),
    }


def _flock_values(turn: Turn, bird: int) -> dict[str, object]:
    size = turn.flock_size
    return {"flock": birds_in_words(bird, size), "kept": flock_keeps(bird, size)}


def _lay(turn: Turn, name: str) -> str:
    values = _lay_values(turn, name)
    if turn.taken:
        return tr("{name} laid {laid} {place} and took {taken}.", **values)
    if turn.drew:
        return tr_plural(
            "{name} laid {laid} {place} and drew {count} card.",
            "{name} laid {laid} {place} and drew {count} cards.",
            turn.drew,
            **values,
        )
    return tr("{name} laid {laid} {place}.", **values)


def _flock(turn: Turn, name: str, bird: int) -> str:
    return tr("{name} flocked {flock} to collect {kept}.", name=name, **_flock_values(turn, bird))


def _lay_and_flock(turn: Turn, name: str, bird: int) -> str:
    values = _lay_values(turn, name) | _flock_values(turn, bird)
    if turn.taken:
        return tr(
            "{name} laid {laid} {place}, took {taken} and flocked {flock} to collect {kept}.",
            **values,
        )
    if turn.drew:
        return tr_plural(
            "{name} laid {laid} {place}, drew {count} card and flocked {flock} to collect {kept}.",
            "{name} laid {laid} {place}, drew {count} cards and flocked {flock} to collect {kept}.",
            turn.drew,
            **values,
        )
    return tr("{name} laid {laid} {place} and flocked {flock} to collect {kept}.", **values)


def headline(events: Sequence[Event], names: Sequence[str]) -> str:
    turn, *others = events
    assert isinstance(turn, Turn)
    name = names[turn.seat]
    if any(isinstance(event, WentOut) for event in others):
        if turn.flock is None:
            return tr("{name} ended the round.", name=name)
        flock = birds_in_words(turn.flock, turn.flock_size)
        return tr("{name} flocked {flock} and ended the round.", name=name, flock=flock)
    if turn.flock is not None:
        return _flock(turn, name, turn.flock)
    if len(set(turn.taken)) > 2:
        return tr_plural(
            "{name} took {count} bird.", "{name} took {count} birds.", len(turn.taken), name=name
        )
    if turn.taken:
        return tr("{name} took {taken}.", name=name, taken=cards_in_words(turn.taken))
    return tr("{name} laid {laid}.", name=name, laid=birds_in_words(turn.bird, turn.laid))


def verdict(state: State, names: Sequence[str]) -> str:
    who = listed(names[seat] for seat in state.winners)
    collection = state.collections[state.winners[0]]
    if state.ending == "species":
        return tr("{name} won by collecting seven species.", name=who)
    if state.ending == "sets":
        sets = listed(species_plural(bird) for bird, count in enumerate(collection) if count >= 3)
        return tr(
            "{name} won by collecting three birds each of two species: {species}.",
            name=who,
            species=sets,
        )
    birds = tr_plural("{count} bird", "{count} birds", sum(collection))
    values = {"name": who, "names": who, "birds": birds, "turn": TURN_LIMIT}
    match state.ending, len(state.winners):
        case "no-cards", 1:
            return tr(
                "Too few cards were left for a new round, "
                "so {name} won with the largest collection: {birds}.",
                **values,
            )
        case "no-cards", _:
            return tr(
                "Too few cards were left for a new round, "
                "so {names} shared the win with the largest collection: {birds}.",
                **values,
            )
        case _, 1:
            return tr(
                "The game reached turn {turn}, so {name} won with the largest collection: {birds}.",
                **values,
            )
    return tr(
        "The game reached turn {turn}, "
        "so {names} shared the win with the largest collection: {birds}.",
        **values,
    )
