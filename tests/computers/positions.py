"""Games and positions for the computer players' tests."""

import random

from games.astrobirdz.cards import Card, Printed, Rule, parse_card
from games.astrobirdz.deck import HOUSE_DECK
from games.astrobirdz.state import Deal, opening
from games.chance import Luck
from games.computers import choose
from games.cubirds.species import FULL_DECK, IDS, NOTHING, spread, tally
from games.cubirds.state import State
from games.match import Match
from games.registry import GAMES

LITTLE_EFFORT = 0.02
NO_RULE = Rule("number", 0, numbers=(1,))
# Few enough cards that twins meet in most hands, and three players leave only two undealt.
TWIN_DECK = tuple(
    Printed(Card(colour, number), rule)
    for colour in ("red", "teal", "white")
    for number in (0, 40, 99)
    for rule in (Rule("parity", 3, parity="odd"), Rule("colour", 9, colour="red"))
)


def move_of(match, level, seed=0, effort=LITTLE_EFFORT):
    seat = match.state.to_act
    return choose(match.game.id, match.view(seat), match.events_for(seat), level, seed, effort)


def played(game_id, players, options=None, level="medium", seed=0, moves=10_000):
    rng = random.Random(seed)
    match = Match.deal(GAMES[game_id], [0] * players, options, rng)
    while match.legal and len(match.moves) < moves:
        move = rng.choice(match.legal) if level == "random" else move_of(match, level, seed)
        match = match.play(move, Luck(rng))
    return match


def cubirds(rows, hands, collections):
    """Seat 0 to act. Each argument is a list of strings such as "owl owl duck"."""
    parts = [
        [[IDS.index(n) for n in text.split()] for text in p] for p in (rows, hands, collections)
    ]
    used = tally(bird for part in parts for birds in part for bird in birds)
    pile = spread(tuple(cards - out for cards, out in zip(FULL_DECK, used, strict=True)))
    random.Random(0).shuffle(pile)
    rows, hands, collections = map(tuple, parts[0]), map(tally, parts[1]), map(tally, parts[2])
    state = State(tuple(rows), tuple(hands), tuple(collections), tuple(pile), NOTHING, 0, 0)
    return Match.at(GAMES["cubirds"], state)


def one_lay_from_winning():
    """Seat 0 wins with "lay duck 1 left" and a flock of owls. Otherwise seat 1 soon will."""
    return cubirds(
        ["owl owl duck", "robin warbler", "magpie robin", "warbler magpie"],
        ["owl duck robin parrot warbler", "flamingo flamingo flamingo robin"],
        ["toucan toucan toucan owl owl", "parrot parrot parrot flamingo flamingo"],
    )


def astrobirdz(hands, turned, rule=NO_RULE, moves=()):
    """Seat 0 chooses the power. A hand is a string such as "blue 1, pink 7"."""
    dealt = tuple(tuple(sorted(map(parse_card, hand.split(",")))) for hand in hands)
    deal = Deal(dealt, parse_card(turned), rule)
    match = Match.at(GAMES["astrobirdz"], opening(HOUSE_DECK, (deal,), 0))
    for move in moves:
        match = match.play(move, Luck(random.Random(0)))
    return match
