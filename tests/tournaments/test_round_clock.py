"""Whose time is whose, in a tournament game."""

from dataclasses import replace

import pytest

from bot.errors import RefusalError
from bot.tables import clock, lobby, play
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from bot.tournaments.policy import TournamentPolicy
from games.registry import GAMES
from tests.harness.positions import about_to_win


def dealt(limit=100):
    seats, policy = (Seat("Ann", 1), Seat("Bob", 2)), TournamentPolicy(1, limit, 0, (0, 0))
    table = Table(1, GAMES["cubirds"], Venue("server", 1, 1), seats, Options("live"), 0)
    return replace(lobby.deal(replace(table, policy=policy), {}, {}, 0), match=about_to_win())


def changed(table, change, now, outages=()):
    after = change(table, now)
    return after.policy.on_change(table, after, now, outages)


def test_a_move_within_a_turn_changes_nothing_that_others_are_shown():
    before = dealt()
    after = changed(
        before, lambda t, now: play.move(t, 1, "lay robin 1 left", None, now), 30, [(5, 15)]
    )
    assert after.turns == before.turns
    assert (after.policy.used, after.policy.ends_at) == ((0, 0), 100)
    later = clock.tick(after, 100)
    assert (later.is_open, later.policy.used) == (True, (90, 0))


def test_the_time_before_a_late_hand_arrived_is_not_the_players():
    table = changed(dealt(), lambda t, now: clock.tick(t, now, notified_at=70), 70)
    assert clock.tick(table, 100).policy.ends_at == 170
    ended = clock.tick(table, 170)
    assert (ended.result.ending, ended.policy.used, ended.result.winners) == (
        "time_limit",
        (100, 0),
        (1,),
    )


def test_a_game_whose_clock_never_ran_is_drawn_at_the_limit_and_no_sooner():
    month = 30 * 86400
    table = changed(dealt(month), lambda t, now: clock.with_heard(t, "untold", now), 0)
    assert clock.due_at(table) == month
    assert clock.tick(table, month - 1).is_open
    assert clock.tick(table, month).result.ending == "expired"


def test_the_host_may_turn_hints_off_but_never_on():
    assert not play.allow_hints(dealt(), 1, False).options.hints
    with pytest.raises(RefusalError, match="A tournament game has no hints"):
        play.allow_hints(dealt(), 1, True)
