"""Whose time is whose, in a tournament game."""

import random
from dataclasses import replace
from functools import partial

import pytest

from bot.errors import RefusalError
from bot.tables import clock, lobby, play, presence
from bot.tables.ending import places
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue, turn_length
from bot.tournaments.model import PATIENCE
from bot.tournaments.policy import BANKS, TournamentPolicy
from games.match import Match
from games.registry import GAMES
from tests.harness.positions import about_to_win
from tests.harness.tables import run_clock


def dealt(pace="live", players=2):
    seats = tuple(Seat(f"Player {number}", number) for number in range(1, players + 1))
    policy = TournamentPolicy.at_deal(1, 1, pace, players, 0)
    table = Table(1, GAMES["cubirds"], Venue("server", 1, 1), seats, Options(pace), 0)
    dealt = lobby.deal(replace(table, policy=policy), {}, {}, 0)
    return replace(dealt, match=about_to_win(players))


def with_bank(table, seconds):
    """The seat to act has that much left."""
    used = (BANKS[table.pace] - seconds, *table.policy.used[1:])
    return replace(table, policy=replace(table.policy, used=used, ends_at=seconds))


def changed(table, change, now, outages=()):
    after = change(table, now)
    return after.policy.on_change(table, after, now, outages)


def test_a_move_within_a_turn_changes_nothing_that_others_are_shown():
    before = with_bank(dealt(), 100)
    after = changed(
        before, lambda t, now: play.move(t, 1, "lay robin 1 left", None, now), 30, [(5, 15)]
    )
    assert after.turns == before.turns
    assert (after.policy.used, after.policy.ends_at) == (before.policy.used, 100)
    later = clock.tick(after, 100)
    assert (later.is_open, later.policy.ends_at) == (True, 110)


def test_the_time_before_a_late_hand_arrived_is_not_the_players():
    table = changed(with_bank(dealt(), 100), lambda t, now: clock.tick(t, now, notified_at=70), 70)
    assert clock.due_at(table) == 170
    ended = changed(table, clock.tick, 170)
    assert (ended.result.ending, ended.result.winners) == ("time_limit", (1,))


def test_at_a_larger_table_the_rest_play_on_when_a_bank_is_empty():
    table = changed(with_bank(dealt(players=4), 10), clock.tick, 10)
    assert (table.is_open, table.active, table.policy.out_of_time) == (True, [1, 2, 3], (0,))
    assert clock.due_at(table) == 10
    with pytest.raises(RefusalError):
        presence.come_back(table, 1, 11)
    assert table.policy.no_shows(table) == []


def test_the_last_player_at_a_larger_table_wins_at_once():
    table = dealt(players=3)
    table = changed(table, lambda t, now: presence.vacate(t, 0, "away", now), 1)
    assert table.is_open
    table = changed(table, lambda t, now: presence.leave(t, 3, now), 2)
    assert (table.result.winners, places(table)) == ((1,), {1: 0, 2: 2, 0: 3})


@pytest.mark.parametrize("pace", ["slow", "postal"])
def test_no_date_ends_a_slow_game_whose_players_keep_to_the_pace(pace):
    table, now = (
        replace(dealt(pace), match=Match.deal(GAMES["cubirds"], [0, 0], rng=random.Random(1))),
        0,
    )
    while table.turns < 20:
        now += turn_length(pace) - 1
        table = run_clock(table, now)
        turn = table.turns
        while table.turns == turn:
            legal, user_id = table.match.legal, table.to_act + 1
            move = "no-flock" if "no-flock" in legal else legal[0]
            table = changed(table, partial(move_by, user_id, move), now)
    assert (table.is_open, table.clock.missed) == (True, None)


def move_by(user_id, move, table, now):
    return play.move(table, user_id, move, None, now)


@pytest.mark.parametrize("pace", list(PATIENCE))
def test_a_game_that_nobody_can_be_told_of_is_drawn_in_the_end_and_no_sooner(pace):
    table = changed(dealt(pace), lambda t, now: clock.with_heard(t, "untold", now), 0)
    assert run_clock(table, PATIENCE[pace] - 2).is_open
    assert run_clock(table, PATIENCE[pace]).result.ending == "expired"


def test_the_host_may_turn_hints_off_but_never_on():
    assert not play.allow_hints(dealt(), 1, False).options.hints
    with pytest.raises(RefusalError, match="A tournament game has no hints"):
        play.allow_hints(dealt(), 1, True)
