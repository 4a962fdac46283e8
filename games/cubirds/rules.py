"""The rules of CuBirds, and the reasons for which they refuse a move."""

import random
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import add, ge
from typing import Any, TypeVar

from games.chance import Chance
from games.cubirds.events import Discarded, Drew, Event, NewRound, Turn, WentOut
from games.cubirds.moves import (
    ALL_MOVES,
    DRAW,
    FLOCK_OF,
    FLOCKS,
    LAYS,
    LAYS_OF,
    NO_DRAW,
    NO_FLOCK,
    ROWS,
    Lay,
    Side,
)
from games.cubirds.names import cards_in_words, species_plural
from games.cubirds.species import FULL_DECK, NOTHING, SPECIES, Counts, flock_keeps, spread, tally
from games.cubirds.state import HAND_SIZE, TURN_LIMIT, Ending, Piles, Row, State, take
from games.errors import GameError, IllegalMoveError, MalformedMoveError
from games.words import tr

T = TypeVar("T")
Step = tuple[State, tuple[Event, ...]]
_SMALL_FLOCKS = tuple(species.small_flock for species in SPECIES)


def start(experience: Sequence[float], options: Mapping[str, Any], rng: random.Random) -> State:
    players, refill_side = len(experience), options.get("refill_side", "right")
    deck = spread(FULL_DECK)
    rng.shuffle(deck)
    rows: list[Row] = []
    repeats: list[int] = []
    for _ in range(ROWS):
        row: list[int] = []
        while len(row) < 3:
            bird = deck.pop()
            (repeats if bird in row else row).append(bird)
        rows.append(tuple(row))
    deck += repeats
    rng.shuffle(deck)
    hands = tuple(tally(deck.pop() for _ in range(HAND_SIZE)) for _ in range(players))
    collections = tuple(tally([deck.pop()]) for _ in range(players))
    dealer = rng.randrange(players)
    return State(tuple(rows), hands, collections, tuple(deck), NOTHING, dealer, dealer, refill_side)


def legal_moves(state: State) -> tuple[str, ...]:
    if state.to_act is None:
        return ()
    if state.phase == "lay":
        return sum(compress(LAYS_OF, state.hands[state.to_act]), ())
    if state.phase == "draw":
        return (DRAW, NO_DRAW)
    enough = map(ge, state.hands[state.to_act], _SMALL_FLOCKS)
    return (*compress(FLOCK_OF, enough), NO_FLOCK)


def apply(state: State, move: str, chance: Chance) -> Step:
    seat, turn = state.to_act, state.so_far
    if seat is None:
        raise _refusal(state, move)
    if turn is None:
        lay = LAYS.get(move)
        if lay is not None and state.hands[seat][lay.bird]:
            return _lay(state, seat, lay, chance)
    elif state.phase == "draw":
        if move == DRAW:
            return _draw(state, turn, chance)
        if move == NO_DRAW:
            return _decline_draw(state, turn, chance)
    elif move == NO_FLOCK:
        return _end_turn(state, turn, chance)
    elif move in FLOCKS and flock_keeps(FLOCKS[move], state.hands[seat][FLOCKS[move]]):
        return _flock(state, turn, FLOCKS[move], chance)
    raise _refusal(state, move)


def enclosed(row: Row, bird: int, side: Side) -> Row:
    """Return the cards that laying `bird` on that side would take."""
    if bird not in row:
        return ()
    if side == "left":
        return row[: row.index(bird)]
    return row[len(row) - row[::-1].index(bird) :]


def can_flock(hand: Counts) -> bool:
    return any(map(ge, hand, _SMALL_FLOCKS))


def winning_way(collection: Counts) -> Ending | None:
    if len(collection) - collection.count(0) >= 7:
        return "species"
    return "sets" if sorted(collection)[-2] >= 3 else None


def flock_wins(collection: Counts, bird: int, cards: int) -> bool:
    """Return whether flocking that many cards of a species would complete the collection."""
    grown = with_item(collection, bird, collection[bird] + flock_keeps(bird, cards))
    return winning_way(grown) is not None


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def _lay(before: State, seat: int, lay: Lay, chance: Chance) -> Step:
    bird, index, side = lay
    hand, row = before.hands[seat], before.rows[index]
    taken = enclosed(row, bird, side)
    laid = (bird,) * hand[bird]
    row = laid + row[len(taken) :] if side == "left" else row[: len(row) - len(taken)] + laid
    piles: State | Piles = before
    refill: tuple[int, ...] = ()
    while taken and row.count(bird) == len(row):
        piles, card = take(piles, 1, chance)
        if not card:
            break
        refill += card
        row = row + card if before.refill_side == "right" else card + row
    turn = Turn(
        seat, bird, len(laid), index, side, taken, refill, piles.shuffles != before.shuffles
    )
    rows = with_item(before.rows, index, row)
    hand = with_item(hand, bird, 0)
    hands = with_item(before.hands, seat, tally(taken, hand) if taken else hand)
    if not taken and (piles.draw_pile or any(piles.discard)):
        return before.mid_turn("draw", turn, rows, hands, piles), ()
    return _offer_flock(before.mid_turn("flock", turn, rows, hands, piles), turn, chance)


