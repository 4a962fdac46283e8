"""Facts about what an alternative Astrobirdz move would cost. `other` is the card it plays."""

from typing import NamedTuple

from games.astrobirdz.cards import Card
from games.astrobirdz.names import card_in_words, colour_in_words
from games.astrobirdz.narration import points_in_words
from games.words import tr, tr_plural


class Loses(NamedTuple):
    other: Card
    points: int  # The trick would be worth this many points with the other card in it.

    def words(self) -> str:
        values = {"card": card_in_words(self.other), "points": points_in_words(self.points)}
        return tr("Playing {card} would hand a rival at least {points}.", **values)


class RisksBonus(NamedTuple):
    other: Card
    points: int
    surely: bool

    def words(self) -> str:
        values = {"card": card_in_words(self.other), "points": points_in_words(self.points)}
        if self.surely:
            return tr("Playing {card} would give away its bonus of {points}.", **values)
        return tr("Playing {card} would risk its bonus of {points}.", **values)


class WinsLess(NamedTuple):
    other: Card
    points: int

    def words(self) -> str:
        values = {"card": card_in_words(self.other), "points": points_in_words(self.points)}
        return tr("Winning with {card} would miss this card's bonus of {points}.", **values)


class MayBeTrumped(NamedTuple):
    other: Card

    def words(self) -> str:
        values = {"card": card_in_words(self.other), "colour": colour_in_words(self.other.colour)}
        return tr("A rival could not follow {colour}, and might trump {card}.", **values)


class MoreBeat(NamedTuple):
    other: Card
    cards: int

    def words(self) -> str:
        return tr_plural(
            "Playing {card} could lose to {count} card still out.",
            "Playing {card} could lose to any of {count} cards still out.",
            self.cards,
            card=card_in_words(self.other),
        )


class SpendsTrump(NamedTuple):
    other: Card

    def words(self) -> str:
        card = card_in_words(self.other)
        return tr("You keep a trump, {card}, to win a later trick with.", card=card)


class SpendsStronger(NamedTuple):
    other: Card
    higher: int  # A rival could hold this many higher cards of its colour.

    def words(self) -> str:
        card = card_in_words(self.other)
        if not self.higher:
            return tr(
                "You keep {card} for later, with nothing higher out in its colour.", card=card
            )
        return tr_plural(
            "You keep {card} for later, with {count} higher card out in its colour.",
            "You keep {card} for later, with {count} higher cards out in its colour.",
            self.higher,
            card=card,
        )


class SpendsLoser(NamedTuple):
    """Under a parity rule, a low card is a way to lose a trick on purpose."""

    other: Card

    def words(self) -> str:
        card = card_in_words(self.other)
        return tr("You keep the lower {card}, in case your count needs a lost trick.", card=card)


class SpendsSpare(NamedTuple):
    """The other card is worth keeping to follow its colour, so that a better card is spared."""

    other: Card
    guards: Card

    def words(self) -> str:
        values = {"card": card_in_words(self.other), "better": card_in_words(self.guards)}
        return tr("You keep {card} to follow with, so that {better} is not forced out.", **values)


class AsGood(NamedTuple):
    other: Card

    def words(self) -> str:
        card = card_in_words(self.other)
        return tr("Playing {card} is much the same: no card out lies between them.", card=card)


class GivesUpLead(NamedTuple):
    """Exchanging even the weakest card would give up the lead."""

    weakest: Card

    def words(self) -> str:
        card = card_in_words(self.weakest)
        return tr("Exchanging even {card} would give up the lead, and show that card.", card=card)


class GivesAway(NamedTuple):
    other: Card

    def words(self) -> str:
        return tr("You keep {card}, which is stronger.", card=card_in_words(self.other))
