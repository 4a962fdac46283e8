"""What a hint says that you can then do is what the coach goes on to advise."""

import random
from collections import Counter

import pytest

from games import coach
from games.chance import Luck
from games.cubirds.computer.guessing import guessed_state
from games.cubirds.events import WentOut
from games.cubirds.species import FULL_DECK, tally
from games.match import Match
from games.registry import GAMES
from tests.computers.claims import claim_of
from tests.computers.positions import LITTLE_EFFORT, played

CUBIRDS = GAMES["cubirds"]


def coached_turn(match, rng):
    """Follow the coach through one turn. Return the match after it, and all that was claimed."""
    seat, turns, plan, claims = match.state.to_act, match.state.turns, (), []
    while match.state.turns == turns:
        known = (CUBIRDS, match.view(seat), match.events_for(seat))
        assert not plan or len(match.legal) > 1
        plan = plan or coach.advise(*known, rng.getrandbits(31), LITTLE_EFFORT)
        claims += map(claim_of, coach.facts(*known, plan))
        match, plan = match.play(plan[0], Luck(rng)), plan[1:]
    assert plan == ()
    return match, {type(claim).__name__: claim for claim in claims}


def test_every_promise_in_a_hint_is_kept_within_the_turn():
    met = Counter()
    for seed in range(16):
        rng = random.Random(seed)
        match = Match.deal(CUBIRDS, [0] * (2 + seed % 4), rng=rng)
        while match.legal:
            known = len(match.events)
            match, claims = coached_turn(match, rng)
            turn, *rest = match.events[known:]
            kept = {
                "can_flock": lambda claim, turn=turn: turn.flock == claim.bird,
                "wins": lambda _, match=match, turn=turn: match.state.winners == (turn.seat,),
                "may_draw": lambda _, turn=turn: turn.drew,
                "ends_round": lambda _, rest=rest: WentOut in map(type, rest),
                "collects": lambda _, turn=turn: turn.flock is not None,
                "nears_big_flock": lambda claim, turn=turn: turn.flock != claim.bird,
                "more_to_shed": lambda _, turn=turn: not turn.drew,
            }
            for kind in kept.keys() & claims.keys():
                assert kept[kind](claims[kind]), (seed, kind, turn)
                met[kind] += 1
    assert set(met) == set(kept)
    assert met["can_flock"] > 100


@pytest.mark.parametrize("players", [2, 5])
def test_a_guessed_state_fits_the_view_and_holds_the_whole_deck(players):
    for match in played("cubirds", players, level="random", moves=300).positions():
        if (seat := match.state.to_act) is not None:
            view = match.view(seat)
            state = guessed_state(view, match.events_for(seat), random.Random(0))
            assert CUBIRDS.view(state, seat) == view._replace(last=None, drawn=())
            piles = (tally(state.draw_pile), state.discard, *map(tally, state.rows))
            places = zip(*state.hands, *state.collections, *piles, strict=True)
            assert tuple(map(sum, places)) == FULL_DECK