def _draw(state: State, turn: Turn, chance: Chance) -> Step:
    piles, cards = take(state, 2, chance)
    reshuffled = piles.shuffles != state.shuffles
    turn = Turn(
        turn.seat, turn.bird, turn.laid, turn.row, turn.side, (), (), reshuffled, len(cards)
    )
    hands = with_item(state.hands, turn.seat, tally(cards, state.hands[turn.seat]))
    return _offer_flock(
        state.mid_turn("flock", turn, state.rows, hands, piles, cards), turn, chance
    )


def _decline_draw(state: State, turn: Turn, chance: Chance) -> Step:
    if not can_flock(state.hands[turn.seat]):
        return _end_turn(state, turn, chance)
    return state.mid_turn("flock", turn, state.rows, state.hands, state), ()


def _offer_flock(state: State, turn: Turn, chance: Chance) -> Step:
    if not can_flock(state.hands[turn.seat]):
        return _end_turn(state, turn, chance)
    return state, ()


def _flock(state: State, turn: Turn, bird: int, chance: Chance) -> Step:
    hand, collection = state.hands[turn.seat], state.collections[turn.seat]
    size = hand[bird]
    kept = flock_keeps(bird, size)
    collection = with_item(collection, bird, collection[bird] + kept)
    state = state._replace(
        hands=with_item(state.hands, turn.seat, with_item(hand, bird, 0)),
        collections=with_item(state.collections, turn.seat, collection),
        discard=with_item(state.discard, bird, state.discard[bird] + size - kept),
    )
    return _end_turn(state, turn._replace(flock=bird, flock_size=size), chance)


def _end_turn(state: State, turn: Turn, chance: Chance) -> Step:
    seat = turn.seat
    events: tuple[Event, ...] = (turn, Drew(seat, state.drawn)) if state.drawn else (turn,)
    state = state.after_turn(turn)
    if turn.flock is not None and (way := winning_way(state.collections[seat])):
        return state._replace(to_act=None, winners=(seat,), ending=way), events
    if state.turns == TURN_LIMIT:
        return _largest_collection_wins(state, "turn-limit"), events
    if any(state.hands[seat]):
        return state, events
    state, dealing = _new_round(state, seat, chance)
    return state, (*events, WentOut(seat), *dealing)


def _new_round(state: State, dealer: int, chance: Chance) -> Step:
    players, discard = len(state.hands), state.discard
    events = [Discarded(seat, hand) for seat, hand in enumerate(state.hands) if any(hand)]
    for event in events:
        discard = tuple(map(add, discard, event.hand))
    state = state._replace(hands=(NOTHING,) * players, discard=discard, dealer=dealer)
    if len(state.draw_pile) + sum(discard) < HAND_SIZE * players:
        return _largest_collection_wins(state, "no-cards"), tuple(events)
    piles, cards = take(state, HAND_SIZE * players, chance)
    firsts = ((seat - dealer) % players * HAND_SIZE for seat in range(players))
    hands = tuple(tally(cards[first : first + HAND_SIZE]) for first in firsts)
    dealt = NewRound(dealer, piles.shuffles != state.shuffles)
    return state._replace(hands=hands, to_act=dealer, **piles._asdict()), (*events, dealt)


def _largest_collection_wins(state: State, ending: Ending) -> State:
    sizes = [sum(collection) for collection in state.collections]
    winners = tuple(seat for seat, size in enumerate(sizes) if size == max(sizes))
    return state._replace(to_act=None, winners=winners, ending=ending)


def undoable_moves(state: State) -> int:
    turn = state.so_far
    if turn is None or turn.refill or turn.drew:
        return 0
    declined_draw = (
        state.phase == "flock" and not turn.taken and bool(state.draw_pile or any(state.discard))
    )
    return 1 + declined_draw


def _refusal(state: State, move: str) -> GameError:
    if move not in ALL_MOVES:
        return MalformedMoveError(tr("That is not a CuBirds move."))
    if state.to_act is None:
        return IllegalMoveError(tr("The game is over."))
    return IllegalMoveError(_cause(state, state.to_act, move))


def why_no_take_back(state: State) -> str:
    if state.to_act is None:
        return tr("The game is over.")
    if state.so_far is None:
        return tr("Only a lay can be taken back, within its turn, and you have not laid yet.")
    if state.so_far.refill:
        return tr("Your lay turned up new cards to refill the row, so it cannot be taken back.")
    return tr("You have seen the cards that you drew, so your lay cannot be taken back.")


def _cause(state: State, seat: int, move: str) -> str:
    hand = state.hands[seat]
    if state.phase == "lay":
        if move not in LAYS:
            return tr("A turn begins by laying birds. Lay one species first.")
        return tr(
            "You hold no {species}. Lay a species you hold: {cards}.",
            species=species_plural(LAYS[move].bird),
            cards=cards_in_words(spread(hand)),
        )
    if state.phase == "draw":
        if move in LAYS:
            return tr(
                "You have already laid this turn. First choose whether to draw two cards, or pass."
            )
        return tr("First choose whether to draw two cards, or pass.")
    if move in FLOCKS:
        bird = FLOCKS[move]
        return tr(
            "A flock of {species} needs {needed}, and you hold {held}. "
            "Flock another species, or pass.",
            species=species_plural(bird),
            needed=SPECIES[bird].small_flock,
            held=hand[bird],
        )
    if move in (DRAW, NO_DRAW):
        return tr("There is no draw on offer now. Choose a flock, or pass.")
    return tr("You have already laid. Choose a flock, or pass.")
