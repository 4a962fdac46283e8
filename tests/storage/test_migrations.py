"""A database of every schema version opens, and its games play to the end."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import SetupError
from bot.settings import Settings
from bot.startup.services import open_services
from bot.storage.opening import connect, migrate, open_database
from bot.storage.schema import REVISIONS, metadata, notes
from bot.storage.transfer import copy_to_postgres
from bot.tournaments.standings import champions
from games.records import write_record
from tests.harness import daily
from tests.harness.club import text
from tests.harness.cup import Cup
from tests.harness.ladder import assert_ratings_follow_from_results, beat, resign
from tests.harness.positions import about_to_win, astrobirdz, cubirds

FIXTURES = Path(__file__).parents[1] / "fixtures"


def fixture_copy(revision, tmp_path):
    return Path(shutil.copy(FIXTURES / f"schema-{revision}.db", tmp_path / "old.db"))


def daily_attempts(revision):
    return 2 if int(revision) >= 6 else 0


async def play_every_stored_game_out(club, database, original, revision):
    with closing(sqlite3.connect(original)) as old:
        records = dict(old.execute("SELECT id, record FROM tables WHERE record IS NOT NULL"))
    second, third = map(club.guild.create_text_channel, ("second", "third"))
    await club.restart(600, database=str(database))
    assert len(records) == 3 + daily_attempts(revision)
    for table_id, record in records.items():
        assert write_record((await club.services.store.load(table_id)).match) == json.loads(record)
    assert "text only" in text(await club.cat.slash("preferences"))
    assert (await club.ann.slash("record")).attachments
    await club.cat.tap(await club.cat.slash("table", third), "Join")
    await club.bob.tap(club.board(third), "Start")
    for channel in (club.channel, second, third):
        assert (await club.play(channel=channel, by_taps=False)).status == "finished"
        assert "🏆" in text(club.board(channel))
    if daily_attempts(revision):
        _, panel = await daily.play(
            club, club.bob, await club.bob.slash("daily", game="astrobirdz")
        )
        assert "1.** Cat" in text(await daily.press(club.bob, panel, "daily-results"))
    await beat(club, club.ann, club.bob)
    assert "Ann" in text(await club.ann.slash("leaderboard", game="cubirds"))


@pytest.mark.parametrize(
    "revision", [r if r == "2" else pytest.param(r, marks=pytest.mark.long) for r in REVISIONS]
)
async def test_stored_games_play_to_the_end(club, tmp_path, revision):
    old = fixture_copy(revision, tmp_path)
    with closing(sqlite3.connect(old)) as database:
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [(revision,)]
    await play_every_stored_game_out(club, old, old, revision)
    assert await club.rows("PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize("revision", REVISIONS)
@pytest.mark.long
async def test_a_copy_into_postgres_is_whole_and_plays_on(club, tmp_path, postgres, revision):
    old = fixture_copy(revision, tmp_path)
    before = old.read_bytes()
    assert (await copy_to_postgres(old, postgres))["tables"] == 4 + daily_attempts(revision)
    assert old.read_bytes() == before
    with pytest.raises(SetupError, match="already holds"):
        await copy_to_postgres(old, postgres)
    await play_every_stored_game_out(club, postgres, old, revision)


async def test_a_copy_that_differs_keeps_nothing(tmp_path, postgres):
    async with open_database(postgres) as target:
        await target.write(sa.text("ALTER TABLE people ALTER name TYPE char(20)"))
    with pytest.raises(SetupError, match="people differs"):
        await copy_to_postgres(fixture_copy(REVISIONS[-1], tmp_path), postgres)
    async with open_database(postgres) as target:
        assert not await target.read(sa.text("SELECT id FROM guilds UNION SELECT id FROM tables"))


async def test_the_migrations_arrive_at_the_schema(either_database):
    async with open_database(either_database) as database, database.connection() as connection:
        differences = await connection.run_sync(
            lambda c: compare_metadata(MigrationContext.configure(c), metadata)
        )
    assert differences == []


async def test_a_migration_that_fails_changes_nothing(either_database):
    async with connect(either_database) as database:
        await migrate(database, "1")
        await database.write(sa.text("CREATE TABLE ratings (in_the_way integer)"))
    with pytest.raises(SetupError):
        async with open_database(either_database):
            pass
    async with connect(either_database) as database:
        await database.write(sa.text("DROP TABLE ratings"))
    async with open_database(either_database) as database:
        assert await database.read(sa.select(notes)) == []


async def test_a_newer_database_is_refused_untouched(tmp_path):
    path = fixture_copy(REVISIONS[-1], tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
    before = path.read_bytes()
    with pytest.raises(SetupError, match="newer Birdtable"):
        async with open_database(str(path)):
            pass
    assert path.read_bytes() == before


@pytest.mark.parametrize("revision", ["2", "3"])
@pytest.mark.long
async def test_ratings_are_unchanged_and_an_open_game_stays_rated(club, tmp_path, revision):
    old = fixture_copy(revision, tmp_path)
    with closing(sqlite3.connect(old)) as database:
        before = database.execute("SELECT * FROM ratings").fetchall()
    second = club.guild.create_text_channel("second")
    await club.restart(600, database=str(old))
    assert len(before) == 2
    assert await club.rows("SELECT * FROM ratings") == before
    assert "Ann · **1605**" in text(await club.cat.slash("leaderboard", game="cubirds"))
    among_people, with_computers = await club.table(), await club.table(second)
    assert (among_people.rated, among_people.options.hints) == (True, False)
    assert (with_computers.rated, with_computers.options.hints) == (False, True)
    assert all(seat.rating for seat in (await club.play(by_taps=False)).seats)
    await assert_ratings_follow_from_results(club)


async def test_a_hint_taken_and_a_vote_cast_before_the_upgrade_stand(club, tmp_path):
    old = fixture_copy("2", tmp_path)
    with closing(sqlite3.connect(old)) as database, database:
        changes = "'$.seats[1].hints', 1, '$.stop_votes', json('[0]')"
        database.execute(f"UPDATE tables SET details = json_set(details, {changes})")
    await club.restart(600, database=str(old))
    assert not (await club.table()).rated
    await club.bob.slash("stop")
    assert (await club.table()).result.stopped_by.name == "Ann"


async def test_a_damaged_row_is_kept_as_it_is_and_stops_no_other(club, tmp_path):
    old = fixture_copy("7", tmp_path)
    with closing(sqlite3.connect(old)) as database, database:
        damaged, *rest = [row[0] for row in database.execute("SELECT id FROM tables ORDER BY id")]
        database.execute("UPDATE tables SET details = '{\"seats\": 7' WHERE id = ?", (damaged,))
    await club.restart(600, database=str(old))
    assert await club.rows(f"SELECT details FROM tables WHERE id = {damaged}") == [('{"seats": 7',)]
    kinds = [(await club.services.store.load(table_id)).policy.kind for table_id in rest]
    assert kinds == ["ordinary"] * 3 + ["daily"] * 2


BACK_TO_11 = (
    "DROP TABLE marks",
    "DROP INDEX results_history",
    "ALTER TABLE results DROP COLUMN unaided",
    "ALTER TABLE results DROP COLUMN anonymous",
)
BACK_TO_8 = (
    *BACK_TO_11,
    *(f"DROP TABLE {name}" for name in ("requests", "blocks", "incidents")),
    "DROP TABLE night_scores",
    "DROP INDEX tournaments_open_channel",
    "ALTER TABLE tournaments DROP COLUMN kind",
    "CREATE UNIQUE INDEX tournaments_open_channel ON tournaments (open_channel_id)",
    "DROP TABLE daily_shares",
    "ALTER TABLE results DROP COLUMN audience_id",
    "ALTER TABLE titles DROP COLUMN channel_id",
    "UPDATE alembic_version SET version_num = '8'",
)


async def test_a_tournaments_games_and_titles_get_its_channel(club, either_database):
    cup = await Cup(club).create(4, rounds=1)
    await cup.begin()
    await cup.play_out()
    parent = f'"parent_id":{club.channel.id}'
    orphaning = sa.text("UPDATE tables SET details = replace(details, :parent, :none)")
    await club.services.database.write(orphaning, {"parent": parent, "none": '"parent_id":null'})
    for statement in BACK_TO_8:
        await club.services.database.write(sa.text(statement))
    await club.restart()
    noted = "SELECT audience_id FROM results UNION SELECT channel_id FROM titles"
    assert await club.rows(noted) == [(club.channel.id,)]
    assert {table.venue.audience_id for table in await cup.tables()} == {club.channel.id}


async def test_short_games_and_computers_places_are_mended(club, either_database):
    for _ in range(2):
        await club.start(astrobirdz())
        await resign(club.bob)
    await beat(club, club.ann, club.bob)
    await club.ann.slash("play", game="cubirds")
    await club.bob.tap(club.board(), "Join")
    await club.ann.tap(club.board(), "Add computer", "Hard")
    hands = ("2 robin 2 owl toucan", "2 duck parrot", "2 warbler toucan")
    with club.dealing(cubirds(hands, collections=("3 duck 2 owl", "magpie", "3 magpie"))):
        await club.ann.tap(club.board(), "Start")
    await club.win_at_once(club.ann)
    queries = (
        "SELECT table_id, seat, user_id, audience_id, place, level, ended_at FROM results"
        " ORDER BY 1, 2",
        "SELECT * FROM ratings ORDER BY game, user_id",
    )
    right = [await club.rows(query) for query in queries]
    assert [row.place for row in right[0][-3:]] == [0, 2, 1]
    for as_schema_8_had_it in (
        "DELETE FROM results WHERE user_id = 0",
        "UPDATE results SET place = 1 WHERE place = 2 AND level IS NOT NULL",
        f"DELETE FROM ratings WHERE game = 'astrobirdz' AND user_id = {club.ann.id}",
        *BACK_TO_8,
    ):
        await club.services.database.write(sa.text(as_schema_8_had_it))
    await club.restart()
    assert [await club.rows(query) for query in queries] == right


async def test_a_kept_game_says_whether_its_win_had_help(club, either_database):
    for level, hinted in (("easy", False), ("medium", True)):
        with club.dealing(about_to_win()):
            await club.ann.slash("play", game="cubirds", level=level)
        if hinted:
            with club.advising("lay robin 1 left"):
                await club.ann.tap(club.ann.hand, "Hint")
        await club.win_at_once(club.ann)
    stored = await club.rows("SELECT * FROM results ORDER BY id")
    for statement in (*BACK_TO_11, "UPDATE alembic_version SET version_num = '11'"):
        await club.services.database.write(sa.text(statement))
    await club.restart()
    assert await club.rows("SELECT * FROM results ORDER BY id") == stored
    assert "without hints: **Easy**" in text(await club.ann.slash("stats"))


async def test_a_finished_tournament_keeps_the_places_that_it_announced(tmp_path):
    """0 has a bye and beats 1. Opponents' points put 1 first, and today's tie-breaks would not."""
    games = [((1, 2), (3, 4), 0), ((0, 1), (2, 3), 4), ((4, 0), (1, 3), 2)]
    rounds = [
        {"pairings": [{"players": each, "points": [2, 0]} for each in played], "bye": bye}
        for *played, bye in games
    ]
    path = fixture_copy("9", tmp_path)
    with closing(sqlite3.connect(path)) as old, old:
        details = json.loads(old.execute("SELECT details FROM tournaments").fetchone()[0])
        entrants = [{"seat": {"name": "Player", "user_id": number}} for number in range(1, 6)]
        details |= {"status": "finished", "length": 3, "rounds": rounds, "entrants": entrants}
        old.execute("UPDATE tournaments SET details = ?", [json.dumps(details)])
    async with open_services(Settings(_env_file=None, database=str(path), workers=0)) as services:
        finished = await services.tournaments.load(details["id"])
    assert champions(finished) == [1]
    assert champions(replace(finished, announced_places=())) == [4]
