"""The arena, and through it, that the levels come in the right order."""

import hashlib
from pathlib import Path

import pytest

from benchmarks import sparring
from benchmarks.strength import greedy_player, naive_player, sparring_player
from games.arena import Computer, Contest, Result, play_games, random_player, summarise
from games.registry import GAMES

CUBIRDS, ASTROBIRDZ = GAMES["cubirds"], GAMES["astrobirdz"]
EASY, MEDIUM, HARD = Computer("easy"), Computer("medium"), Computer("hard", effort=0.02)


def test_each_deal_is_played_from_every_seat():
    # Astrobirdz's greedy player leaves nothing to chance, so each deal has the same winners.
    contest = Contest(ASTROBIRDZ, greedy_player, greedy_player, games=30, players=3)
    shares = [result.share for result in play_games(contest, jobs=1)]
    assert [sum(shares[at : at + 3]) for at in range(0, 30, 3)] == pytest.approx([1] * 10)


def test_a_summary_has_wilsons_interval_and_the_slow_tail():
    results = [Result(float(game < 81), (game / 1000,)) for game in range(263)]
    summary = summarise(results)
    assert (summary.low, summary.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (summary.mean_thinking, summary.p99_thinking) == pytest.approx((0.131, 0.260))


@pytest.mark.parametrize(
    "contest",
    [
        Contest(CUBIRDS, EASY, random_player, 10),
        Contest(CUBIRDS, Computer("beginner"), random_player, 10),
        Contest(CUBIRDS, naive_player, Computer("beginner"), 200),
        Contest(CUBIRDS, EASY, Computer("beginner"), 40),
        Contest(CUBIRDS, MEDIUM, EASY, 40),
        Contest(CUBIRDS, Computer("strong"), MEDIUM, 150),
        Contest(CUBIRDS, HARD, sparring_player, 80),
        Contest(CUBIRDS, HARD, EASY, 40, players=4),
        Contest(ASTROBIRDZ, MEDIUM, EASY, 100),
        Contest(ASTROBIRDZ, HARD, greedy_player, 100),
        Contest(ASTROBIRDZ, Computer("hard", effort=0.1), EASY, 100, players=4),
    ],
)
@pytest.mark.long
def test_the_stronger_player_clearly_wins(contest):
    assert summarise(list(play_games(contest, jobs=1))).low > 1 / contest.players


def test_the_yardstick_is_unchanged():
    source = Path(sparring.__file__).read_text("utf-8").encode()
    assert hashlib.sha256(source).hexdigest()[:16] == "af9d01521b914c58"
