"""Why a move is not allowed, and what to do instead."""

from games.cubirds.moves import ALL_MOVES, DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.species import SPECIES, cards_in_words, spread
from games.cubirds.state import State
from games.errors import GameError, IllegalMoveError, MalformedMoveError
from games.words import tr


def refusal(state: State, move: str) -> GameError:
    if move not in ALL_MOVES:
        return MalformedMoveError("That is not a CuBirds move.")
    if state.to_act is None:
        return IllegalMoveError("The game is over.")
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
            return "A turn begins by laying birds. Lay one species first."
        missing = SPECIES[LAYS[move].bird].plural
        return f"You hold no {missing}. Lay a species you hold: {cards_in_words(spread(hand))}."
    if state.phase == "draw":
        done = "You have already laid this turn. " if move in LAYS else ""
        return f"{done}First choose whether to draw two cards, or pass."
    if move in FLOCKS:
        species = SPECIES[FLOCKS[move]]
        return (
            f"A flock of {species.plural} needs {species.small_flock}, and you hold "
            f"{hand[FLOCKS[move]]}. Flock another species, or pass."
        )
    done = "There is no draw on offer now" if move in (DRAW, NO_DRAW) else "You have already laid"
    return f"{done}. Choose a flock, or pass."
