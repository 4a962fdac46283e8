"""A turn in as few words as possible, for a hand that has no room for more."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from games.base import Event
from games.words import tr


class Weight(IntEnum):
    """Where there is too little room for every turn, the heaviest are kept."""

    ORDINARY = 0
    SCORING = 1
    OWN_CARDS = 2  # The reader's hand has changed in a way that they did not choose.


class Gist(NamedTuple):
    weight: Weight
    text: str


def plain_gist(events: Sequence[Event], headline: str, names: Sequence[str]) -> Gist:
    return Gist(Weight.ORDINARY, headline)


def new_hand(headline: str) -> Gist:
    return Gist(Weight.OWN_CARDS, f"{headline} {tr('You have a new hand.')}")
