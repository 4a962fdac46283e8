"""Whole events under the pure rules, held against a separate tally of what happened."""

import asyncio
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count
from statistics import mean

import pytest

from bot.errors import RefusalError
from bot.tables.model import Seat
from bot.tasks import search_in_thread
from bot.times import DAY
from bot.tournaments import entries, progress, round_robin, seating
from bot.tournaments.model import GameId, League, Pairing, Round, Tournament
from bot.tournaments.standings import champions, points, standings
from games.registry import GAMES

SEATS = range(2, max(game.max_players for game in GAMES.values()) + 1)


def signed_up(size, length=None, seats=2, **more):
    tournament = Tournament(1, 1, 1, "cubirds", "", "live", "en", 0, length, seats, **more)
    for user_id in range(1, size + 1):
        tournament = entries.enter(tournament, Seat(f"Player {user_id}", user_id))
    return tournament


def rounds_of(tournament, rng, leavers=0, leave_after=None):
    """Yield it as each round is seated, with random results and any withdrawals in between."""
    tournament = entries.begin(tournament)
    for day in count():
        if not (tournament := progress.next_round(tournament, rng, day * DAY)).is_open:
            return
        yield tournament
        for game, pairing in tournament.undecided.items():
            seats = len(pairing.players)
            tournament = progress.placed(tournament, game, rng.sample(range(seats), seats))
        if len(tournament.rounds) == leave_after:
            for entrant in rng.sample(tournament.active, leavers):
                tournament = entries.withdraw(tournament, entrant + 1)


def meetings(tournament):
    tables = (sorted(pairing.players) for _, pairing in tournament.games())
    return Counter(two for table in tables for two in combinations(table, 2))


def after(*rounds, size):
    return replace(entries.begin(signed_up(size, 4)), rounds=rounds)


def won(*games, bye=None):
    return Round(tuple(Pairing(each, points=(2, 0)) for each in games), bye)


def recomputed(games, byes, rounds, field, removed):
    """Each game gives its players' places."""

    def score(game, p):
        return mean(Fraction((game[p] < game[o]) + (game[p] <= game[o]), 2) for o in game if o != p)

    scores = {p: [score(g, p) for g in games if p in g] + [Fraction(1)] * byes[p] for p in field}
    total = {p: sum(scores[p]) for p in field}
    worth = {
        p: total[p] + (rounds - len(own)) * max(mean(own), Fraction(1, 2))
        for p, own in scores.items()
        if own
    }
    merit = {}
    for p in field:
        met = [(g[p], g[o], o) for g in games if p in g for o in g if o != p]
        level = [(own, other) for own, other, o in met if total[o] == total[p] and o not in removed]
        lead = sum((own < other) - (own > other) for own, other in level)
        opponents = mean([worth[o] for *_, o in met] or worth.values() or [0])
        merit[p] = p not in removed, total[p], lead, opponents
    return {
        p: (1 + sum(m > merit[p] for m in merit.values()), total[p], merit[p][3]) for p in field
    }


@pytest.mark.parametrize("seats", SEATS)
@pytest.mark.parametrize(
    "size", [pytest.param(n, marks=[pytest.mark.long] * (12 < n < 64)) for n in range(3, 65)]
)
def test_every_round_seats_everyone_once_and_the_standings_add_up(size, seats):
    rng, newcomers = random.Random(size * seats), count(size + 1)
    tournament = entries.begin(signed_up(size, rng.choice([None, rng.randint(1, 12)]), seats))
    playing, removed, field = set(range(1, size + 1)), set(), set()
    games, byes = [], Counter()

    def user(entrant):
        return tournament.entrants[entrant].seat.user_id

    while (tournament := progress.next_round(tournament, rng, 0)).is_open:
        latest = tournament.rounds[-1]
        seated = [user(each) for pairing in latest.pairings for each in pairing.players]
        sizes = [len(each.players) for each in latest.pairings]
        assert 2 <= min(sizes) <= max(sizes) <= min(seats, min(sizes) + 1)
        assert len(sizes) == -(-len(seated) // seats)
        if latest.bye is not None:
            assert (seats, byes[user(latest.bye)]) == (2, min(byes[each] for each in playing))
            byes[user(latest.bye)] += 1
            seated.append(user(latest.bye))
        assert sorted(seated) == sorted(playing)
        field |= playing
        if seats == 2 and len(playing) >= 2 * len(tournament.rounds):  # A way must then exist.
            assert not [p for p in latest.pairings if {*map(user, p.players)} in map(set, games)]
        for game, pairing in tournament.undecided.items():
            places = [rng.randrange(2 * seats) for _ in pairing.players]
            tournament = progress.placed(tournament, game, places)
            games.append(dict(zip(map(user, pairing.players), places, strict=True)))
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
            user(each.entrant): (each.place, each.points, each.opponents)
            for each in standings(tournament)
        } == recomputed(games, byes, len(tournament.rounds), field | playing, removed)
    assert len(tournament.rounds) == tournament.length or len(playing) < 2
    assert not removed & set(map(user, champions(tournament)))


