"""Facts about what a CuBirds move gains, each of which the player can check, and their words."""

from games.cubirds.names import birds_in_words, species_plural, your_birds
from games.cubirds.species import SPECIES, flock_keeps
from games.facts import fact
from games.words import tr, tr_plural


@fact
def wins(bird: int, at_once: bool) -> str:
    if at_once:
        return tr("That completes your collection, and wins the game.")
    return tr("You can then flock {yours} and win the game.", yours=your_birds(bird))


@fact
def ends_round(rivals_cards: int, at_once: bool) -> str:
    if at_once:
        return tr_plural(
            "That ends the round, and throws away {count} card in rival hands.",
            "That ends the round, and throws away {count} cards in rival hands.",
            rivals_cards,
        )
    return tr_plural(
        "You can then end the round, throwing away {count} card in rival hands.",
        "You can then end the round, throwing away {count} cards in rival hands.",
        rivals_cards,
    )


@fact
def rival_holds_flock(bird: int, at_least: int) -> str:
    """This follows `ends_round`: a rival would lose a flock that they are known to hold."""
    birds = birds_in_words(bird, at_least)
    return tr("A rival has taken {birds} from the rows, and would lose that flock.", birds=birds)


@fact
def last_round(winning: bool) -> str:
    """Emptying the hand would end the game."""
    if winning:
        return tr("No new round can be dealt, and no collection would be larger than yours.")
    return tr("Emptying your hand would end the game, and a rival has a larger collection.")


@fact
def can_flock(bird: int, held: int, collected: int) -> str:
    """The collection would then hold `collected` birds of that species."""
    birds = birds_in_words(bird, held)
    if collected == flock_keeps(bird, held):
        return tr("You can then flock {birds}, a species that you lack.", birds=birds)
    values = {"birds": birds, "total": collected}
    return tr("You can then flock {birds}, making {total} in your collection.", **values)


@fact
def nears_flock(bird: int, held: int) -> str:
    birds, needed = birds_in_words(bird, held), SPECIES[bird].small_flock
    return tr("You then hold {birds}, and {needed} make a flock.", birds=birds, needed=needed)


@fact
def nears_big_flock(bird: int, held: int) -> str:
    birds, needed = birds_in_words(bird, held), SPECIES[bird].big_flock
    return tr("You then hold {birds}, and {needed} make a big flock.", birds=birds, needed=needed)


@fact
def species_left(species: int) -> str:
    return tr_plural(
        "That leaves {count} species to shed before you can end the round.",
        "That leaves {count} species to shed before you can end the round.",
        species,
    )


@fact
def furthest_from_flock(bird: int, short_by: int) -> str:
    """No species in the hand needs more cards than the one laid."""
    return tr_plural(
        "You can best spare {yours}, {count} short of a flock.",
        "You can best spare {yours}, {count} short of a flock.",
        short_by,
        yours=your_birds(bird),
    )


@fact
def may_draw(keeping: int, held: int) -> str:
    """`keeping` is the species that is nearest to a flock."""
    birds = birds_in_words(keeping, held)
    return tr("Taking nothing lets you draw, while you keep {birds}.", birds=birds)


@fact
def outs(cards: int, unseen: int) -> str:
    """Any one of `cards` unseen cards would complete a flock, or make a small flock big."""
    return tr_plural(
        "Of {unseen} unseen cards, {count} would complete a flock or make one big.",
        "Of {unseen} unseen cards, {count} would complete a flock or make one big.",
        cards,
        unseen=unseen,
    )


@fact
def needs(bird: int, short_by: int, unseen: int) -> str:
    return tr_plural(
        "You are {birds} short of a flock, and {count} is still unseen.",
        "You are {birds} short of a flock, and {count} are still unseen.",
        unseen,
        birds=birds_in_words(bird, short_by),
    )


@fact
def new_species(species: int) -> str:
    """`species` counts those that the collection would then hold."""
    return tr("That gives you {number} of the 7 species that win.", number=species)


@fact
def toward_set(bird: int, collected: int) -> str:
    birds = birds_in_words(bird, collected)
    return tr("That makes {birds} collected, and 3 each of two species win.", birds=birds)


@fact
def big_flock_near(bird: int, short_by: int) -> str:
    birds = birds_in_words(bird, short_by)
    return tr("With {birds} more, your flock would collect 2 birds, not 1.", birds=birds)


@fact
def in_rows(bird: int, cards: int) -> str:
    birds = birds_in_words(bird, cards)
    return tr("The rows hold {birds}, which you might take.", birds=birds)


@fact
def flock_can_wait(bird: int) -> str:
    species = species_plural(bird)
    return tr("Your flock of {species} can wait while the round lasts.", species=species)
