"""Hints and reviews."""

import pickle
import re

import pytest

from games.astrobirdz.cards import Rule
from games.coach import explain, review
from games.computers import computer_module
from tests.computers.positions import (
    LITTLE_EFFORT,
    TWIN_DECK,
    astrobirdz,
    cubirds,
    move_of,
    one_lay_from_winning,
    played,
)

TABLES = [
    ("cubirds", 2, {}),
    ("cubirds", 4, {}),
    ("astrobirdz", 2, {}),
    ("astrobirdz", 3, {"deck": TWIN_DECK, "hands": 3}),
]


def reason(match, move):
    seat = match.state.to_act
    reasons = computer_module(match.game, "reasons")
    return reasons.explain(match.view(seat), match.events_for(seat), move)


def test_a_hint_gives_the_move_and_why():
    match = one_lay_from_winning()
    assert move_of(match, "hard") == "lay duck 1 left"
    assert "wins the game" in explain(match.game, match.view(0), (), "lay duck 1 left")


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        (["lay duck 1 left"], "takes 2 owls, which completes a flock of owls"),
        (["lay duck 2 left"], "takes 1 robin, which leaves you 4 robins short of a flock"),
        (["lay duck 1 right"], "gives up 1 duck and lets you draw"),
        (["lay duck 1 right", "draw"], "adds 2 cards to your hand"),
        (
            ["lay duck 1 left", "flock owl"],
            "collects 1 owl, which gives you 2 of the 7 species you need",
        ),
        (["lay duck 1 left", "no-flock"], "keeps your owls: you are 1 owl short of a big flock"),
    ],
)
def test_cubirds_reasons_state_facts(moves, expected):
    rows = ["owl owl duck", "robin duck", "magpie robin", "warbler magpie"]
    match = cubirds(rows, ["owl duck robin", "parrot parrot"], ["toucan", "toucan"])
    for move in moves[:-1]:
        match = match.play(move)
    assert reason(match, moves[-1]) == expected


def test_ending_the_round_is_a_reason():
    rows = ["owl duck", "robin duck", "magpie robin", "warbler magpie"]
    match = cubirds(rows, ["parrot", "owl owl robin"], ["toucan", "toucan"])
    assert reason(match, "lay parrot 1 left") == "gives up 1 parrot, which lets you end the round"
    declining = reason(match.play("lay parrot 1 left"), "no-draw")
    assert declining == "ends the round, so your rival discards 3 cards"


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        (["play yellow 8"], "cannot be beaten, so it wins at least 1 point"),
        (["play blue 9"], "is the highest blue left against you, so only a trump can beat it"),
        (["play blue 9", "play yellow 3"], "trumps the trick for 3 points"),
        (["play green 2", "play green 1"], "lets this trick go and saves green 8 for later"),
    ],
)
def test_astrobirdz_reasons_state_facts(moves, expected):
    hands = [
        "blue 1, blue 9, green 2, pink 4, yellow 8",
        "green 1, green 8, pink 1, pink 2, yellow 3",
    ]
    match = astrobirdz(hands, "yellow 9", Rule("number", 2, (3,)), ["go-first", *moves[:-1]])
    assert reason(match, moves[-1]) == expected


@pytest.mark.parametrize(("game_id", "players", "options"), TABLES)
def test_every_legal_move_has_a_clause(game_id, players, options):
    for match in played(game_id, players, options, "random", moves=150).positions():
        for move in match.legal:
            assert re.fullmatch(r"[a-z][a-z0-9 ,:']{10,180}", reason(match, move))


@pytest.mark.parametrize(("game_id", "players", "options"), TABLES)
def test_a_review_charts_every_turn_and_ends_at_the_result(game_id, players, options):
    match = played(game_id, players, options, "easy")
    found = review(match, 1, 0, effort=0.05)
    assert len(found.chances) == match.state.turns + 1
    for chances in found.chances:
        assert len(chances) == players
        assert min(chances) >= 0
        assert sum(chances) == pytest.approx(1)
    assert tuple(seat for seat, won in enumerate(found.chances[-1]) if won) == match.state.winners
    assert len(found.mistakes) <= 3
    assert pickle.loads(pickle.dumps(found)) == review(
        pickle.loads(pickle.dumps(match)), 1, 0, effort=0.05
    )


@pytest.mark.parametrize("moves", [0, 1, 7])
@pytest.mark.parametrize("game_id", ["cubirds", "astrobirdz"])
def test_a_game_cut_short_is_reviewed_as_far_as_it_went(game_id, moves):
    match = played(game_id, 2, moves=moves)
    chances = review(match, 0, 0, LITTLE_EFFORT).chances
    assert len(chances) == match.state.turns + 1
    assert 0 < chances[-1][0] < 1


def test_passing_up_a_win_is_the_mistake():
    match = one_lay_from_winning()
    for move in ("lay owl 2 left", "no-draw", "lay robin 1 left", "no-draw", "flock flamingo"):
        match = match.play(move)
    (mistake,) = review(match, 0, 0, effort=0.2).mistakes
    assert mistake[:3] == (1, "lay owl 2 left", "lay duck 1 left")
    assert mistake.loss > 0.2


def test_good_play_is_not_blamed_for_the_reviews_own_noise():
    for seed in range(4):
        match = played("cubirds", 2, level="hard", seed=seed)
        assert all(mistake.loss < 0.1 for mistake in review(match, 0, 0, LITTLE_EFFORT).mistakes)


def test_a_bad_seat_is_refused():
    with pytest.raises(ValueError, match="seat must be from 0 to 1"):
        review(one_lay_from_winning(), 2, 0)
