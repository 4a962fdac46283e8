"""Facts about what an alternative Astrobirdz move would cost. `other` is the card it plays."""

from games.astrobirdz.cards import Card
from games.astrobirdz.names import card_in_words, colour_in_words
from games.astrobirdz.narration import points_in_words
from games.facts import fact
from games.words import tr, tr_plural


@fact
def loses(other: Card, points: int) -> str:
    """The trick would be worth `points` with the other card in it."""
    values = {"card": card_in_words(other), "points": points_in_words(points)}
    return tr("Playing {card} would hand a rival at least {points}.", **values)


@fact
def risks_bonus(other: Card, points: int, surely: bool) -> str:
    values = {"card": card_in_words(other), "points": points_in_words(points)}
    if surely:
        return tr("Playing {card} would give away its bonus of {points}.", **values)
    return tr("Playing {card} would risk its bonus of {points}.", **values)


@fact
def wins_less(other: Card, points: int) -> str:
    values = {"card": card_in_words(other), "points": points_in_words(points)}
    return tr("Winning with {card} would miss this card's bonus of {points}.", **values)


@fact
def may_be_trumped(other: Card) -> str:
    values = {"card": card_in_words(other), "colour": colour_in_words(other.colour)}
    return tr("A rival could not follow {colour}, and might trump {card}.", **values)


@fact
def more_beat(other: Card, cards: int) -> str:
    return tr_plural(
        "Playing {card} could lose to {count} card still out.",
        "Playing {card} could lose to any of {count} cards still out.",
        cards,
        card=card_in_words(other),
    )


@fact
def spends_trump(other: Card) -> str:
    card = card_in_words(other)
    return tr("You keep a trump, {card}, to win a later trick with.", card=card)


@fact
def spends_stronger(other: Card, higher: int) -> str:
    """`higher` counts the higher cards of its colour that a rival could hold."""
    card = card_in_words(other)
    if not higher:
        return tr("You keep {card} for later, with nothing higher out in its colour.", card=card)
    return tr_plural(
        "You keep {card} for later, with {count} higher card out in its colour.",
        "You keep {card} for later, with {count} higher cards out in its colour.",
        higher,
        card=card,
    )


@fact
def spends_loser(other: Card) -> str:
    """Under a parity rule, a low card is a way to lose a trick on purpose."""
    card = card_in_words(other)
    return tr("You keep the lower {card}, in case your count needs a lost trick.", card=card)


@fact
def spends_spare(other: Card, guards: Card) -> str:
    """The other card is worth keeping to follow its colour, so that a better card is spared."""
    values = {"card": card_in_words(other), "better": card_in_words(guards)}
    return tr("You keep {card} to follow with, so that {better} is not forced out.", **values)


@fact
def as_good(other: Card) -> str:
    card = card_in_words(other)
    return tr("Playing {card} is much the same: no card out lies between them.", card=card)


@fact
def gives_up_lead(weakest: Card) -> str:
    """Exchanging even the weakest card would give up the lead."""
    card = card_in_words(weakest)
    return tr("Exchanging even {card} would give up the lead, and show that card.", card=card)


@fact
def gives_away(other: Card) -> str:
    return tr("You keep {card}, which is stronger.", card=card_in_words(other))