@pytest.mark.parametrize("size", [8, 16, 64])
def test_equal_scores_meet_and_one_player_wins_every_game(size):
    *earlier, last = rounds_of(signed_up(size), random.Random(size))
    for tournament in earlier[:3]:
        before = points(tournament)
        assert all(
            before[p.players[0]] == before[p.players[1]] for p in tournament.undecided.values()
        )
    assert list(points(last).values()).count(last.length - 1) == 2
    assert {points(last)[each] for each in last.rounds[-1].pairings[0].players} == {last.length - 1}


@pytest.mark.parametrize(
    ("size", "length"),
    [(3, 3), (4, 3), (5, 5), (6, 4), (6, 5), (7, 7), (8, 6), (10, 9), (13, 12), (14, 12)],
)
def test_at_tables_of_two_nobody_meets_twice_while_a_schedule_exists(size, length):
    for seed in range(200 // size):
        *_, last = rounds_of(signed_up(size, length), random.Random(seed))
        assert set(meetings(last).values()) == {1}, seed


def test_with_more_rounds_than_opponents_everyone_meets_equally_often():
    *_, last = rounds_of(signed_up(6, 10), random.Random(0))
    assert list(meetings(last).values()) == [2] * 15


@pytest.mark.parametrize(
    ("size", "seats", "length"),
    [(5, 2, 5), (12, 2, 11), (9, 4, 4), (16, 4, 5), (8, 4, 3), (4, 4, 3)],
)
def test_in_a_league_everyone_meets_everyone(size, seats, length):
    for seed in range(3):
        *_, last = rounds_of(signed_up(size, None, seats, league=League(1)), random.Random(seed))
        assert (len(meetings(last)), last.length) == (size * (size - 1) // 2, length)


@pytest.mark.parametrize(
    ("size", "seats", "length"), [(10, 3, 6), (15, 3, 7), (12, 4, 5), (13, 4, 6), (25, 5, 6)]
)
def test_everyone_meets_everyone_in_rounds_that_only_just_allow_it(size, seats, length):
    for seed in range(3):
        *_, last = rounds_of(signed_up(size, length, seats, league=League(1)), random.Random(seed))
        assert (len(meetings(last)), len(last.rounds)) == (size * (size - 1) // 2, length)


@pytest.mark.parametrize(
    ("size", "seats", "length"),
    [
        (14, 3, 7),
        (16, 3, 9),
        (18, 3, 9),
        (21, 3, 10),
        (24, 3, 12),
        (20, 4, 7),
        (24, 4, 9),
        (28, 4, 9),
        (32, 4, 12),
    ],
)
def test_a_larger_field_all_meet_in_few_rounds_and_no_two_meet_often(size, seats, length):
    *_, last = rounds_of(signed_up(size, length, seats, league=League(1)), random.Random(0))
    seated = [sorted(who for p in each.pairings for who in p.players) for each in last.rounds]
    assert seated == [list(range(size))] * length
    assert not unmet(last)
    assert max(meetings(last).values()) <= 3


def with_withdrawals(tournament, rounds, leavers, rng):
    """Play a league out, with that many people leaving after that many rounds."""
    *_, last = rounds_of(tournament, rng, leavers, rounds)
    assert len(last.active) == len(tournament.active) - leavers
    return last


def unmet(tournament):
    return set(combinations(tournament.active, 2)) - meetings(tournament).keys()


@pytest.mark.parametrize(("size", "rounds"), [(8, 2), (10, 1), (10, 3), (12, 2)])
def test_one_withdrawal_from_an_even_league_causes_no_repeat(size, rounds):
    for seed in range(8):
        league = signed_up(size, league=League(1))
        last = with_withdrawals(league, rounds, 1, random.Random(seed))
        assert (unmet(last), set(meetings(last).values())) == (set(), {1}), seed


@pytest.mark.parametrize(
    ("size", "rounds", "leavers"), [(7, 5, 1), (9, 6, 1), (8, 4, 2), (10, 6, 2)]
)
def test_the_repeats_that_withdrawals_force_keep_nobody_from_meeting(size, rounds, leavers):
    for seed in range(20):
        league = signed_up(size, league=League(1))
        assert not unmet(with_withdrawals(league, rounds, leavers, random.Random(seed))), seed


def test_a_withdrawal_keeps_a_plan_that_still_shares_people_out_evenly():
    first = next(rounds_of(signed_up(16, 5, 4, league=League(1)), random.Random(0)))
    second = seating.with_next_round(entries.withdraw(first, 1), random.Random(0))
    planned = {frozenset(table) - {0} for table in first.league.plan[0]}
    assert {frozenset(each.players) for each in second.rounds[-1].pairings} == planned


def test_a_league_with_too_few_rounds_for_all_to_meet_still_seats_everyone():
    *_, last = rounds_of(signed_up(12, 4, 4, league=League(1)), random.Random(0))
    seated = [sorted(who for p in each.pairings for who in p.players) for each in last.rounds]
    assert seated == [list(range(12))] * 4


def test_the_search_for_a_schedule_counts_those_who_have_already_met():
    rows = [(0, 1, 2), (3, 4, 5), (6, 7, 8)]
    met = {frozenset(two) for row in rows for two in combinations(row, 2)}
    to_meet = set(map(frozenset, combinations(range(9), 2))) - met
    rest = round_robin.schedule(range(9), [3, 3, 3], 3, to_meet, random.Random(0))
    more = {frozenset(two) for each in rest for table in each for two in combinations(table, 2)}
    assert (len(rest), len(more), len(met | more)) == (3, 27, 36)


def test_the_search_for_a_schedule_gives_the_same_rounds_for_the_same_seed():
    to_meet = set(map(frozenset, combinations(range(10), 2)))
    first, again, other = (
        round_robin.schedule(range(10), [3, 3, 2, 2], 6, to_meet, random.Random(seed))
        for seed in (0, 0, 1)
    )
    assert first == again != other


def test_the_search_looks_past_a_schedule_in_which_two_always_sit_together():
    to_meet = set(map(frozenset, combinations(range(12), 2)))
    rounds = round_robin.schedule(range(12), [4, 4, 4], 5, to_meet, random.Random(0))
    met = Counter(frozenset(two) for each in rounds for t in each for two in combinations(t, 2))
    assert (met.keys(), max(met.values())) == (to_meet, 3)


async def test_the_search_for_a_schedule_ends_when_nobody_waits_for_it():
    to_meet, loop = set(map(frozenset, combinations(range(40), 2))), asyncio.get_running_loop()
    began, outcome = asyncio.Event(), loop.create_future()

    def search():
        loop.call_soon_threadsafe(began.set)
        ended = "cut short"
        with suppress(asyncio.CancelledError):
            ended = round_robin.schedule(range(40), [5] * 8, 12, to_meet, random.Random(0))
        loop.call_soon_threadsafe(outcome.set_result, ended)

    waiting = asyncio.create_task(search_in_thread(search))
    await began.wait()
    waiting.cancel()
    assert await outcome == "cut short"


def test_nine_at_four_seats_are_three_tables_of_three_who_meet_no_one_twice():
    for seed in range(10):
        *_, last = rounds_of(signed_up(9, seats=4), random.Random(seed))
        assert [len(pairing.players) for _, pairing in last.games()] == [3] * 9
        assert set(meetings(last).values()) == {1}


def test_larger_tables_are_seated_by_score():
    _, second, _ = rounds_of(signed_up(16, seats=4), random.Random(0))
    scores = [{points(second)[each] for each in p.players} for p in second.undecided.values()]
    assert scores == [{1}, {Fraction(2, 3)}, {Fraction(1, 3)}, {0}]


@pytest.mark.parametrize(
    ("places", "thirds"), [((0, 1, 2, 3), (3, 2, 1, 0)), ((0, 0, 1, 1), (2.5, 2.5, 0.5, 0.5))]
)
def test_points_go_by_place(places, thirds):
    tournament = progress.placed(
        after(Round((Pairing((0, 1, 2, 3)),)), size=4), GameId(0, 0), places
    )
    assert tuple(3 * points(tournament)[each] for each in range(4)) == thirds


def test_the_bye_goes_to_the_lowest_who_can_take_it():
    for seed in range(30):
        rng = random.Random(seed)
        *_, tournament = rounds_of(signed_up(9, 2), rng)
        for game, pairing in tournament.undecided.items():
            tournament = progress.decided(tournament, game, pairing.players[:1])
        for user_id in rng.sample(range(1, 10), 2):
            tournament = entries.withdraw(tournament, user_id)
        had, totals = {each.bye for each in tournament.rounds}, points(tournament)
        bye = seating.with_next_round(replace(tournament, length=3), rng).rounds[-1].bye
        assert totals[bye] == min(totals[each] for each in {*tournament.active} - had)


def test_a_bye_costs_no_tie_break():
    rounds = won((1, 2), (3, 4), bye=0), won((0, 1), (2, 3), bye=4), won((4, 0), (1, 3), bye=2)
    order = [each.entrant for each in standings(after(*rounds, size=5))]
    assert order.index(0) < order.index(1)
    firsts = Counter()
    for seed in range(400):
        rng = random.Random(seed)
        *_, last = rounds_of(signed_up(5), rng)
        for game, pairing in last.undecided.items():
            last = progress.decided(last, game, [rng.choice(pairing.players)])
        table, had = standings(last), {each.bye for each in last.rounds}
        level = [each for each in table if each.points == table[0].points]
        if len({each.entrant in had for each in level}) == 2:
            firsts.update((each.entrant in had, each.place == 1) for each in level)
    with_bye, without = (
        firsts[b, True] / (firsts[b, True] + firsts[b, False]) for b in (True, False)
    )
    assert with_bye >= 0.8 * without, firsts


def test_an_opponents_withdrawal_costs_no_tie_break():
    """0 and 1 are level. 0 beat someone who then left, and 1 beat someone who went on to draw."""
    drawn = Pairing((3, 4), points=(1, 1)), Pairing((0, 1), points=(1, 1))
    tournament = entries.withdraw(after(won((0, 2), (1, 3), bye=4), Round(drawn), size=5), 3)
    first, second = (next(s for s in standings(tournament) if s.entrant == e) for e in (0, 1))
    assert (first.place, first.opponents) == (second.place, second.opponents)


def test_a_table_that_is_not_yet_dealt_is_played_by_those_who_are_left():
    tournament, game = after(Round((Pairing((0, 1, 2, 3)),)), size=4), GameId(0, 0)
    tournament = progress.without_dropouts(entries.withdraw(tournament, 2), game)
    assert tournament.pairing(game) == Pairing((0, 2, 3))
    tournament = entries.withdraw(entries.withdraw(tournament, 1), 3)
    assert points(progress.without_dropouts(tournament, game))[3] == 1


def test_a_tournament_takes_3_to_64():
    with pytest.raises(RefusalError, match="needs 3 entrants, and this one has 2"):
        entries.begin(signed_up(2))
    with pytest.raises(RefusalError, match="full, with 64"):
        signed_up(65)
