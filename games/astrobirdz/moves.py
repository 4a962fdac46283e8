"""The notation of moves."""

from collections.abc import Iterable

from games.astrobirdz.cards import Card, parse_card
from games.errors import MalformedMoveError

GO_FIRST = "go-first"


def play_move(card: Card) -> str:
    return f"play {card}"


def exchange_move(cards: Iterable[Card]) -> str:
    return "exchange " + ", ".join(map(str, sorted(cards)))


def cards_in(move: str) -> tuple[Card, ...]:
    """The cards that a play or an exchange names."""
    return tuple(map(parse_card, move.partition(" ")[2].split(",")))


def parse(text: str) -> str:
    move = " ".join(text.lower().split())
    verb = move.partition(" ")[0]
    if move == GO_FIRST:
        return GO_FIRST
    if verb == "play" and "," not in move:
        return play_move(*cards_in(move))
    if verb == "exchange" and move.count(",") < 2:
        return exchange_move(cards_in(move))
    raise MalformedMoveError(
        "A move is go-first, play with one card, or exchange with one or two cards."
    )
