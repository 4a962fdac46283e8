"""Facts about what another CuBirds move would cost, and their words. `other` is that move."""

from typing import NamedTuple

from games.cubirds.moves import LAYS
from games.cubirds.names import birds_in_words, your_birds
from games.cubirds.narration import place_in_words
from games.cubirds.species import SPECIES
from games.words import tr, tr_plural


def _lay(move: str) -> dict[str, str]:
    bird, row, side = LAYS[move]
    return {"yours": your_birds(bird), "place": place_in_words(row, side)}


class LetsRivalFlock(NamedTuple):
    """The other lay lets the next player flock, with cards that everyone saw them take."""

    other: str
    bird: int
    at_least: int
    wins: bool

    def words(self) -> str:
        values = {**_lay(self.other), "birds": birds_in_words(self.bird, self.at_least)}
        if self.wins:
            return tr("Laying {yours} {place} lets the next player win with {birds}.", **values)
        return tr("Laying {yours} {place} lets the next player flock {birds}.", **values)


class Collects(NamedTuple):
    """After the other lay, and before any draw, a flock collects at most this many birds."""

    other: str
    birds: int

    def words(self) -> str:
        if self.birds:
            return tr("Laying {yours} {place} gives only a small flock.", **_lay(self.other))
        return tr("Laying {yours} {place} completes no flock.", **_lay(self.other))


class GivesUp(NamedTuple):
    other: str
    held: int

    def words(self) -> str:
        bird = LAYS[self.other].bird
        values = {"yours": your_birds(bird), "held": self.held, "needed": SPECIES[bird].small_flock}
        if self.held >= SPECIES[bird].small_flock:
            return tr("Laying {yours} instead gives up a flock.", **values)
        return tr("Laying {yours} instead gives up {held} of a flock's {needed} cards.", **values)


class MoreToShed(NamedTuple):
    other: str
    species: int
    instead_of: int

    def words(self) -> str:
        return tr_plural(
            "Laying {yours} {place} leaves {count} species to shed, not {fewer}.",
            "Laying {yours} {place} leaves {count} species to shed, not {fewer}.",
            self.species,
            fewer=self.instead_of,
            **_lay(self.other),
        )


class LeavesTogether(NamedTuple):
    other: str
    cards: int

    def words(self) -> str:
        values = {**_lay(self.other), "number": self.cards}
        return tr("Laying {yours} {place} puts {number} together for a rival to take.", **values)


class FewerOf(NamedTuple):
    other: str
    bird: int
    held: int

    def words(self) -> str:
        values = {**_lay(self.other), "birds": birds_in_words(self.bird, self.held)}
        return tr("Laying {yours} {place} takes fewer, leaving you {birds}.", **values)


class StaysShort(NamedTuple):
    """The other lay completes no flock. `bird` is the species taken that comes nearest."""

    other: str
    bird: int
    short_by: int

    def words(self) -> str:
        values = {**_lay(self.other), "birds": birds_in_words(self.bird, self.short_by)}
        return tr("Laying {yours} {place} leaves you {birds} short.", **values)


class TakesNothing(NamedTuple):
    other: str

    def words(self) -> str:
        return tr("Laying {yours} {place} takes nothing.", **_lay(self.other))


class PassingKeeps(NamedTuple):
    species: int

    def words(self) -> str:
        return tr_plural(
            "Passing only helps to empty your hand, and you still hold {count} species.",
            "Passing only helps to empty your hand, and you still hold {count} species.",
            self.species,
        )


class RefillsRivals(NamedTuple):
    """Ending the round would deal a new hand to a rival who holds only `fewest` cards."""

    fewest: int

    def words(self) -> str:
        return tr_plural(
            "Ending the round would deal a new hand to a rival who holds {count} card.",
            "Ending the round would deal a new hand to a rival who holds {count} cards.",
            self.fewest,
        )


class DrawClutters(NamedTuple):
    cards: int
    unseen: int

    def words(self) -> str:
        return tr_plural(
            "Of {unseen} unseen cards, {count} would add a species to your hand if drawn.",
            "Of {unseen} unseen cards, {count} would add a species to your hand if drawn.",
            self.cards,
            unseen=self.unseen,
        )


class DrawPlaysOn(NamedTuple):
    """This follows EndsRound. A draw would end the round only if it flocked two flamingos."""

    def words(self) -> str:
        return tr("A draw would most likely keep the round going, and those cards in play.")


class RivalNearlyOut(NamedTuple):
    cards: int

    def words(self) -> str:
        return tr_plural(
            "Waiting is a risk: a rival with just {count} card may end the round.",
            "Waiting is a risk: a rival with just {count} cards may end the round.",
            self.cards,
        )


class BigFlockFar(NamedTuple):
    bird: int
    short_by: int

    def words(self) -> str:
        if not self.short_by:
            return tr("It is a big flock already, so waiting would collect no more.")
        birds = birds_in_words(self.bird, self.short_by)
        return tr("A big flock needs {birds} more, and the round may end first.", birds=birds)


class NoNewSpecies(NamedTuple):
    bird: int

    def words(self) -> str:
        return tr("Flocking {yours} would add no new species.", yours=your_birds(self.bird))


class SmallerFlock(NamedTuple):
    bird: int

    def words(self) -> str:
        return tr("Flocking {yours} would collect 1 bird, not 2.", yours=your_birds(self.bird))
