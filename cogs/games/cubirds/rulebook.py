"""The rules of CuBirds, in our own words."""

from cogs.game_ui.lesson import Page, scene
from cogs.games.cubirds import lessons, pictures
from cogs.games.cubirds.text import flock_sizes
from cogs.pictures.picture import Picture
from games.cubirds.species import BIRDS
from games.cubirds.state import TURN_LIMIT
from games.words import tr


def pages() -> tuple[Page, ...]:
    sizes = flock_sizes(BIRDS)
    return (
        Page(
            tr("the aim"),
            tr(
                "Be first to have **seven species** in your collection, or **three birds each of "
                "two species**.\n\n"
                "Two to five people play. Each starts with eight cards in hand and one bird "
                "collected, and four rows of birds lie between you.\n\n"
                "On your turn you **lay** birds to take others into your hand. Then you may "
                "**flock** birds from your hand into your collection."
            ),
            Picture("cover.png", tr("The eight birds of CuBirds."), pictures.cover),
        ),
        Page(
            tr("lay and take"),
            tr(
                "Lay **all** your birds of one species at either end of a row.\n\n"
                "**Take** every bird between yours and the nearest of the same species. If that "
                "leaves one species in the row, the deck adds cards until there are two.\n\n"
                "If you take nothing, you may **draw two cards**. That includes laying right "
                "beside the same species.\n\n"
                "For example, if a row is two ducks, a parrot and a magpie, parrots laid on its "
                "left take both ducks."
            ),
            scene(
                pictures.board,
                lessons.taking(),
                0,
                tr("Row 1 is two ducks, a parrot and a magpie."),
            ),
        ),
        Page(
            tr("flock"),
            tr(
                "After laying, you may flock one species: show **all** of it that you hold.\n\n"
                "A **small flock** puts one bird in your collection, and a **big flock** two. The "
                "rest are discarded. Cards that you have just taken or drawn count.\n\n"
                "Small/big: {sizes}.",
                sizes=sizes,
            ),
            Picture(
                "species.png",
                tr("Small and big flocks: {sizes}.", sizes=sizes),
                pictures.species_chart,
            ),
        ),
        Page(
            tr("rounds and the end"),
            tr(
                "End your turn with **no cards**, and everyone discards their hand. You deal "
                "eight each and play again. Rows and collections stay.\n\n"
                "When the deck runs out, the discards are shuffled into a new one. If the two "
                "together can't deal a new round, the **largest collection** wins, and a tie is "
                "shared.\n\n"
                "For example, with three ducks and two toucans you need one more toucan. With six "
                "species you need one more species."
            ),
            scene(
                pictures.board,
                lessons.winning(),
                0,
                tr("One collection has three ducks and two toucans. The other has six species."),
            ),
        ),
        Page(
            tr("our rulings"),
            tr(
                "These are Birdtable's own, where the rulebook is silent or chat needs one.\n"
                "- The first dealer is drawn by lot, and repeats turned up for the rows go back "
                "in the deck.\n"
                "- A row is refilled on the right.\n"
                "- If deck and discards both run out in a draw or a refill, you take what there "
                "is and play on.\n"
                "- You may **Take back** a lay until it turns up new cards or your turn ends.\n"
                "- After {limit} turns, the largest collection wins.\n\n"
                "CuBirds is by Stefan Alexander, published by Pandasaurus. Birdtable is an "
                "unofficial fan project, with its own art and words.",
                limit=TURN_LIMIT,
            ),
        ),
    )
