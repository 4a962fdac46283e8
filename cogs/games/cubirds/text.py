"""CuBirds as text, which is enough to play by."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from cogs.game_ui.gist import Gist, Weight, new_hand
from cogs.game_ui.icons import Icons
from games.cubirds.events import Drew, Event, NewRound, Turn
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.names import birds_in_words, cards_in_words, short_name, species_word, your_birds
from games.cubirds.species import BIRDS, IDS, SPECIES, flock_keeps
from games.cubirds.view import View
from games.words import cached_by_language, tr, tr_plural

# Unicode has no toucan, magpie or warbler, so those get a reminder beside their name.
_UNICODE = ("🦩", "🦉", "🌴", "🦆", "🦜", "🪶", "🌾", "🐦")


def icon(bird: int, icons: Icons) -> str:
    return icons.get(f"cubirds_{IDS[bird]}", _UNICODE[bird])


def _with_icon(bird: int, words: str, icons: Icons | None) -> str:
    return words if icons is None else f"{icon(bird, icons)}\u00a0{words}"


@cached_by_language(1000)
def _briefly(bird: int, count: int) -> str:
    """`owl` or `2 owls`, never split over two lines."""
    return (species_word(bird) if count == 1 else short_name(bird, count)).replace(" ", "\u00a0")


def board_text(view: View, names: Sequence[str], icons: Icons | None) -> str:
    def stack(bird: int, count: int) -> str:
        return _with_icon(bird, _briefly(bird, count), icons)

    rows = (
        tr(
            "**Row {number}:** {birds}",
            number=number,
            birds=", ".join(stack(bird, len(list(run))) for bird, run in groupby(row)),
        )
        for number, row in enumerate(view.rows, 1)
    )
    piles = tr("Deck {deck} · discards {discards}", deck=view.draw_size, discards=view.discard_size)
    aim = [] if view.winners else [tr("To win: 7 species, or 3 birds each of 2 species")]
    return "\n".join([*rows, piles, *aim])


def seat_text(view: View, seat: int) -> str:
    collection = view.collections[seat]
    collected = ", ".join(_briefly(bird, n) for bird, n in enumerate(collection) if n)
    cards = tr_plural("{count} card", "{count} cards", view.hand_sizes[seat])
    kept = tr("collected {birds}", birds=collected) if collected else tr("collected nothing")
    return f"{cards} · {kept}"


def hand_text(view: View, icons: Icons | None) -> str:
    held = (_with_icon(bird, _held(bird, n), icons) for bird, n in enumerate(view.hand) if n)
    if not any(view.hand):
        return tr("No cards.")
    others = _other_flocks(tuple(bird for bird in BIRDS if not view.hand[bird]))
    return "\n".join(filter(None, (*held, others)))


@cached_by_language(1000)
def _other_flocks(birds: tuple[int, ...]) -> str:
    return tr("Other flocks: {sizes}.", sizes=flock_sizes(birds)) if birds else ""


def flock_sizes(birds: Iterable[int]) -> str:
    """List the sizes of each species' small and big flocks."""
    return ", ".join(
        f"{species_word(bird)} {SPECIES[bird].small_flock}/{SPECIES[bird].big_flock}"
        for bird in birds
    )


@cached_by_language(1000)
def _held(bird: int, count: int) -> str:
    species = SPECIES[bird]
    nearness = (
        tr("flock at {size}", size=species.small_flock),
        tr("**can flock**; big flock at {size}", size=species.big_flock),
        tr("**big flock ready**"),
    )[flock_keeps(bird, count)]
    return f"{birds_in_words(bird, count)} · {nearness}"


def so_far_text(view: View) -> str:
    turn = view.so_far
    if turn is None:
        return ""
    laid = birds_in_words(turn.bird, turn.laid)
    if view.drawn:
        return tr("You laid {laid} and drew {birds}.", laid=laid, birds=cards_in_words(view.drawn))
    if turn.taken:
        took = tr("You laid {laid} and took {birds}.", laid=laid, birds=cards_in_words(turn.taken))
        if not turn.refill:
            return took
        cards = cards_in_words(turn.refill)
        return f"{took} " + tr(
            "Row {row} was refilled with {cards}.", row=turn.row + 1, cards=cards
        )
    return tr("You laid {laid} and took nothing.", laid=laid)


def gist(events: Sequence[Event], headline: str, names: Sequence[str]) -> Gist:
    turn = events[0]
    assert isinstance(turn, Turn)
    if any(isinstance(event, NewRound) for event in events):
        return new_hand(headline)
    if drawn := next((event.cards for event in events if isinstance(event, Drew)), ()):
        drew = tr("You drew {birds}.", birds=cards_in_words(drawn))
        return Gist(Weight.OWN_CARDS, drew if turn.flock is None else f"{drew} {headline}")
    return Gist(Weight.ORDINARY if turn.flock is None else Weight.SCORING, headline)


def move_in_words(move: str) -> str:
    if move in LAYS:
        bird, row, side = LAYS[move]
        if side == "left":
            return tr("Lay {birds} on the left of row {row}", birds=your_birds(bird), row=row + 1)
        return tr("Lay {birds} on the right of row {row}", birds=your_birds(bird), row=row + 1)
    if move in FLOCKS:
        return tr("Flock {birds}", birds=your_birds(FLOCKS[move]))
    if move == DRAW:
        return tr("Draw two cards")
    return tr("Pass on the draw") if move == NO_DRAW else tr("Pass on the flock")
