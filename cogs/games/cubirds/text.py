"""CuBirds as text, which is enough to play by."""

from functools import cache
from itertools import groupby

from cogs.game_ui.prompt import Icons
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_DRAW
from games.cubirds.species import IDS, SPECIES, birds_in_words, cards_in_words, flock_keeps
from games.cubirds.view import View
from games.words import counted

# Unicode has no toucan, magpie or warbler, so those get a reminder beside their name.
_UNICODE = ("🦩", "🦉", "🌴", "🦆", "🦜", "🪶", "🌾", "🐦")


def icon(bird: int, icons: Icons) -> str:
    return icons.get(f"cubirds_{IDS[bird]}", _UNICODE[bird])


def short_name(bird: int, count: int) -> str:
    return counted(count, IDS[bird])


@cache
def _briefly(bird: int, count: int) -> str:
    """`owl` or `2 owls`, never split over two lines."""
    return IDS[bird] if count == 1 else short_name(bird, count).replace(" ", "\u00a0")


def board_text(view: View, icons: Icons) -> str:
    def stack(bird: int, count: int) -> str:
        return f"{icon(bird, icons)}\u00a0{_briefly(bird, count)}"

    rows = (
        f"**Row {number}:** " + ", ".join(stack(bird, len(list(run))) for bird, run in groupby(row))
        for number, row in enumerate(view.rows, 1)
    )
    piles = f"Deck {view.draw_size} · discards {view.discard_size}"
    aim = [] if view.winners else ["To win: 7 species, or 3 birds each of 2 species"]
    return "\n".join([*rows, piles, *aim])


def seat_text(view: View, seat: int) -> str:
    collection = view.collections[seat]
    collected = ", ".join(_briefly(bird, n) for bird, n in enumerate(collection) if n)
    return f"{counted(view.hand_sizes[seat], 'card')} · collected {collected or 'nothing'}"


def hand_text(view: View, icons: Icons) -> str:
    def line(bird: int, count: int) -> str:
        species = SPECIES[bird]
        nearness = (
            f"flock at {species.small_flock}",
            f"**can flock**; big flock at {species.big_flock}",
            "**big flock ready**",
        )[flock_keeps(bird, count)]
        return f"{icon(bird, icons)} {birds_in_words(bird, count)} · {nearness}"

    return "\n".join(line(bird, n) for bird, n in enumerate(view.hand) if n) or "No cards."


def so_far_text(view: View) -> str:
    turn = view.so_far
    if turn is None:
        return ""
    laid = f"You laid {birds_in_words(turn.bird, turn.laid)}"
    if view.drawn:
        return f"{laid} and drew {cards_in_words(view.drawn)}."
    return f"{laid} and took {cards_in_words(turn.taken) if turn.taken else 'nothing'}."


def move_in_words(move: str) -> str:
    if move in LAYS:
        bird, row, side = LAYS[move]
        return f"lay your {SPECIES[bird].plural} on the {side} of row {row + 1}"
    if move in FLOCKS:
        return f"flock your {SPECIES[FLOCKS[move]].plural}"
    return {DRAW: "draw two cards", NO_DRAW: "pass on the draw"}.get(move, "pass on the flock")
