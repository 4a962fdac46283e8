"""Outages, a wall clock that jumps, a restored backup, and races with being forgotten."""

import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock, patch

import discord
import pytest
import sqlalchemy as sa

from bot.storage.notes import Heartbeat
from bot.storage.schema import metadata
from bot.times import DAY, HOUR, MINUTE
from games import coach
from tests.harness import simulator
from tests.harness.club import controls, text
from tests.harness.faults import restore, reviews_by
from tests.harness.ladder import beat
from tests.harness.positions import cubirds


@contextmanager
def wall_clock_moved(seconds):
    """The monotonic clock, which timers run on, does not move with it."""
    real = discord.utils.utcnow
    with patch.object(discord.utils, "utcnow", lambda: real() + timedelta(seconds=seconds)):
        yield


async def stored_text(club):
    found = [await club.services.database.read(sa.select(t)) for t in metadata.sorted_tables]
    return str([tuple(row) for rows in found for row in rows])


async def gateway_down_for(club, seconds):
    await simulator.dispatch(club.env, "shard_disconnect", 0)
    await club.wait(seconds)
    await simulator.dispatch(club.env, "shard_resumed", 0)


async def crash_for(club, seconds):
    with patch.object(Heartbeat, "last_beat"):
        await club.restart(seconds)


@pytest.mark.parametrize(
    ("outage", "seconds", "most_credit"),
    [(gateway_down_for, 0, 0), (gateway_down_for, 20, 40), (crash_for, 20, 15 * MINUTE)],
)
async def test_hourly_outages_earn_a_slow_turn_only_what_they_cost(
    club, outage, seconds, most_credit
):
    first = (await club.start(cubirds(), pace="slow")).clock.deadline
    await club.wait(DAY - 2.5 * HOUR)
    for _ in range(3):
        await outage(club, seconds)
        await club.wait(HOUR)
    table = await club.table()
    assert table.seats[0].misses == 1
    assert seconds <= round(table.touched_at - first) <= most_credit


async def test_a_flapping_gateway_does_not_stop_a_live_clock(club):
    await club.start(cubirds())
    for _ in range(5):
        await gateway_down_for(club, 5)
        await club.wait(40)
    assert (await club.table()).seats[0].misses == 1


async def test_deadlines_are_served_after_a_night_asleep(club):
    await club.wait(16 * HOUR)  # the next alarm is tomorrow's pruning
    with wall_clock_moved(10 * HOUR):
        await club.start(cubirds())
        await club.wait(3 * MINUTE)
        assert (await club.table()).turns == 1


async def test_a_clock_put_back_locks_nobody_out_and_stops_no_clock(club):
    await club.restart(presses_per_second=10)
    await club.start(cubirds())
    await club.ann.slash("hand")
    with wall_clock_moved(-HOUR):
        assert (await club.ann.slash("hand")).embeds
        await club.wait(6 * MINUTE)
        assert (await club.table()).seats[0].misses == 1


async def test_a_clock_put_forward_costs_nobody_a_turn(club):
    await club.start(cubirds())
    await club.wait(10)
    with wall_clock_moved(HOUR):
        await club.wait(165)
        assert (await club.table()).clock.missed is None
        await club.wait(3 * MINUTE)
        assert (await club.table()).seats[0].misses == 1


async def test_after_a_restore_messages_are_redrawn_and_players_told(club, tmp_path):
    await club.start("cubirds", pace="slow")
    await club.play(2)
    await club.back_up(tmp_path / "backup.db")
    await club.play(5)
    for _ in range(2):  # the same backup may be needed twice
        await restore(club, tmp_path / "backup.db")
        for message in (club.board(), club.ann.dms[-1], club.bob.dms[-1]):
            assert "turn 3" in message.embeds[0]["title"]
            assert "restored from a backup" in message.content
        await club.play(4)
        assert "restored" not in text(club.board())
    step = (await club.table()).step
    await club.restart()
    assert (await club.table()).step == step


