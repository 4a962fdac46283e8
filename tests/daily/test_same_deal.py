"""One secret gives one game, and a deal is chosen by playing it."""

import json
import os
import subprocess
import sys
from itertools import count

import pytest

from games import daily
from games.arena import Computer, random_player
from games.daily import CARELESS, PLAYER, Score, Secret, find_candidate, play_out, score
from games.records import read_record, write_record
from games.registry import GAMES

each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
EASY, MEDIUM = Computer("easy"), Computer("medium")


def played(game, key, player=random_player):
    secret = Secret(key)
    return play_out(secret.deal(game, game.daily.options), secret, player)


def records():
    return [write_record(played(game, key, EASY)) for game in GAMES.values() for key in "inp"]


def test_the_same_moves_meet_the_same_luck_and_replies_in_any_process():
    code = "import json, tests.daily.test_same_deal as t; print(json.dumps(t.records()))"
    here = json.loads(json.dumps(records()))
    assert played(GAMES["cubirds"], "i", EASY).outcomes, "it must reshuffle, to test the luck"
    for hash_seed in "12":
        env = {**os.environ, "PYTHONHASHSEED": hash_seed}
        assert json.loads(subprocess.check_output([sys.executable, "-c", code], env=env)) == here


@each_game
def test_another_secret_is_another_deal_and_a_record_holds_no_secret(game):
    first, second = Secret(), Secret()
    assert first.deal(game, {}).start != second.deal(game, {}).start
    match = played(game, first.key)
    record = json.dumps(write_record(match))
    assert read_record(record).state == match.state
    assert first.key not in record + repr(first)


@each_game
def test_a_candidate_beats_careless_play_and_carries_the_experts_score(game, monkeypatch):
    keys = map(str, count())
    monkeypatch.setattr(daily, "Secret", lambda: Secret(next(keys)))
    found = [find_candidate(game, game.daily.options, MEDIUM) for _ in range(6)]
    assert {each.suits for each in found} == {True, False}
    for secret, par, punishes in found:
        start = secret.deal(game, game.daily.options)
        assert punishes
        assert par == score(play_out(start, secret, MEDIUM))
        for number, player in enumerate(CARELESS):
            assert PLAYER not in play_out(start, secret, player, number).state.winners


def test_cubirds_counts_the_winners_own_turns():
    game = GAMES["cubirds"]
    matches = [played(game, key, MEDIUM) for key in "abcdef"]
    assert {score(match).won for match in matches} == {True, False}
    for match in matches:
        turns = sum(end.state.to_act == PLAYER for end in match.turn_ends())
        won = match.state.winners == (PLAYER,)
        assert score(match) == (won, -turns if won else sum(match.state.collections[PLAYER]))
    assert Score(True, -9) > Score(True, -30) > Score(False, 12)
    assert game.daily.in_words(True, -9) == "Won in 9 turns"


def test_astrobirdz_counts_the_margin_over_three_hands():
    game = GAMES["astrobirdz"]
    match = played(game, "a")
    own, other = match.state.scores
    assert (match.state.hand_number, score(match)) == (3, (own > other, own - other))
    told = [game.daily.in_words(points > 0, points) for points in (1, 0, -4)]
    assert told == ["Won by 1 point", "Level on points", "Lost by 4 points"]
