"""Facts about what an Astrobirdz move gains, each of which the player can check, and their words.

A card is "out" if a rival could hold it, for all that this seat knows.
"""

from typing import NamedTuple

from games.astrobirdz.cards import Card
from games.astrobirdz.names import card_in_words, card_of_colour, colour_in_words
from games.astrobirdz.narration import points_in_words
from games.words import tr, tr_plural


class OnlyCard(NamedTuple):
    must_follow: str | None

    def words(self) -> str:
        if self.must_follow:
            colour = colour_in_words(self.must_follow)
            return tr("You must follow {colour}, and have no other choice.", colour=colour)
        return tr("It is the only card that you can play.")


class TakesTrick(NamedTuple):
    points: int
    last_to_play: bool

    def words(self) -> str:
        points = points_in_words(self.points)
        if self.last_to_play:
            return tr("It wins the trick, for {points}.", points=points)
        return tr("No card still out can beat it, so it wins at least {points}.", points=points)


class OnlyTrumpsBeat(NamedTuple):
    colour: str

    def words(self) -> str:
        card = card_of_colour(self.colour)
        return tr("No {coloured_card} still out beats it, so only a trump can.", coloured_card=card)


class FewBeat(NamedTuple):
    cards: int
    out: int

    def words(self) -> str:
        return tr_plural(
            "Of {out} cards still out, {count} can beat it.",
            "Of {out} cards still out, {count} can beat it.",
            self.cards,
            out=self.out,
        )


class CannotWin(NamedTuple):
    best: Card

    def words(self) -> str:
        return tr("No card that you may play beats {card}.", card=card_in_words(self.best))


class Weakest(NamedTuple):
    def words(self) -> str:
        return tr("It is your weakest card, and has no bonus to lose.")


class GivesTrick(NamedTuple):
    def words(self) -> str:
        return tr("It gives up this trick, so that a rival must lead the next.")


class KeepsParity(NamedTuple):
    """The player's count of tricks earns the parity bonus, and this card is likely to keep it."""

    tricks: int
    points: int

    def words(self) -> str:
        return tr_plural(
            "Losing this trick keeps you on {count} trick, a count that pays {points} at the end.",
            "Losing this trick keeps you on {count} tricks, a count that pays {points} at the end.",
            self.tricks,
            points=points_in_words(self.points),
        )


class ReachesParity(NamedTuple):
    tricks: int
    points: int

    def words(self) -> str:
        return tr_plural(
            "Winning puts you on {count} trick, a count that pays {points} at the end.",
            "Winning puts you on {count} tricks, a count that pays {points} at the end.",
            self.tricks,
            points=points_in_words(self.points),
        )


class Voids(NamedTuple):
    """The move gets rid of a side colour, and keeps a trump."""

    colour: str

    def words(self) -> str:
        colour = colour_in_words(self.colour)
        return tr("It rids you of {colour}, so that you could trump that colour.", colour=colour)


class ForcesTrumps(NamedTuple):
    protects: Card

    def words(self) -> str:
        card = card_in_words(self.protects)
        return tr("Leading trumps forces out cards that could trump your {card}.", card=card)


class PlaysLast(NamedTuple):
    """After an exchange the next player leads, so this player plays last to the first trick."""

    players: int

    def words(self) -> str:
        if self.players == 2:
            return tr("Your rival must then lead, so you see their card before you choose.")
        return tr("The next player must then lead, so you play last to the first trick.")


class Outranked(NamedTuple):
    """`cards` of the unseen cards beat this one, by being a trump or else by being higher."""

    card: Card
    cards: int
    unseen: int

    def words(self) -> str:
        return tr_plural(
            "Of {unseen} unseen cards, {count} is stronger than {card}.",
            "Of {unseen} unseen cards, {count} are stronger than {card}.",
            self.cards,
            unseen=self.unseen,
            card=card_in_words(self.card),
        )


class PassesBonus(NamedTuple):
    card: Card
    points: int

    def words(self) -> str:
        values = {"card": card_in_words(self.card), "points": points_in_words(self.points)}
        return tr("If you capture {card} from your rival, it pays you {points}.", **values)


class StrongLead(NamedTuple):
    card: Card
    beaten_by: int

    def words(self) -> str:
        card = card_in_words(self.card)
        if not self.beaten_by:
            return tr("You can lead {card}, which no card can beat.", card=card)
        return tr_plural(
            "You can lead {card}, which {count} unseen card can beat.",
            "You can lead {card}, which {count} unseen cards can beat.",
            self.beaten_by,
            card=card,
        )
