"""What time alone does to a table."""

import pytest

from bot.errors import RefusalError
from bot.outages import Outage
from bot.tables import clock, lobby, presence, rematch, votes
from bot.tables.parts import Person
from bot.times import DAY, HOUR, MINUTE
from tests.harness.tables import ANN, BOB, CAT, dealt, in_lobby, person, run_clock, take_turn


@pytest.mark.parametrize(
    ("pace", "turn", "warning"),
    [("blitz", 60, 20), ("live", 180, 60), ("slow", DAY, 4 * HOUR), ("postal", 3 * DAY, 12 * HOUR)],
)
def test_each_pace_reminds_once_and_then_is_overdue(pace, turn, warning):
    table = dealt(pace=pace)
    assert clock.tick(table, turn - warning - 1) is table
    reminded = clock.tick(table, turn - warning)
    assert (reminded.clock.reminders, clock.due_at(reminded)) == (1, turn)
    assert clock.tick(reminded, turn) is reminded
    assert (clock.overdue(reminded, turn - 1), clock.overdue(reminded, turn)) == (False, True)


@pytest.mark.parametrize(
    ("pace", "outages", "now", "deadline"),
    [
        ("live", [(10, 12)], 12, 180),  # a blip
        ("live", [(-50, -1)], 10, 180),  # before this turn
        ("live", [(100, 130)], 130, 210),
        ("live", [(50, 70), (100, 130)], 130, 230),
        ("live", [(100, DAY)], DAY, DAY + 180),  # never more than a whole turn
        ("blitz", [(10, 500)], 500, 560),
        ("slow", [(HOUR, 2 * HOUR)], 2 * HOUR, DAY),  # far from the deadline
        ("slow", [(DAY - 600, DAY + 600)], DAY + 600, DAY + 1800),
        ("slow", [(HOUR, 3 * DAY)], 3 * DAY, 3 * DAY + 12 * HOUR),
    ],
)
def test_an_outage_gives_back_the_time_that_it_took_once(pace, outages, now, deadline):
    outages = [Outage(*each) for each in outages]
    table = clock.tick(dealt(pace=pace), now, outages)
    assert table.clock.deadline == deadline
    assert clock.tick(table, now + 1, outages).clock.deadline == deadline


def test_late_news_or_a_clock_put_back_gives_a_whole_turn():
    assert clock.tick(dealt(), 100, notified_at=90).clock.deadline == 280
    assert clock.tick(clock.reset_turn_clock(dealt(), 2 * HOUR), HOUR).clock.deadline == HOUR + 180


def test_a_lobby_that_expired_in_an_outage_gets_ten_minutes():
    table = clock.tick(in_lobby(), HOUR, [Outage(60, HOUR)])
    assert (table.status, clock.due_at(table)) == ("lobby", HOUR + 10 * MINUTE)
    assert clock.tick(in_lobby(), HOUR).result.ending == "expired"


def test_passers_by_do_not_keep_a_lobby_alive():
    table = lobby.join(in_lobby(1), person(BOB), 20 * MINUTE)
    assert clock.expires_at(table) == 50 * MINUTE, "a guest who stays gets their wait"
    assert clock.expires_at(presence.leave(table, BOB, 21 * MINUTE)) == 30 * MINUTE
    assert clock.expires_at(lobby.join(table, person(CAT), 49 * MINUTE)) == HOUR


@pytest.mark.parametrize(("made", "presence"), [(0, "away"), (1, "away"), (2, "here")])
def test_a_miss_is_forgiven_only_by_two_turns_made(made, presence):
    table, misses = dealt(3), 0
    while misses < 2:
        if table.to_act == 0 and (misses == 0 or made == 0):
            table, misses = run_clock(table, table.clock.deadline), misses + 1
        else:
            table, made = take_turn(table, table.touched_at), made - (table.to_act == 0)
    assert table.seats[0].presence == presence


def test_a_clockless_game_reminds_then_offers_the_win_and_is_never_void():
    table = dealt(3, pace="none")
    assert not run_clock(table, 2 * DAY - 1).clock.reminded
    waiting = run_clock(table, 3 * DAY - 1)
    assert (waiting.clock.reminders, presence.may_take_win(waiting)) == (1, [])
    with pytest.raises(RefusalError):
        presence.stop(waiting, Person(99), False, 3 * DAY - 1)
    late = run_clock(table, 3 * DAY)
    assert presence.may_take_win(late) == [1, 2]
    assert presence.stop(late, Person(ANN), True, 3 * DAY).is_open
    assert not take_turn(late, 3 * DAY).clock.held_up
    for ended in (
        presence.take_win(late, CAT, 3 * DAY),
        presence.stop(late, Person(99), False, 3 * DAY),
        run_clock(table, 7 * DAY),
    ):
        assert (ended.result.ending, ended.result.winners) == ("forfeit", (1, 2))


def test_a_reminder_delayed_by_an_outage_still_leaves_a_day():
    table = clock.tick(dealt(pace="none"), 4 * DAY, [Outage(DAY, 4 * DAY)])
    assert (table.clock.reminded, clock.due_at(table)) == (True, 5 * DAY)


@pytest.mark.parametrize(("pace", "lasts"), [("live", DAY), ("slow", 14 * DAY), ("none", 14 * DAY)])
def test_an_agreed_pause_stops_the_clock_warns_and_ends(pace, lasts):
    table = votes.ask(votes.ask(dealt(pace=pace), ANN, "pause", 0), BOB, "pause", 0)
    late = run_clock(table, lasts - 1)
    assert (late.paused, late.turns, late.clock.reminders) == (True, 0, 1)
    with pytest.raises(RefusalError):
        presence.stop(late, Person(99), False, lasts - 1)
    over = run_clock(table, lasts)
    assert (over.waiting_for, over.news.topic, over.clock.set_at) == (0, "resumed", lasts)


def test_a_game_that_nobody_plays_warns_before_it_closes():
    paused = run_clock(dealt(), 20 * MINUTE)
    warned = run_clock(paused, paused.touched_at + HOUR - 1)
    assert (paused.paused, paused.clock.reminded, warned.clock.reminded) == (True, False, True)
    assert not presence.come_back(warned, BOB, HOUR).clock.reminded
    assert run_clock(warned, 2 * HOUR).result.ending == "deserted"


def test_an_offer_of_a_rematch_lapses_and_is_news_once():
    offered = rematch.accept(presence.leave(dealt(), ANN, 0), ANN, False, (), 0)
    assert run_clock(offered, 599).news.topic == "rematch"
    lapsed = run_clock(offered, 600)
    assert (lapsed.rematch.votes, lapsed.news, clock.due_at(lapsed)) == ((), None, None)
    assert rematch.accept(rematch.withdraw(offered, ANN), ANN, False, (), 1).news is None
