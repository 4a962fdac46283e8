"""Deadlines, the autopilot, expiry, and outages."""

import pytest

from bot.tables import play
from bot.times import DAY, HOUR, MINUTE
from tests.harness import simulator
from tests.harness.club import control, labels, text
from tests.harness.positions import astrobirdz, cubirds

RAN_OUT = "ran out of time"


def reminders(person):
    return [message for message in person.dms if "⏰" in (message.content or "")]


@pytest.mark.parametrize(("pace", "turn"), [(None, 3 * MINUTE), ("slow", DAY)])
async def test_one_reminder_and_then_the_autopilot_moves(club, pace, turn):
    table = await club.start(
        cubirds(("2 robin owl toucan", "duck")), **{"pace": pace} if pace else {}
    )
    assert table.clock.deadline == club.services.now() + turn
    assert f"<t:{int(table.clock.deadline)}:R>" in text(club.board())
    await club.wait(turn - 10)
    assert (len(reminders(club.ann)), (await club.table()).turns) == (1, 0)
    await club.wait(10)
    assert (len(reminders(club.ann)), (await club.table()).turns) == (0, 1), "overtaken"
    assert f"Ann {RAN_OUT}" in text(club.board())
    assert not labels(club.ann.hand)
    await club.play(1)
    assert RAN_OUT not in text(club.board())


async def test_a_turn_has_one_deadline_and_the_autopilot_finishes_it(club):
    table = await club.start(cubirds(("robin 4 owl duck", "duck")))
    await club.wait(100)
    await club.ann.tap(club.ann.hand, "1 robin", "Row 1 left")
    assert (await club.table()).clock.deadline == table.clock.deadline
    await club.wait(80)
    assert (await club.table()).match.moves == ("lay robin 1 left", "flock owl")


async def miss_a_turn(club, seat):
    while (await club.table()).to_act != seat:
        await club.play(1)
    await club.wait(3 * MINUTE)


async def test_after_two_misses_running_the_autopilot_keeps_the_seat(club):
    await club.start("cubirds", club.people)
    await miss_a_turn(club, 0)
    while (await club.table()).seats[0].on_notice:
        await club.play(1)
    await miss_a_turn(club, 0)
    assert (await club.table()).active == [0, 1, 2], "two moves in between forgive the first"
    await miss_a_turn(club, 0)
    assert "away, on autopilot" in text(club.board())
    assert "missed two turns" in club.ann.dms[-1].content, "a new message, so that it notifies"
    assert "I'm back" in await club.ann.refused("cubirds draw")
    table = await club.play(4)
    assert (table.active, table.host) == ([1, 2], 1)
    assert RAN_OUT not in text(club.board())
    await club.restart()
    await club.ann.tap(club.ann.hand, "I'm back")
    assert labels(club.board()) == ["My hand"]
    assert (await club.play()).status == "finished"


async def test_an_abandoned_game_pauses_resumes_and_at_last_closes(club):
    await club.start("cubirds")
    await club.wait(20 * MINUTE)
    paused = await club.table()
    assert "Paused" in text(club.board())
    await club.wait(30 * MINUTE)
    assert (await club.table()).turns == paused.turns
    await club.bob.tap(club.board(), "I'm back")
    assert (await club.table()).waiting_for == 1
    await club.wait(2 * HOUR)
    assert (await club.table()).result.ending == "deserted"
    assert not (await club.cat.slash("play", game="cubirds")).is_ephemeral


@pytest.mark.parametrize(("pace", "idle"), [("live", 20 * MINUTE), ("none", 3 * DAY)])
async def test_anyone_may_clear_an_abandoned_game(club, pace, idle):
    await club.start("cubirds", pace=pace, rated=False)
    assert "Only its players" in await club.cat.refused("stop")
    await club.wait(idle)
    assert "already has an open table" in await club.cat.refused("play", game="cubirds")
    await club.cat.slash("stop")
    assert "Cat (host)" in text(await club.cat.slash("play", game="cubirds"))