async def test_a_button_from_before_a_restore_never_makes_another_move(club, tmp_path):
    await club.start(cubirds(("robin owl warbler", "2 duck parrot toucan")), pace="slow")
    await club.back_up(tmp_path / "backup.db")
    for move in ("lay robin 1 left", "lay toucan 3 right"):
        await club.move_by_command(await club.table(), move)
    table = await club.table()
    lay_owls = f"bt:move:{table.id}:{table.step}:{table.match.legal.index('lay owl 4 left')}"
    await restore(club, tmp_path / "backup.db")
    for move in ("lay owl 1 right", "lay toucan 3 right"):
        await club.move_by_command(await club.table(), move)
    assert "moved on" in text(await club.ann.press(club.ann.hand, lay_owls))
    assert ((await club.table()).turns, (await club.table()).match.moves[2:]) == (2, ())


@pytest.mark.parametrize("forgetting_first", [True, False])
async def test_a_rematch_cannot_seat_someone_being_forgotten(
    club, either_database, forgetting_first
):
    ann, zed = club.ann, club.person("Zedekiah")
    for _ in range(3):
        await beat(club, zed, ann)
    board, rematch = club.board(), f"bt:rematch:{(await club.table()).id}"
    await zed.press(board, rematch)
    events = [zed.event(await zed.slash("forget-me"), "bt:forget:1"), ann.event(board, rematch)]
    await simulator.deliver(club.env, *(events if forgetting_first else reversed(events)))
    stored = await stored_text(club)
    assert [trace for trace in ("Zedekiah", str(zed.id)) if trace in stored] == []


async def test_a_hand_in_flight_leaves_no_trace_of_someone_forgotten(club, either_database):
    zed = club.person("Zedekiah")
    await club.start(cubirds(("2 robin owl", "duck owl", "parrot owl")), [club.ann, zed, club.bob])

    with simulator.slow_sends(club.env, lambda channel_id: 5):
        await club.play(1)
        await zed.press(await zed.slash("forget-me"), "bt:forget:1")
        for _ in range(2):
            stored = await stored_text(club)
            assert [trace for trace in (zed.id, zed.dm.id) if str(trace) in stored] == []
            await club.wait(20)


async def test_forgetting_during_a_backup_is_completed_once_the_reader_has_left(club):
    zed, path = club.person("Zedekiah"), Path(club.services.settings.database)
    await beat(club, zed, club.ann)
    question = await zed.slash("forget-me")
    with closing(sqlite3.connect(path)) as reader:  # as a backup holds it
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM tables").fetchall()
        await zed.press(question, "bt:forget:1")
        await club.wait(3 * MINUTE)
        assert any(b"Zedekiah" in file.read_bytes() for file in path.parent.glob("*-wal"))
    await club.wait(MINUTE)
    files = path.parent.glob(f"{path.name}*")
    assert [file.name for file in files if b"Zedekiah" in file.read_bytes()] == []


async def test_one_person_cannot_fill_the_queue_for_reviews(club):
    await beat(club, club.ann, club.bob)
    asking = [club.ann] * 20 + [club.bob]
    events = [simulator.command_event(club.env, p.id, club.channel.id, "review") for p in asking]
    even = coach.Review(((0.5, 0.5), (1.0, 0.0)), ())
    with reviews_by(Mock(return_value=even)) as review:
        results = await simulator.deliver(club.env, *events)
        assert (await club.ann.slash("review")).embeds
    assert (bool(results[-1].response.embeds), review.call_count) == (True, 2)


async def test_a_shared_channel_with_no_server_is_never_sent_a_hand(club):
    with simulator.payloads_changed(lambda payload: payload.update(context=2)):
        await club.ann.dm_slash("play", game="cubirds", computers=1)
    ids = [c["custom_id"] for message in club.ann.dms for c in controls(message)]
    assert not any(each.startswith(("bt:pick", "bt:move")) for each in ids)
    assert not any(a["filename"] == "hand.png" for m in club.ann.dms for a in m.attachments)


async def test_a_restore_is_told_to_those_who_wait_though_the_turn_has_passed(club, tmp_path):
    table = await club.start("cubirds", club.people, pace="slow")
    waiting = club.at(table, (table.to_act + 2) % 3)
    await club.back_up(tmp_path / "backup.db")
    club.env.backend.delete_message(waiting.dm.id, waiting.hand.id)
    await club.wait(MINUTE)
    club.env.inject_error("POST", f"/channels/{waiting.dm.id}/messages", status=503, times=None)
    await restore(club, tmp_path / "backup.db")
    await club.play(1)
    club.env.backend.faults.clear()
    await club.wait(10 * MINUTE)
    assert "restored from a backup" in text(waiting.hand)
