"""Facts about what another CuBirds move would cost, and their words. `other` is that move."""

from games.cubirds.moves import LAYS
from games.cubirds.names import birds_in_words, your_birds
from games.cubirds.narration import place_in_words
from games.cubirds.species import SPECIES
from games.facts import fact
from games.words import tr, tr_plural


def _lay(move: str) -> dict[str, str]:
    bird, row, side = LAYS[move]
    return {"yours": your_birds(bird), "place": place_in_words(row, side)}


@fact
def lets_rival_flock(other: str, bird: int, at_least: int, wins: bool) -> str:
    """The other lay lets the next player flock, with cards that everyone saw them take."""
    values = {**_lay(other), "birds": birds_in_words(bird, at_least)}
    if wins:
        return tr("Laying {yours} {place} lets the next player win with {birds}.", **values)
    return tr("Laying {yours} {place} lets the next player flock {birds}.", **values)


@fact
def collects(other: str, birds: int) -> str:
    """After the other lay, and before any draw, a flock collects at most this many birds."""
    if birds:
        return tr("Laying {yours} {place} gives only a small flock.", **_lay(other))
    return tr("Laying {yours} {place} completes no flock.", **_lay(other))


@fact
def gives_up(other: str, held: int) -> str:
    bird = LAYS[other].bird
    values = {"yours": your_birds(bird), "held": held, "needed": SPECIES[bird].small_flock}
    if held >= SPECIES[bird].small_flock:
        return tr("Laying {yours} instead gives up a flock.", **values)
    return tr("Laying {yours} instead gives up {held} of a flock's {needed} cards.", **values)


@fact
def more_to_shed(other: str, species: int, instead_of: int) -> str:
    return tr_plural(
        "Laying {yours} {place} leaves {count} species to shed, not {fewer}.",
        "Laying {yours} {place} leaves {count} species to shed, not {fewer}.",
        species,
        fewer=instead_of,
        **_lay(other),
    )


@fact
def leaves_together(other: str, cards: int) -> str:
    values = {**_lay(other), "number": cards}
    return tr("Laying {yours} {place} puts {number} together for a rival to take.", **values)


@fact
def fewer_of(other: str, bird: int, held: int) -> str:
    values = {**_lay(other), "birds": birds_in_words(bird, held)}
    return tr("Laying {yours} {place} takes fewer, leaving you {birds}.", **values)


@fact
def stays_short(other: str, bird: int, short_by: int) -> str:
    """The other lay completes no flock. `bird` is the species taken that comes nearest."""
    values = {**_lay(other), "birds": birds_in_words(bird, short_by)}
    return tr("Laying {yours} {place} leaves you {birds} short.", **values)


@fact
def takes_nothing(other: str) -> str:
    return tr("Laying {yours} {place} takes nothing.", **_lay(other))


@fact
def passing_keeps(species: int) -> str:
    return tr_plural(
        "Passing only helps to empty your hand, and you still hold {count} species.",
        "Passing only helps to empty your hand, and you still hold {count} species.",
        species,
    )


@fact
def refills_rivals(fewest: int) -> str:
    """Ending the round would deal a new hand to a rival who holds only `fewest` cards."""
    return tr_plural(
        "Ending the round would deal a new hand to a rival who holds {count} card.",
        "Ending the round would deal a new hand to a rival who holds {count} cards.",
        fewest,
    )


@fact
def draw_clutters(cards: int, unseen: int) -> str:
    return tr_plural(
        "Of {unseen} unseen cards, {count} would add a species to your hand if drawn.",
        "Of {unseen} unseen cards, {count} would add a species to your hand if drawn.",
        cards,
        unseen=unseen,
    )


@fact
def draw_plays_on() -> str:
    """This follows `ends_round`. A draw would end the round only if it flocked two flamingos."""
    return tr("A draw would most likely keep the round going, and those cards in play.")


@fact
def rival_nearly_out(cards: int) -> str:
    return tr_plural(
        "Waiting is a risk: a rival with just {count} card may end the round.",
        "Waiting is a risk: a rival with just {count} cards may end the round.",
        cards,
    )


@fact
def big_flock_far(bird: int, short_by: int) -> str:
    if not short_by:
        return tr("It is a big flock already, so waiting would collect no more.")
    birds = birds_in_words(bird, short_by)
    return tr("A big flock needs {birds} more, and the round may end first.", birds=birds)


@fact
def no_new_species(bird: int) -> str:
    return tr("Flocking {yours} would add no new species.", yours=your_birds(bird))


@fact
def smaller_flock(bird: int) -> str:
    return tr("Flocking {yours} would collect 1 bird, not 2.", yours=your_birds(bird))
