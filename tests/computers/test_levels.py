"""What holds for every level in every game."""

import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from games.astrobirdz.events import Exchange
from games.chance import RecordedLuck
from games.coach import advise, explain
from games.computers import LEVELS, choose
from games.cubirds.events import NewRound, Turn
from games.cubirds.species import spread, tally
from games.errors import IllegalMoveError
from games.jit import compiled
from games.match import Match
from tests.computers.positions import LITTLE_EFFORT, TWIN_DECK, move_of, played

TABLES = [
    ("cubirds", 2, {}),
    ("cubirds", 3, {"refill_side": "left"}),
    ("cubirds", 5, {}),
    ("astrobirdz", 2, {}),
    ("astrobirdz", 2, {"deck": TWIN_DECK, "hands": 4}),
    ("astrobirdz", 3, {"deck": TWIN_DECK, "hands": 4}),
    ("astrobirdz", 6, {"hands": 2}),
]


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", f"from tests.computers.positions import played\n{code}"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=True,
    ).stdout


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("game_id", "players", "options"), TABLES)
def test_a_level_plays_a_whole_game(game_id, players, options, level):
    match = played(game_id, players, options, level)
    assert match.state.winners
    assert match.state.turns < 200


@pytest.mark.parametrize(("game_id", "players", "options"), TABLES)
def test_a_level_takes_over_at_any_step_of_anyones_game(game_id, players, options):
    positions = [m for m in played(game_id, players, options, "random").positions() if m.legal]
    for match in positions[:25] + positions[-25:]:
        for level in LEVELS:
            assert move_of(match, level, effort=1e-6) in match.legal


def advice(match):
    """Every hint that the seat to act could get, and all that it or a spectator has seen."""
    seat, names = match.state.to_act, "ABCD"[: match.players]
    known = match.game, match.view(seat), match.events_for(seat)
    hints = [explain(*known, (move,)) for move in match.legal], advise(*known, 0, LITTLE_EFFORT)
    return hints, match.seen(seat, names), match.seen(None, names), match.headline(names)


def other_cubirds_start(match, rng):
    """Swap a card that a rival never showed with the bottom one, and stir the undrawn cards."""
    start, rival = match.start, (match.state.to_act + 1) % match.players
    turns = [event for event in match.events if isinstance(event, Turn) and event.seat == rival]
    shown = {bird for turn in turns for bird in (turn.bird, turn.flock)}
    hand, pile = spread(start.hands[rival]), list(start.draw_pile)
    drawn = len(pile) - len(match.state.draw_pile)
    pile[drawn:] = rng.sample(pile[drawn:], len(pile) - drawn)
    at = rng.randrange(len(hand))
    if {hand[at], pile[-1]} & shown or any(isinstance(e, NewRound) for e in match.events):
        return None
    hand[at], pile[-1] = pile[-1], hand[at]
    hands = (*start.hands[:rival], tally(hand), *start.hands[rival + 1 :])
    return start._replace(hands=hands, draw_pile=tuple(pile))


def other_astrobirdz_start(match, rng):
    """Swap a card that a rival has neither played nor exchanged with an undealt one."""
    start, rival = match.start, (match.state.to_act + 1) % match.players
    dealt = {start.deal.turned, *(card for hand in start.hands for card in hand)}
    moved = {card for e in match.events if isinstance(e, Exchange) for card in e.gave + e.got}
    hidden = sorted(set(match.state.hands[rival]) - moved)
    if not hidden:
        return None
    hand = list(start.hands[rival])
    hand[hand.index(rng.choice(hidden))] = rng.choice([c for c, _ in start.deck if c not in dealt])
    hands = (*start.hands[:rival], tuple(sorted(hand)), *start.hands[rival + 1 :])
    return start._replace(hands=hands, deals=(start.deal._replace(hands=hands),))


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(
    ("game_id", "other_start"),
    [("cubirds", other_cubirds_start), ("astrobirdz", other_astrobirdz_start)],
)
def test_unseen_cards_never_change_a_move_or_advice(game_id, other_start, players):
    tried = Counter()
    for seed in range(90):
        match = played(game_id, players, seed=seed, moves=seed % 9)
        start = other_start(match, random.Random(seed))
        if start is None:
            continue
        other = Match.at(match.game, start)
        try:
            for move in match.moves:
                other = other.play(move, RecordedLuck(match.outcomes))
        except IllegalMoveError:
            continue  # the rival could not have made the same moves with that card
        if other.state.turns == match.state.turns and other.state.hands != match.state.hands:
            tried[match.state.phase] += 1
            for level in LEVELS:
                assert move_of(other, level, seed) == move_of(match, level, seed)
            assert advice(other) == advice(match)
    assert tried.total() >= 25
    assert len(tried) >= 2


@pytest.mark.long
def test_the_same_seed_gives_the_same_moves_in_another_process():
    games = [(game, 3, None, level) for game in ("cubirds", "astrobirdz") for level in LEVELS]
    there = run_python(f"print([played(*game).moves for game in {games}])", PYTHONHASHSEED="7")
    assert there.strip() == str([played(*game).moves for game in games])


def test_only_strong_and_hard_load_numpy():
    code = """
import sys, games.arena, games.coach, bot.cli.arena, bot.cli.records
for level in ("beginner", "easy", "medium"):
    played("cubirds", 2, level=level), played("astrobirdz", 2, level=level)
for match in (played("cubirds", 2, moves=4), played("astrobirdz", 2, moves=4)):
    seat = match.state.to_act
    games.coach.explain(match.game, match.view(seat), match.events_for(seat), match.legal[:1])
print(sorted({"numpy", "numba"} & set(sys.modules)))
"""
    assert run_python(code).strip() == "[]"


def test_compiling_works_with_nowhere_to_cache():
    # Numba refuses to cache a function without a file, just as one in a read-only place.
    namespace = {}
    exec(compile("def double(x): return 2 * x", "nowhere.py", "exec"), namespace)
    assert compiled(namespace["double"])(21) == 42


@pytest.mark.parametrize(
    ("game_id", "level", "effort", "cause"),
    [
        ("chess", "easy", 1, "no game called"),
        ("cubirds", "memory", 1, "no level called"),
        ("cubirds", "hard", 0, "effort"),
        ("cubirds", "hard", 1.5, "effort"),
    ],
)
def test_bad_arguments_are_named(game_id, level, effort, cause):
    match = played("cubirds", 2, moves=0)
    with pytest.raises(ValueError, match=cause):
        choose(game_id, match.view(match.state.to_act), (), level, 0, effort)


def test_there_is_no_move_out_of_turn():
    match = played("cubirds", 2, moves=0)
    with pytest.raises(IllegalMoveError, match="not your turn"):
        choose("cubirds", match.view(1 - match.state.to_act), (), "medium", 0)
