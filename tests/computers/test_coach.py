"""Hints and reviews."""

import pickle

import pytest

from games.coach import Judgement, Mistake, Review, judge, largest_swing, review
from tests.computers.positions import (
    LITTLE_EFFORT,
    TWIN_DECK,
    one_lay_from_winning,
    played,
)

TABLES = [
    ("cubirds", 2, {}),
    ("cubirds", 4, {}),
    ("astrobirdz", 2, {}),
    ("astrobirdz", 3, {"deck": TWIN_DECK, "hands": 3}),
]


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
    names = [f"Player {seat + 1}" for seat in range(players)]
    assert "Player " in largest_swing(match, found, 1, names).sentence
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


def passed_up_win():
    match = one_lay_from_winning()
    for move in ("lay owl 2 left", "no-draw", "lay robin 1 left", "no-draw", "flock flamingo"):
        match = match.play(move)
    return match


def test_passing_up_a_win_is_the_mistake():
    match = passed_up_win()
    (mistake,) = review(match, 0, 0, effort=0.2).mistakes
    assert mistake[:3] == (1, "lay owl 2 left", "lay duck 1 left")
    assert mistake.loss > 0.2
    assert match.before(mistake.move_index).state == match.start


def test_each_mistake_leads_back_to_its_position():
    match = played("cubirds", 2, level="random", moves=60)
    mistakes = review(match, 1, 0, effort=0.1).mistakes
    assert mistakes
    for mistake in mistakes:
        before = match.before(mistake.move_index)
        assert (before.state.to_act, before.state.turns + 1) == (1, mistake.turn)
        assert match.moves[mistake.move_index] == mistake.played
        assert mistake.better in before.legal


def test_another_try_is_compared_with_the_move_played_and_the_best():
    (mistake,) = review(passed_up_win(), 0, 0, effort=0.2).mistakes
    best, same, other = (
        judge(passed_up_win(), 0, 0, move, mistake.better, 0, effort=0.2)
        for move in ("lay duck 1 left", "lay owl 2 left", "lay parrot 3 left")
    )
    assert {each.best for each in (best, same, other)} == {"lay duck 1 left"}
    assert (best.over_played > 0.2, best.behind_best) == (True, 0)
    assert (same.over_played, same.behind_best) == (0, best.over_played)
    assert other.behind_best > 0.2
    assert "best move" in best.words()
    assert "was played" in same.words()


@pytest.mark.parametrize(
    ("over_played", "behind_best", "expected"),
    [
        (-0.1, 0.3, "worse than the move played, by about 10%"),
        (0.2, 0, "as good as the best"),
        (0.05, 0.15, "5% better than the move played, and 15% behind"),
        (0, 0.2, "as good as the move played, and 20% behind"),
    ],
)
def test_a_judgement_in_words(over_played, behind_best, expected):
    assert expected in Judgement("a", "b", "c", over_played, behind_best).words()


@pytest.mark.parametrize(
    ("seat", "index", "move"),
    [(0, 0, "draw"), (1, 0, "lay duck 1 left"), (0, 5, "draw"), (0, -1, "draw")],
)
def test_only_a_move_that_was_open_is_judged(seat, index, move):
    with pytest.raises(ValueError, match=r"not open to you|no such move"):
        judge(passed_up_win(), seat, index, move, "lay duck 1 left", 0)


@pytest.mark.parametrize(
    ("chart", "blamed", "turn", "told"),
    [
        ((0.9, 0.2, 0.3, 0.3), True, 1, "from 90% to 20%. Ann laid 1 owl. There was"),
        ((0.9, 0.2, 0.3, 0.3), False, 1, "no clear mistake"),
        ((0.2, 0.9, 0.8, 0.8), False, 1, "a good move"),
        ((0.5, 0.5, 0.1, 0.1), False, 2, "Bob laid 1 robin. That was a strong"),
        ((0.5, 0.5, 0.9, 0.9), False, 2, "helped you"),
        ((0.5, 0.5, 0.5, 0.8), False, 3, "luck played a part"),
    ],
)
def test_the_largest_swing_is_explained(chart, blamed, turn, told):
    match = passed_up_win().before(4).play("no-flock").play("lay parrot 3 left").play("draw")
    match = match.play("no-flock") if "no-flock" in match.legal else match
    mistakes = (Mistake(1, "lay owl 2 left", "lay duck 1 left", 0.5, 0),) * blamed
    found = Review(tuple((chance, 1 - chance) for chance in chart), mistakes)
    swing = largest_swing(match, found, 0, ["Ann", "Bob"])
    assert swing.turn == turn
    assert f"from {chart[turn - 1]:.0%} to {chart[turn]:.0%}" in swing.sentence
    assert told in swing.sentence


def test_a_game_with_no_turn_has_no_swing():
    assert (
        largest_swing(one_lay_from_winning(), Review(((0.5, 0.5),), ()), 0, ["Ann", "Bob"]) is None
    )


def test_good_play_is_not_blamed_for_the_reviews_own_noise():
    for seed in range(4):
        match = played("cubirds", 2, level="hard", seed=seed)
        assert all(mistake.loss < 0.1 for mistake in review(match, 0, 0, LITTLE_EFFORT).mistakes)


def test_a_bad_seat_is_refused():
    with pytest.raises(ValueError, match="seat must be from 0 to 1"):
        review(one_lay_from_winning(), 2, 0)
