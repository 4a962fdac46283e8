"""Colours and cards in the reader's language. A custom deck's other colours stay as they are."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal, NamedTuple

from games.astrobirdz.cards import Card, parse_card
from games.words import ENGLISH, current_language, folded, in_language, listed, tidied, tr, tr_in


class _Phrases(NamedTuple):
    name: Callable[[], str]
    card: Callable[[int], str]
    any_card: Callable[[], str]
    typed: Callable[[], str]  # A player may type any of these comma-separated plurals and genders.


_PHRASES = {
    "blue": _Phrases(
        name=lambda: tr("blue"),
        card=lambda n: tr("blue {number}", number=n),
        any_card=lambda: tr("blue card"),
        typed=lambda: tr_in("other forms that a player may type", "blues"),
    ),
    "green": _Phrases(
        name=lambda: tr("green"),
        card=lambda n: tr("green {number}", number=n),
        any_card=lambda: tr("green card"),
        typed=lambda: tr_in("other forms that a player may type", "greens"),
    ),
    "pink": _Phrases(
        name=lambda: tr("pink"),
        card=lambda n: tr("pink {number}", number=n),
        any_card=lambda: tr("pink card"),
        typed=lambda: tr_in("other forms that a player may type", "pinks"),
    ),
    "yellow": _Phrases(
        name=lambda: tr("yellow"),
        card=lambda n: tr("yellow {number}", number=n),
        any_card=lambda: tr("yellow card"),
        typed=lambda: tr_in("other forms that a player may type", "yellows"),
    ),
    "red": _Phrases(
        name=lambda: tr("red"),
        card=lambda n: tr("red {number}", number=n),
        any_card=lambda: tr("red card"),
        typed=lambda: tr_in("other forms that a player may type", "reds"),
    ),
    "white": _Phrases(
        name=lambda: tr("white"),
        card=lambda n: tr("white {number}", number=n),
        any_card=lambda: tr("white card"),
        typed=lambda: tr_in("other forms that a player may type", "whites"),
    ),
    "orange": _Phrases(
        name=lambda: tr("orange"),
        card=lambda n: tr("orange {number}", number=n),
        any_card=lambda: tr("orange card"),
        typed=lambda: tr_in("other forms that a player may type", "oranges"),
    ),
    "purple": _Phrases(
        name=lambda: tr("purple"),
        card=lambda n: tr("purple {number}", number=n),
        any_card=lambda: tr("purple card"),
        typed=lambda: tr_in("other forms that a player may type", "purples"),
    ),
}


def colour_in_words(colour: str) -> str:
    """Return the colour as a noun, such as `blue`."""
    return _PHRASES[colour].name() if colour in _PHRASES else colour


def card_in_words(card: Card) -> str:
    """Return the card's name, such as `blue 7`."""
    return _PHRASES[card.colour].card(card.number) if card.colour in _PHRASES else str(card)


def cards_in_words(cards: Iterable[Card], joiner: Literal["and", "or"] = "and") -> str:
    return listed(map(card_in_words, cards), joiner)


def card_of_colour(colour: str) -> str:
    """Return a phrase such as `blue card`, as in "for each blue card"."""
    return _PHRASES[colour].any_card() if colour in _PHRASES else tr("{colour} card", colour=colour)


def typed_card(text: str) -> Card:
    """Read a card typed in English or the reader's language, or raise MalformedMoveError."""
    key, numbers = folded(text), re.findall(r"-?[0-9]+", tidied(text))
    colour = _spellings(ENGLISH).get(key) or _spellings(current_language()).get(key)
    return parse_card(f"{colour} {numbers[0]}" if colour and len(numbers) == 1 else tidied(text))


@cache
def _spellings(language: str) -> dict[str, str]:
    with in_language(language):
        return {
            folded(spelling): colour
            for colour, phrases in _PHRASES.items()
            for spelling in (phrases.name(), phrases.card(1), *phrases.typed().split(","))
        }
