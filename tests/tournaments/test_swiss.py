"""Whole tournaments under the pure rules, held against a separate tally of what happened."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count

import pytest

from bot.errors import RefusalError
from bot.tables.model import Seat
from bot.tournaments import entries, progress, swiss
from bot.tournaments.model import Pairing, Round, Tournament


def signed_up(size, length=None):
    tournament = Tournament(1, 1, 1, "cubirds", "", "live", "en", 0, length)
    for user_id in range(1, size + 1):
        tournament = entries.enter(tournament, Seat(f"Player {user_id}", user_id))
    return tournament


def play_round(tournament, rng):
    tournament = progress.next_round(tournament, rng, 0)
    for index in tournament.undecided:
        tournament = progress.decided(tournament, index, tournament.pairings[index].players[1:])
    return tournament


def recomputed(games, byes, field, removed):
    """`games` holds each player's side of each game: them, their opponent and their score."""
    points = {p: byes[p] + sum(score for who, _, score in games if who == p) for p in field}
    met = {p: sum(points[other] for who, other, _ in games if who == p) for p in field}
    beaten = {p: sum(s * points[other] for who, other, s in games if who == p) for p in field}
    merit = {p: (p not in removed, points[p], met[p], beaten[p]) for p in field}
    return {p: (1 + sum(m > merit[p] for m in merit.values()), points[p], met[p]) for p in field}


@pytest.mark.parametrize("size", range(3, 65))
def test_every_round_pairs_everyone_once_and_the_standings_add_up(size):
    rng, newcomers = random.Random(size), count(size + 1)
    tournament = entries.begin(signed_up(size, rng.choice([None, rng.randint(1, 12)])))
    playing, removed, field = set(range(1, size + 1)), set(), set()
    games, byes = [], Counter()

    def user(entrant):
        return tournament.entrants[entrant].seat.user_id

    while (tournament := progress.next_round(tournament, rng, 0)).is_open:
        latest = tournament.rounds[-1]
        seated = [user(each) for pairing in latest.pairings for each in pairing.players]
        if latest.bye is not None:
            assert byes[user(latest.bye)] == min(byes[each] for each in playing)
            byes[user(latest.bye)] += 1
            seated.append(user(latest.bye))
        assert sorted(seated) == sorted(playing)
        field |= playing
        if len(playing) >= 2 * len(tournament.rounds):  # then a round with no repeat must exist
            met = {(who, other) for who, other, _ in games}
            assert not met & {tuple(map(user, each.players)) for each in latest.pairings}
        for index, pairing in enumerate(latest.pairings):
            losers = rng.choice(
                [pairing.players[:1], pairing.players[1:]] * 4 + [(), pairing.players]
            )
            tournament = progress.decided(tournament, index, losers)
            for own, other in (pairing.players, pairing.players[::-1]):
                score = int(own not in losers) if losers else Fraction(1, 2)
                games.append((user(own), user(other), score))
        for user_id in sorted(playing):
            if (luck := rng.random()) < 0.08:
                playing.remove(user_id)
                removed |= {user_id} if luck < 0.02 else set()
                leave = entries.remove if luck < 0.02 else entries.withdraw
                tournament = leave(tournament, user_id)
        for user_id in (next(newcomers), rng.randint(1, size)):
            room = user_id in field or len(field | playing) < 64
            in_time = len(tournament.rounds) <= tournament.length / 2
            expected = room and in_time and user_id not in playing | removed
            before = tournament
            with suppress(RefusalError):
                tournament = entries.enter(tournament, Seat("Late", user_id))
                playing.add(user_id)
            assert (tournament != before) == expected
        assert {
            user(each.entrant): (each.place, each.points / 2, each.opponents / 2)
            for each in swiss.standings(tournament)
        } == recomputed(games, byes, field | playing, removed)
    assert len(tournament.rounds) == tournament.length or len(playing) < 2
    assert not removed & set(map(user, swiss.champions(tournament)))


@pytest.mark.parametrize("size", [8, 16, 64])
def test_equal_scores_meet_and_one_player_wins_every_game(size):
    tournament, rng = entries.begin(signed_up(size)), random.Random(size)
    for _ in range(tournament.length):
        before = swiss.points(tournament)
        tournament = play_round(tournament, rng)
        assert all(before[a] == before[b] for a, b in (p.players for p in tournament.pairings))
    tournament = progress.next_round(tournament, rng, 0)
    (champion,) = swiss.champions(tournament)
    assert swiss.points(tournament)[champion] == 2 * tournament.length


@pytest.mark.parametrize("size", [3, 4])
def test_the_smallest_fields_play_everyone_once(size):
    tournament, rng = entries.begin(signed_up(size)), random.Random(size)
    for _ in range(3):
        tournament = play_round(tournament, rng)
    games = [pairing.players for each in tournament.rounds for pairing in each.pairings]
    assert len(games) == len(set(games)) == size * (size - 1) // 2


def test_the_bye_goes_to_the_lowest_score_that_has_had_none():
    first = Round((Pairing((0, 1), points=(2, 0)), Pairing((2, 3), points=(1, 1))), bye=4)
    tournament = replace(entries.begin(signed_up(5)), rounds=(first,))
    assert {swiss.pair(tournament, random.Random(seed)).bye for seed in range(20)} == {1}


def test_a_tournament_takes_3_to_64():
    with pytest.raises(RefusalError, match="needs 3 entrants, and this one has 2"):
        entries.begin(signed_up(2))
    with pytest.raises(RefusalError, match="full, with 64"):
        signed_up(65)
