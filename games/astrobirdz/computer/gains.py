"""Facts about what an Astrobirdz move gains, each of which the player can check, and their words.

A card is "out" if a rival could hold it, for all that this seat knows.
"""

from games.astrobirdz.cards import Card
from games.astrobirdz.names import card_in_words, card_of_colour, colour_in_words
from games.astrobirdz.narration import points_in_words
from games.facts import fact
from games.words import tr, tr_plural


@fact
def only_card(must_follow: str | None) -> str:
    if must_follow:
        colour = colour_in_words(must_follow)
        return tr("You must follow {colour}, and have no other choice.", colour=colour)
    return tr("It is the only card that you can play.")


@fact
def takes_trick(points: int, last_to_play: bool) -> str:
    worth = points_in_words(points)
    if last_to_play:
        return tr("It wins the trick, for {points}.", points=worth)
    return tr("No card still out can beat it, so it wins at least {points}.", points=worth)


@fact
def only_trumps_beat(colour: str) -> str:
    card = card_of_colour(colour)
    return tr("No {coloured_card} still out beats it, so only a trump can.", coloured_card=card)


@fact
def few_beat(cards: int, out: int) -> str:
    return tr_plural(
        "Of {out} cards still out, {count} can beat it.",
        "Of {out} cards still out, {count} can beat it.",
        cards,
        out=out,
    )


@fact
def cannot_win(best: Card) -> str:
    return tr("No card that you may play beats {card}.", card=card_in_words(best))


@fact
def weakest() -> str:
    return tr("It is your weakest card, and has no bonus to lose.")


@fact
def gives_trick() -> str:
    return tr("It gives up this trick, so that a rival must lead the next.")


@fact
def keeps_parity(tricks: int, points: int) -> str:
    """The player's count of tricks earns the parity bonus, and this card is likely to keep it."""
    return tr_plural(
        "Losing this trick keeps you on {count} trick, a count that pays {points} at the end.",
        "Losing this trick keeps you on {count} tricks, a count that pays {points} at the end.",
        tricks,
        points=points_in_words(points),
    )


@fact
def reaches_parity(tricks: int, points: int) -> str:
    return tr_plural(
        "Winning puts you on {count} trick, a count that pays {points} at the end.",
        "Winning puts you on {count} tricks, a count that pays {points} at the end.",
        tricks,
        points=points_in_words(points),
    )


@fact
def voids(colour: str) -> str:
    """The move gets rid of a side colour, and keeps a trump."""
    name = colour_in_words(colour)
    return tr("It rids you of {colour}, so that you could trump that colour.", colour=name)


@fact
def forces_trumps(protects: Card) -> str:
    card = card_in_words(protects)
    return tr("Leading trumps forces out cards that could trump your {card}.", card=card)


@fact
def plays_last(players: int) -> str:
    """After an exchange the next player leads, so this player plays last to the first trick."""
    if players == 2:
        return tr("Your rival must then lead, so you see their card before you choose.")
    return tr("The next player must then lead, so you play last to the first trick.")


@fact
def outranked(card: Card, cards: int, unseen: int) -> str:
    """`cards` of the unseen cards beat this one, by being a trump or else by being higher."""
    return tr_plural(
        "Of {unseen} unseen cards, {count} is stronger than {card}.",
        "Of {unseen} unseen cards, {count} are stronger than {card}.",
        cards,
        unseen=unseen,
        card=card_in_words(card),
    )


@fact
def passes_bonus(card: Card, points: int) -> str:
    values = {"card": card_in_words(card), "points": points_in_words(points)}
    return tr("If you capture {card} from your rival, it pays you {points}.", **values)


@fact
def strong_lead(card: Card, beaten_by: int) -> str:
    name = card_in_words(card)
    if not beaten_by:
        return tr("You can lead {card}, which no card can beat.", card=name)
    return tr_plural(
        "You can lead {card}, which {count} unseen card can beat.",
        "You can lead {card}, which {count} unseen cards can beat.",
        beaten_by,
        card=name,
    )
