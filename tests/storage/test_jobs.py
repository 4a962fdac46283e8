"""Work that a result sets off, and rows that this version did not write."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot.storage.jobs import Job
from bot.storage.opening import connect, migrate
from bot.storage.schema import tables
from bot.tables.model import Options, Seat
from bot.tables.parts import TIMINGS, Venue
from bot.tables.policy import Policy
from bot.tables.service import Opening
from bot.times import DAY, MINUTE
from tests.harness.club import controls, text
from tests.harness.positions import about_to_win, cubirds

SEQUEL = Job("sequel", 7)


@pytest.fixture
def sequel():
    """The end of any game requests the job."""
    with patch.object(Policy, "on_end_job", SEQUEL):
        yield


async def open_with_a_sequel(club):
    match, seats = about_to_win(), tuple(Seat(p.name, p.id) for p in (club.ann, club.bob))
    venue = Venue("server", club.channel.id, club.guild.id)
    opening = Opening(match.game, venue, seats, Options(), deal=True)
    with club.dealing(match):
        await club.services.tables.open(opening)
    await club.restart()  # which brings its messages up to date from inside the bot


def note_sequels(club, done, failures=0):
    async def handle(subject):
        done.append(subject)
        if len(done) <= failures:
            raise LookupError("not yet")

    club.env.bot.get_cog("Background").jobs.handlers[SEQUEL.kind] = handle


@pytest.mark.usefixtures("sequel")
async def test_a_result_sets_off_its_job_once_and_a_move_writes_none(club, either_database):
    await open_with_a_sequel(club)
    done, before = [], await club.rows("SELECT * FROM jobs")
    note_sequels(club, done)
    await club.move_by_taps(await club.table(), "lay robin 1 left")
    assert await club.rows("SELECT * FROM jobs") == before
    await club.move_by_taps(await club.table(), "flock owl")
    await club.wait(5 * MINUTE)
    assert (done, await club.rows("SELECT * FROM jobs")) == ([7], before)


@pytest.mark.usefixtures("sequel")
async def test_a_job_outlives_its_process_and_its_own_failure(club, either_database, expect_error):
    await open_with_a_sequel(club)
    await club.play()  # no handler runs, as if killed just after the commit
    await club.restart()
    done = []
    note_sequels(club, done, failures=1)
    expect_error("a sequel job failed")
    await club.wait(DAY)
    assert done == [7, 7]


@pytest.mark.usefixtures("sequel")
async def test_if_the_job_cannot_be_stored_the_game_does_not_end(club):
    await open_with_a_sequel(club)
    await club.move_by_taps(await club.table(), "lay robin 1 left")
    await club.services.database.write(sa.text("ALTER TABLE jobs RENAME TO elsewhere"))
    await club.move_by_taps(await club.table(), "flock owl")
    assert ((await club.table()).is_open, await club.rows("SELECT * FROM results")) == (True, [])


NEWER = {
    "a game": ("details", lambda details: details.update(game="canasta")),
    "a field": ("details", lambda details: details.update(weather="fine")),
    "a seat's field": ("details", lambda details: details["seats"][0].update(team=1)),
    "a pace": ("details", lambda details: details["options"].update(pace="glacial")),
    "a game's option": ("details", lambda details: details["options"]["game"].update(jokers=2)),
    "a slot": ("posts", lambda posts: posts.update(poll={})),
    "a post's field": ("posts", lambda posts: posts["table"]["0"].update(pinned=True)),
    "a record": ("record", lambda record: record.update(format=2)),
}


@pytest.mark.parametrize("newer", NEWER)
@pytest.mark.long
async def test_a_newer_table_is_refused_untouched(club, newer):
    await club.start(cubirds())
    hand, (column, change) = club.ann.hand, NEWER[newer]
    database, query = club.services.database, sa.select(tables)
    stored = json.loads(getattr((await database.read(query))[0], column))
    change(stored)
    await database.write(sa.update(tables).values({column: json.dumps(stored)}))
    before = await database.read(query)
    await club.restart()
    for reply in (
        await club.ann.press(hand, controls(hand)[0]["custom_id"]),
        await club.cat.slash("play", game="cubirds"),
        await club.ann.slash("stop"),
        await club.ann.press(await club.ann.slash("forget-me"), "bt:forget:1"),
    ):
        assert "newer version" in text(reply)
    await club.wait(2 * DAY)
    assert await club.services.database.read(query) == before


@pytest.mark.parametrize(
    ("english", "codes"),
    [
        ("the thread is locked", ["locked"]),
        ("I need the View Channel permission", ["view_channel"]),
        ("I need the Send Messages in Threads permission", ["send_messages_in_threads"]),
        ("I need the Embed Links and Attach Files permissions", ["embed_links", "attach_files"]),
        (
            "I need the View Channel, Send Messages, Embed Links and Attach Files permissions",
            ["no_access"],
        ),
    ],
)
async def test_stored_english_becomes_codes(tmp_path, english, codes):
    released = Path(__file__).parents[1] / "released/1470c9a/birdtable.db"
    path = shutil.copy(released, tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as old, old:
        forgotten = "'$.seats[0].user_id', NULL, '$.seats[0].name', 'A former player'"
        old.execute(
            f"UPDATE tables SET details = json_set(details, '$.obstacle', ?, {forgotten})",
            [english],
        )
        old.execute("UPDATE tables SET details = '{' WHERE status = 'finished'")
    async with connect(str(path)) as database:
        await migrate(database)
        damaged, *rest = await database.read(sa.select(tables.c.details).order_by(tables.c.id))
    assert damaged.details == "{"
    assert [json.loads(row.details)["obstacles"] for row in rest] == [codes] * 4
    assert not any(words in row.details for row in rest for words in ("former", " computer"))


async def test_one_sweep_runs_at_a_time_and_none_that_was_asked_for_is_lost(club):
    timer, looked_ahead, slow = club.env.bot.get_cog("Background")._timer, [], asyncio.Event()

    async def sweep(ahead):
        looked_ahead.append(ahead)
        await slow.wait()

    with patch.object(timer, "_sweep", sweep):
        for ask in (timer._wake, timer._wake, timer.start, *[timer._wake] * 20):
            ask()
            await asyncio.sleep(0)
        assert looked_ahead == [0]
        slow.set()
        await club.env.settle()
    assert looked_ahead == [0, TIMINGS["live"].turn]
