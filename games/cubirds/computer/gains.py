"""Facts about what a CuBirds move gains, each of which the player can check, and their words."""

from typing import NamedTuple

from games.cubirds.names import birds_in_words, species_plural, your_birds
from games.cubirds.species import SPECIES, flock_keeps
from games.words import tr, tr_plural


class Wins(NamedTuple):
    bird: int
    at_once: bool

    def words(self) -> str:
        if self.at_once:
            return tr("That completes your collection, and wins the game.")
        return tr("You can then flock {yours} and win the game.", yours=your_birds(self.bird))


class EndsRound(NamedTuple):
    rivals_cards: int
    at_once: bool

    def words(self) -> str:
        if self.at_once:
            return tr_plural(
                "That ends the round, and throws away {count} card in rival hands.",
                "That ends the round, and throws away {count} cards in rival hands.",
                self.rivals_cards,
            )
        return tr_plural(
            "You can then end the round, throwing away {count} card in rival hands.",
            "You can then end the round, throwing away {count} cards in rival hands.",
            self.rivals_cards,
        )


class RivalHoldsFlock(NamedTuple):
    """This follows EndsRound: a rival would lose a flock that they are known to hold."""

    bird: int
    at_least: int

    def words(self) -> str:
        birds = birds_in_words(self.bird, self.at_least)
        return tr(
            "A rival has taken {birds} from the rows, and would lose that flock.", birds=birds
        )


class LastRound(NamedTuple):
    """Emptying the hand would end the game."""

    winning: bool

    def words(self) -> str:
        if self.winning:
            return tr("No new round can be dealt, and no collection would be larger than yours.")
        return tr("Emptying your hand would end the game, and a rival has a larger collection.")


class CanFlock(NamedTuple):
    bird: int
    held: int
    collected: int  # The collection would hold this many of that species afterwards.

    def words(self) -> str:
        birds = birds_in_words(self.bird, self.held)
        if self.collected == flock_keeps(self.bird, self.held):
            return tr("You can then flock {birds}, a species that you lack.", birds=birds)
        values = {"birds": birds, "total": self.collected}
        return tr("You can then flock {birds}, making {total} in your collection.", **values)


class NearsFlock(NamedTuple):
    bird: int
    held: int

    def words(self) -> str:
        birds, needed = birds_in_words(self.bird, self.held), SPECIES[self.bird].small_flock
        return tr("You then hold {birds}, and {needed} make a flock.", birds=birds, needed=needed)


class SpeciesLeft(NamedTuple):
    species: int

    def words(self) -> str:
        return tr_plural(
            "That leaves {count} species to shed before you can end the round.",
            "That leaves {count} species to shed before you can end the round.",
            self.species,
        )


class FurthestFromFlock(NamedTuple):
    """No species in the hand needs more cards than the one laid."""

    bird: int
    short_by: int

    def words(self) -> str:
        return tr_plural(
            "You can best spare {yours}, {count} short of a flock.",
            "You can best spare {yours}, {count} short of a flock.",
            self.short_by,
            yours=your_birds(self.bird),
        )


class MayDraw(NamedTuple):
    keeping: int  # This species is the nearest to a flock.
    held: int

    def words(self) -> str:
        birds = birds_in_words(self.keeping, self.held)
        return tr("Taking nothing lets you draw, while you keep {birds}.", birds=birds)


class Outs(NamedTuple):
    """Any one of `cards` unseen cards would complete a flock, or make a small flock big."""

    cards: int
    unseen: int

    def words(self) -> str:
        return tr_plural(
            "Of {unseen} unseen cards, {count} would complete a flock or make one big.",
            "Of {unseen} unseen cards, {count} would complete a flock or make one big.",
            self.cards,
            unseen=self.unseen,
        )


class Needs(NamedTuple):
    bird: int
    short_by: int
    unseen: int

    def words(self) -> str:
        return tr_plural(
            "You are {birds} short of a flock, and {count} is still unseen.",
            "You are {birds} short of a flock, and {count} are still unseen.",
            self.unseen,
            birds=birds_in_words(self.bird, self.short_by),
        )


class NewSpecies(NamedTuple):
    species: int  # The collection would hold this many species afterwards.

    def words(self) -> str:
        return tr("That gives you {number} of the 7 species that win.", number=self.species)


class TowardSet(NamedTuple):
    bird: int
    collected: int

    def words(self) -> str:
        birds = birds_in_words(self.bird, self.collected)
        return tr("That makes {birds} collected, and 3 each of two species win.", birds=birds)


class BigFlockNear(NamedTuple):
    bird: int
    short_by: int

    def words(self) -> str:
        birds = birds_in_words(self.bird, self.short_by)
        return tr("With {birds} more, your flock would collect 2 birds, not 1.", birds=birds)


class InRows(NamedTuple):
    bird: int
    cards: int

    def words(self) -> str:
        birds = birds_in_words(self.bird, self.cards)
        return tr("The rows hold {birds}, which you might take.", birds=birds)


class FlockCanWait(NamedTuple):
    bird: int

    def words(self) -> str:
        species = species_plural(self.bird)
        return tr("Your flock of {species} can wait while the round lasts.", species=species)
