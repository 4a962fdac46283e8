"""The rules of Astrobirdz, in our own words."""

from cogs.game_ui.lesson import Page, scene
from cogs.games.astrobirdz import lessons, pictures
from cogs.pictures.picture import Picture
from games.astrobirdz.state import MAX_HANDS, MAX_PLAYERS
from games.words import tr


def pages() -> tuple[Page, ...]:
    return (
        Page(
            tr("the aim"),
            tr(
                "Two players get five cards each and play five tricks. **Most points wins.**\n\n"
                "One more card is turned up. Its colour is **trump**, and its **special rule** "
                "holds for the whole game.\n\n"
                "First, the less experienced player picks a Berzerkerbirdz **power**:\n"
                "- **go first**, or\n"
                "- **exchange** one or two cards for as many of the opponent's, drawn at random."
            ),
            Picture(
                "cover.png", tr("A bird in a space helmet, beside four cards."), pictures.cover
            ),
        ),
        Page(
            tr("tricks"),
            tr(
                "One player leads any card. The other must **follow its colour** if they can, and "
                "may otherwise play anything.\n\n"
                "The **higher number** of the colour led wins, but a **trump** beats every other "
                "colour. The winner scores a point and leads next.\n\n"
                "For example, if pink is trump, pink 1 takes yellow 8."
            ),
            scene(
                pictures.board,
                lessons.trumping(),
                1,
                tr("Pink is trump, and pink 1 has beaten yellow 8."),
            ),
        ),
        Page(
            tr("the special rule"),
            tr(
                "Only the turned card's rule counts. It is one of three kinds:\n"
                "- **Number:** extra points for each card of those numbers in the tricks you "
                "win.\n"
                "- **Colour:** the same, for each card of that colour.\n"
                "- **Even or odd:** extra points once, at the end, if your count of tricks "
                "fits.\n\n"
                "For example, if each 1 or 2 pays 3, a trick of pink 1 and pink 2 scores 7."
            ),
            scene(
                pictures.board,
                lessons.scoring(),
                2,
                tr("A trick of pink 1 and pink 2 scores 7 points."),
            ),
        ),
        Page(
            tr("the house deck"),
            tr(
                "**This deck is Birdtable's own, not the printed one**, for which we have no "
                "source.\n\n"
                "It has 36 cards: 1 to 9 in blue, green, pink and yellow. Each carries a special "
                "rule worth 1 to 3 points. Whoever runs this bot can put in another deck."
            ),
            Picture(
                "deck.png",
                tr("The four colours: blue comet, green saucer, pink planet and yellow star."),
                pictures.deck_chart,
            ),
        ),
        Page(
            tr("our rulings"),
            tr(
                "These are Birdtable's own, where the rules are silent.\n"
                "- Experience is your finished games, counted up to five, and a computer has five. "
                "Lots settle a tie. In rematches and tournaments, players take turns to pick.\n"
                "- An exchange draws before it gives, and then the opponent leads. Only you two "
                "see the cards.\n"
                "- Both cards of a trick count for a bonus.\n"
                "- No tricks is an even number.\n"
                "- Equal points is a shared win.\n"
                "- If a deck has twin cards, the one played first wins."
            ),
        ),
        Page(
            tr("house rules"),
            tr(
                "These two are our own. They are not the full published game, whose rules we "
                "don't have.\n\n"
                "**3 to {players} players.** Everyone plays to each trick, in seat order. An "
                "exchange is with the next player, who then leads.\n\n"
                "**A series** of up to {hands} hands, with `hands` in `/play`. Points add up, and "
                "whoever has fewest picks the next power.\n\n"
                "Astrobirdz is by Bill Cobb Productions, and we play its Quick Demo Rules. "
                "Birdtable is an unofficial fan project, with its own art and words.",
                players=MAX_PLAYERS,
                hands=MAX_HANDS,
            ),
        ),
    )
