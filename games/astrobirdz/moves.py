"""The notation of moves."""

from collections.abc import Callable, Iterable

from games.astrobirdz.cards import Card, parse_card
from games.astrobirdz.names import typed_card
from games.errors import MalformedMoveError
from games.words import tr

GO_FIRST = "go-first"


def play_move(card: Card) -> str:
    return f"play {card}"


def exchange_move(cards: Iterable[Card]) -> str:
    return "exchange " + ", ".join(map(str, sorted(cards)))


def cards_in(move: str) -> tuple[Card, ...]:
    """Return the cards that a play or an exchange names."""
    return tuple(map(parse_card, move.partition(" ")[2].split(",")))


def parse(text: str) -> str:
    return notation(text, typed_card)


def notation(text: str, read_card: Callable[[str], Card] = parse_card) -> str:
    """Return a move in its standard spelling. By default, colours are taken as written."""
    move = " ".join(text.lower().split())
    verb, _, cards = move.partition(" ")
    named = [card for card in cards.split(",") if any(map(str.isalnum, card))] or [""]
    if move == GO_FIRST:
        return GO_FIRST
    if verb == "play" and len(named) == 1:
        return play_move(read_card(named[0]))
    if verb == "exchange" and len(named) <= 2:
        return exchange_move(map(read_card, named))
    raise MalformedMoveError(
        tr("A move is go-first, play with one card, or exchange with one or two cards.")
    )
