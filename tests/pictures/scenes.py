"""Views to draw: from random games, and the most crowded that the rules allow."""

import io
import random

from PIL import Image

from cogs.games.astrobirdz import pictures as astrobirdz
from cogs.games.cubirds import pictures as cubirds
from games.astrobirdz.cards import Card, Printed, Rule
from games.astrobirdz.events import Trick
from games.chance import Luck
from games.cubirds.events import Turn
from games.cubirds.species import FULL_DECK
from games.match import Match
from games.registry import GAMES

ODD_COLOURS = ("amber", "blue", "cyan", "mmmmmmmmmmmm", "red", "teal", "ultraviolet", "zinc")


def random_game(game, players, seed=0, moves=150, **options):
    """Every position of a game, or of its first `moves` moves."""
    rng = random.Random(seed)
    matches = [Match.deal(GAMES[game], [0] * players, options, rng)]
    while (legal := matches[-1].legal) and len(matches) <= moves:
        flocks = [move for move in legal if move.startswith("flock")]
        matches.append(matches[-1].play(rng.choice(flocks or legal), Luck(rng)))
    return matches


def crowded_cubirds(players=5):
    def row(*counts):
        return tuple(bird for bird, count in enumerate(counts) for _ in range(count))

    start = random_game("cubirds", players, moves=0)[0].view(0)
    return start._replace(
        rows=(row(3, 5, 4, 7, 6, 10, 11, 11), row(*[1] * 8), row(0, 2, 3, 2, 5, 0, 20), row(2)),
        hand=(1, 3, 4, 10, 3, 14, 18, 20),
        hand_sizes=(73, 8, 23, 1, 100)[:players],
        collections=(
            (1, 2, 1, 2, 0, 1, 0, 12),
            (0, 3, 0, 2, 0, 0, 0, 0),
            (1, 0, 0, 0, 0, 0, 0, 0),
            (0, 1, 1, 1, 1, 0, 0, 0),
            (2, 2, 2, 2, 2, 2, 0, 0),
        )[:players],
        draw_size=sum(FULL_DECK),
        discard_size=sum(FULL_DECK),
        last=Turn(players - 1, 7, 2, 0, "right", (), (), False),
        to_act=0,
    )


def crowded_astrobirdz(players=6):
    rule = Rule("number", 99, numbers=tuple(range(80, 100)))
    cards = [Card(colour, number) for number in (99, 0, 88) for colour in ODD_COLOURS]
    deck = tuple(Printed(card, rule) for card in cards * 2)
    start = random_game("astrobirdz", players, moves=0, deck=deck, hands=10)[0].view(0)
    return start._replace(
        hand=(cards[3], cards[3], cards[6], cards[13], cards[23]),
        legal=(f"play {cards[3]}",),
        turned=cards[3],
        phase="play",
        hand_number=10,
        leader=1,
        to_act=0,
        trick=tuple(cards[3 : players + 2]),
        last_trick=Trick(0, tuple(cards[:players]), players - 1, 595),
        tricks=(4, 0, 0, 0, 0, 0)[:players],
        scores=(29_750, 0, 1, 88, 888, 8888)[:players],
    )


def assert_fits_discord(png):
    width, height = Image.open(io.BytesIO(png)).size
    assert height * 4 <= width * 3
    assert len(png) <= 100_000


PICTURES = {"cubirds": cubirds, "astrobirdz": astrobirdz}
CROWDED = {"cubirds": crowded_cubirds, "astrobirdz": crowded_astrobirdz}
TABLES = [("cubirds", n) for n in range(2, 6)] + [("astrobirdz", n) for n in range(2, 7)]
