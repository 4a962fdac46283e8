"""The Astrobirdz lessons: follow colour, trump, the special rule, the powers."""

from typing import Any

from cogs.game_ui.lesson import Lesson, Step
from games.astrobirdz.cards import parse_card
from games.astrobirdz.deck import HOUSE_DECK, rule_json
from games.astrobirdz.names import card_in_words
from games.words import tr


def _record(turned: str, hand: str, tutors: str, lead: str = "", drawn: str = "") -> Any:
    """With a `lead`, the tutor has gone first. Without, the learner has the power to choose."""
    rule = next(rule for card, rule in HOUSE_DECK if str(card) == turned)
    start = {
        "hands": [hand.split(", "), tutors.split(", ")],
        "turned": turned,
        "rule": rule_json(rule),
        "chooser": 1 if lead else 0,
    }
    return {
        "game": "astrobirdz",
        "start": start,
        "drawn": drawn.split(", ") if drawn else [],
        "moves": ["go-first", f"play {lead}"] if lead else [],
    }


def _tap(card: str) -> str:
    return tr("Tap **{card}**.", card=card_in_words(parse_card(card)))


def _following() -> Lesson:
    return Lesson(
        tr("Follow colour"),
        _record(
            "pink 7",
            "blue 2, blue 6, green 3, green 8, yellow 9",
            "blue 8, green 5, pink 3, yellow 1, yellow 4",
            lead="green 5",
        ),
        [
            Step(
                tr(
                    "You each play one card, and that is a **trick**, worth a point. The tutor "
                    "led green 5. You must follow with green if you can, and the higher number "
                    "wins. (Trump and the special rule come later.)"
                    "\n**Win this trick.**"
                ),
                "play green 8",
                tr("Green 3 is lower than the tutor's 5. Tap **green 8**."),
            ),
            Step(
                tr(
                    "The winner leads the next trick, with any card.\n**Lead your highest number.**"
                ),
                "play yellow 9",
                tr("Tap **yellow 9**: no yellow card can beat it."),
                replies=("play yellow 1",),
            ),
        ],
        tr(
            "Two tricks, two points. The tutor had to follow your yellow. A game is just "
            "five tricks."
        ),
    )


def trumping() -> Lesson:
    return Lesson(
        tr("Trump"),
        _record(
            "pink 7",
            "blue 3, blue 9, green 4, green 7, pink 1",
            "blue 5, green 2, green 9, yellow 6, yellow 8",
            lead="yellow 8",
        ),
        [
            Step(
                tr(
                    "The turned card is pink, so pink is **trump**: it beats every other colour. "
                    "The tutor led yellow 8. You have no yellow, so you may play anything."
                    "\n**Win this trick.**"
                ),
                "play pink 1",
                tr(
                    "A card of another colour loses, however high, unless it is a trump. Tap "
                    "**pink 1**."
                ),
            )
        ],
        tr(
            "The smallest trump beats the biggest card of any other colour. But while you "
            "hold the colour led, you must follow it."
        ),
    )


def scoring() -> Lesson:
    return Lesson(
        tr("The special rule"),
        _record(
            "blue 1",
            "blue 4, green 2, green 6, pink 2, pink 8",
            "blue 7, green 9, pink 1, yellow 3, yellow 5",
            lead="green 9",
        ),
        [
            Step(
                tr(
                    "The turned card also sets a **special rule**. This time, each 1 or 2 pays 3 "
                    "extra points to whoever wins it. You can't beat the tutor's green 9."
                    "\n**Lose this trick as cheaply as you can.**"
                ),
                "play green 6",
                tr("Your green 2 would hand the tutor 3 extra points. Tap **green 6**."),
                replies=("play pink 1",),
            ),
            Step(
                tr(
                    "Now the tutor leads a 1, and either of your pink cards beats it. Both cards "
                    "in a trick count."
                    "\n**Win it for as many points as you can.**"
                ),
                "play pink 2",
                tr("Pink 8 scores 4 points, but your own 2 pays as well. Tap **pink 2**."),
            ),
        ],
        tr(
            "Seven points from one trick! Some rules pay for numbers and some for a "
            "colour, so always read the turned card first."
        ),
    )


def _exchanging() -> Lesson:
    return Lesson(
        tr("Exchange"),
        _record(
            "yellow 5",
            "blue 1, blue 9, green 8, pink 2, yellow 6",
            "blue 4, green 3, pink 7, yellow 2, yellow 9",
            drawn="pink 7, yellow 9",
        ),
        [
            Step(
                tr(
                    "Before the first trick, the less experienced player picks a **power**. One "
                    "is to exchange: you draw one or two of your opponent's cards unseen, and "
                    "give as many back."
                    "\n**Exchange your two lowest cards**, using the menu."
                ),
                "exchange blue 1, pink 2",
                tr("In the menu, choose both **blue 1** and **pink 2**. Then tap **Exchange**."),
            )
        ],
        tr(
            "A lucky draw: yellow 9 is the top trump. The price of an exchange is that "
            "your opponent leads the first trick."
        ),
    )


def _winning() -> Lesson:
    return Lesson(
        tr("Go first, and win"),
        _record(
            "green 8",
            "blue 9, green 9, pink 2, yellow 1, yellow 8",
            "blue 3, green 2, green 4, pink 6, yellow 5",
        ),
        [
            Step(
                tr(
                    "Now a whole game. This rule pays 3 points for ending with an **even** number "
                    "of tricks, so two tricks beat three. Your two 9s should be enough."
                    "\n**Use the other power: go first.**"
                ),
                "go-first",
                tr("This hand is worth keeping. Tap **Go first**."),
            ),
            Step(
                tr("**Lead your top trump.** Nothing can beat it."),
                "play green 9",
                tr("Green is trump. Tap **green 9**."),
                replies=("play green 2",),
            ),
            Step(
                tr("That's one.\n**Lead your other 9.**"),
                "play blue 9",
                _tap("blue 9"),
                replies=("play blue 3",),
            ),
            Step(
                tr(
                    "Two tricks is even, so now you want to lose the rest.\n**Lead your low pink.**"
                ),
                "play pink 2",
                _tap("pink 2"),
                replies=("play pink 6", "play yellow 5"),
            ),
            Step(
                tr("You could win this one. Should you?\n**Keep your count even.**"),
                "play yellow 1",
                tr("Yellow 8 would win a third trick and put the bonus at risk. Tap **yellow 1**."),
                replies=("play green 4",),
            ),
            Step(tr("**Play your last card.**"), "play yellow 8", _tap("yellow 8")),
        ],
        tr("Fewer tricks, more points. Well played."),
    )


def lessons() -> tuple[Lesson, ...]:
    return (_following(), trumping(), scoring(), _exchanging(), _winning())
