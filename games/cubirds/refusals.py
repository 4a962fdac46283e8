"""Why a move is not allowed, and what to do instead."""

from games.cubirds.moves import ALL_MOVES, DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.names import cards_in_words, species_plural
from games.cubirds.species import SPECIES, spread
from games.cubirds.state import State
from games.errors import GameError, IllegalMoveError, MalformedMoveError
from games.words import tr


def refusal(state: State, move: str) -> GameError:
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