async def test_lobbies_and_clockless_games_expire(club):
    await club.ann.slash("play", game="cubirds")
    await club.wait(30 * MINUTE)
    assert "nothing happened" in text(club.board())
    with club.dealing(cubirds()):
        await club.ann.slash("play", game="cubirds", computers=1)
    await club.wait(7 * DAY - 60)
    assert (await club.table()).turns == 0
    await club.wait(60)
    assert (await club.table()).result.ending == "expired"
    assert not any(labels(m) for m in (club.board(), *club.ann.dms, *club.bob.dms))


@pytest.mark.parametrize("delay", [16 * MINUTE, 1.9 * DAY])
async def test_a_move_long_after_every_token_has_expired(club, delay):
    await club.start("astrobirdz", pace="none")
    first = club.board()
    await club.play(2)
    await club.wait(delay)
    table = await club.play(1)
    (board,) = club.messages()
    assert "turn 4" in text(board)
    assert (board.id == first.id) == (delay < HOUR), "an old message is reposted, not edited"
    assert "Your turn" in club.at(table, table.to_act).dms[-1].content
    assert (await club.play()).status == "finished"


async def test_a_tap_and_the_deadline_together_make_one_move(club, either_database):
    await club.start(astrobirdz(moves=["go-first"]))
    hand = club.ann.hand
    choose = club.services.workers.choose

    async def tap_in_mid_thought(*args):
        simulator.emit(club.env, club.ann.event(hand, control(hand, "yellow 7")))
        return await choose(*args)

    club.services.workers.choose = tap_in_mid_thought
    await club.wait(3 * MINUTE)
    table = await club.table()
    assert (len(table.match.moves), table.to_act) == (2, 1)
    assert (RAN_OUT in text(club.board())) == bool(table.seats[0].misses)
    assert not labels(hand)


async def test_the_autopilot_yields_to_a_move_that_landed_first(club):
    before = await club.start(astrobirdz(moves=["go-first"]))
    moved = await club.play(1)
    late = before.match.play("play yellow 7")
    assert play.computer_turn(moved, before.step, late, before.clock.deadline + DAY) is moved


@pytest.mark.parametrize("outage", [30, 170, DAY])
async def test_a_live_game_gets_a_whole_turn_after_an_outage(club, either_database, outage):
    await club.start(cubirds())
    await club.restart(outage)
    table = await club.table()
    assert (table.turns, table.clock.deadline) == (
        0,
        pytest.approx(club.services.now() + 180, abs=5),
    )
    assert f"<t:{int(table.clock.deadline)}:R>" in text(club.board())
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    assert (await club.table()).to_act == 1


@pytest.mark.parametrize(
    ("outage", "extended"), [(HOUR, False), (DAY - 600, True), (3 * DAY, True)]
)
async def test_a_slow_deadline_moves_only_if_the_outage_touched_it(club, outage, extended):
    before = await club.start(cubirds(), pace="slow")
    await club.restart(outage)
    await club.wait(2 * HOUR)
    table = await club.table()
    assert (table.turns, table.clock.deadline != before.clock.deadline) == (0, extended)
    await club.wait(DAY - 2 * HOUR)
    assert (await club.table()).seats[0].misses == 1


async def test_a_lobby_outlives_an_outage(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.restart(45 * MINUTE)
    assert "Bob" in text(await club.bob.tap(lobby, "Join"))


async def test_nobody_times_out_while_the_gateway_is_down(club):
    await club.start(cubirds())
    await simulator.dispatch(club.env, "shard_disconnect", 0)
    await club.wait(10 * MINUTE)
    assert (await club.table()).turns == 0
    await simulator.dispatch(club.env, "shard_resumed", 0)
    await club.wait(3 * MINUTE + 1)
    assert (await club.table()).turns == 1


async def test_messages_left_behind_catch_up_after_a_restart(club, either_database):
    await club.start(cubirds())
    await club.deps.publisher.stop()  # This is like a kill between storing and showing.
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    assert "turn 1" in text(club.board())
    await club.restart()
    assert "turn 2" in text(club.board())
    assert [bool(labels(dm)) for dm in club.bob.dms] == [True]
