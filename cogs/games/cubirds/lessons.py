"""The CuBirds lessons: lay and take, draw, flock, end a round, win."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from cogs.game_ui.lesson import Lesson, Step
from cogs.games.cubirds.prompts import place_label
from games.cubirds.moves import LAYS
from games.cubirds.names import short_name
from games.cubirds.species import SPECIES
from games.words import tr

_TUTORS_HAND = "robin robin warbler warbler magpie magpie duck parrot"


def _record(rows: Sequence[str], hand: str, collections: Sequence[str], top: str = "") -> Any:
    """The learner is to play. Under `top`, the draw pile holds every other card, well mixed."""
    spare = Counter({species.id: species.cards for species in SPECIES})
    spare.subtract(" ".join([*rows, hand, _TUTORS_HAND, *collections, top]).split())
    layers = zip_longest(*([bird] * count for bird, count in spare.items()))
    mixed = [bird for layer in layers for bird in layer if bird]
    start = {
        "rows": [row.split() for row in rows],
        "hands": [dict(Counter(cards.split())) for cards in (hand, _TUTORS_HAND)],
        "collections": [dict(Counter(cards.split())) for cards in collections],
        "draw_pile": top.split() + mixed,
        "discard": {},
        "dealer": 0,
        "turn": 0,
    }
    return {"game": "cubirds", "start": start, "moves": []}


def _lay(move: str, count: int) -> str:
    """Write a correction that names the two buttons as the prompts do."""
    birds, place = short_name(LAYS[move].bird, count), place_label(move)
    return tr("Lay **{birds}** at **{place}**.", birds=birds, place=place)


def taking() -> Lesson:
    return Lesson(
        tr("Lay and take"),
        _record(
            (
                "duck duck parrot magpie",
                "robin flamingo warbler",
                "owl toucan warbler warbler",
                "magpie owl robin",
            ),
            "parrot parrot owl robin robin robin magpie duck",
            ("robin", "owl"),
            top="magpie duck flamingo",
        ),
        [
            Step(
                tr(
                    "You lay **all** your birds of one species, and take every bird up to the "
                    "**nearest** of their kind. In row 1, two ducks sit before a parrot, and a "
                    "magpie beyond it."
                    "\n**Lay your parrots on the left of row 1**, so the ducks have parrots on "
                    "both sides."
                ),
                "lay parrot 1 left",
                _lay("lay parrot 1 left", 2),
                replies=("lay robin 2 left", "draw"),
            ),
            Step(
                tr(
                    "Both your parrots went down, and you took the ducks. The magpie was beyond "
                    "the nearest parrot, so it stays."
                    "\nNow **lay your owl where it takes the most birds**. Each button says what "
                    "it would take."
                ),
                "lay owl 3 right",
                _lay("lay owl 3 right", 1),
            ),
        ],
        tr(
            "Three birds for one! That left only owls in row 3, so the deck added cards "
            "until the row held two species again."
        ),
    )


def _drawing() -> Lesson:
    return Lesson(
        tr("Draw"),
        _record(
            (
                "duck parrot magpie",
                "robin owl warbler",
                "parrot warbler duck",
                "magpie owl robin",
            ),
            "toucan owl magpie magpie warbler warbler",
            ("robin", "owl"),
            top="owl magpie",
        ),
        [
            Step(
                tr(
                    "You must lay every turn, even if it takes nothing. No row has a toucan, so "
                    "yours can surround nothing."
                    "\n**Lay your toucan on the right of row 1** anyway."
                ),
                "lay toucan 1 right",
                _lay("lay toucan 1 right", 1),
            ),
            Step(
                tr(
                    "A lay that takes nothing lets you draw from the deck instead."
                    "\n**Draw two cards.**"
                ),
                "draw",
                tr("Tap **Draw 2 cards**."),
            ),
        ],
        tr("One card that you didn't need became two new ones. Nobody else sees what you draw."),
    )


def _flocking() -> Lesson:
    return Lesson(
        tr("Flock"),
        _record(
            (
                "flamingo robin duck",
                "parrot magpie warbler",
                "toucan duck owl owl",
                "warbler parrot magpie",
            ),
            "flamingo owl owl duck robin robin warbler parrot",
            ("robin", "owl"),
        ),
        [
            Step(
                tr(
                    "Only birds in your **collection** win the game, and flocks put them there. "
                    "Each card shows two numbers: a small flock and a big one. For flamingos they "
                    "are 2 and 3."
                    "\n**Use your robins to take a second flamingo.**"
                ),
                "lay robin 1 left",
                _lay("lay robin 1 left", 2),
            ),
            Step(
                tr(
                    "Two flamingos are a small flock."
                    "\n**Flock them**, and one joins your collection."
                ),
                "flock flamingo",
                tr("Tap **Flock 2 flamingos**."),
                replies=("lay warbler 2 right", "draw"),
            ),
            Step(
                tr(
                    "A big flock is worth two birds. For owls it takes 4, and you hold 2."
                    "\n**Find the lay that takes two more owls.**"
                ),
                "lay duck 3 right",
                _lay("lay duck 3 right", 1),
            ),
            Step(
                tr("That makes four.\n**Flock your owls.**"),
                "flock owl",
                tr("Tap **Flock 4 owls**."),
            ),
        ],
        tr(
            "A small flock keeps one bird and a big flock keeps two. The rest are "
            "discarded, and you may flock once a turn."
        ),
    )


def _going_out() -> Lesson:
    return Lesson(
        tr("End a round"),
        _record(
            (
                "duck parrot magpie",
                "robin owl toucan",
                "parrot flamingo duck",
                "magpie owl robin",
            ),
            "warbler warbler",
            ("robin flamingo owl owl", "owl duck toucan"),
        ),
        [
            Step(
                tr(
                    "You are down to two cards, while the tutor has been saving up eight."
                    "\n**Lay your last birds on the left of row 2.**"
                ),
                "lay warbler 2 left",
                _lay("lay warbler 2 left", 2),
            ),
            Step(
                tr(
                    "If your turn ends with your hand empty, everyone must throw their hand away."
                    "\n**Don't draw**, and spoil the tutor's plans."
                ),
                "no-draw",
                tr("Drawing would keep the round going. Tap **Don't draw**."),
            ),
        ],
        tr(
            "Everyone has eight new cards, and you play again at once. Rows and "
            "collections stay. Beware of saving for a big flock when someone else is low "
            "on cards!"
        ),
    )


def winning() -> Lesson:
    return Lesson(
        tr("Win"),
        _record(
            (
                "robin owl warbler",
                "duck magpie toucan",
                "parrot robin flamingo",
                "warbler duck owl",
            ),
            "toucan toucan magpie magpie robin parrot warbler",
            ("duck duck duck toucan toucan robin", "flamingo owl parrot magpie warbler robin"),
        ),
        [
            Step(
                tr(
                    "You win with **seven species** in your collection, or **three birds each of "
                    "two**. The tutor has six species. You have three ducks and two toucans."
                    "\n**Find the lay that wins this turn.**"
                ),
                "lay magpie 2 right",
                tr("A flock of toucans takes three.") + " " + _lay("lay magpie 2 right", 2),
            ),
            Step(
                tr("Three toucans!\n**Finish it.**"), "flock toucan", tr("Tap **Flock 3 toucans**.")
            ),
        ],
        tr("Well played."),
    )


def lessons() -> tuple[Lesson, ...]:
    return (taking(), _drawing(), _flocking(), _going_out(), winning())
