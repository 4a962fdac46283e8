"""PostgreSQL's URL as people paste it, and a network that fails in each way that it can."""

import asyncio
import time
from contextlib import AsyncExitStack, aclosing
from itertools import pairwise
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot.errors import SetupError, StorageError, UncertainWriteError
from bot.outages import Outages
from bot.startup import client
from bot.startup.doctor import examine
from bot.storage.notes import read_note, write_note
from bot.storage.opening import connect, open_database
from bot.storage.postgres_cluster import PostgresCluster
from bot.storage.schema import notes
from tests.harness.relay import relayed

PASSWORD = "made-up-password"
HOLDERS = sa.text(
    "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND database ="
    " (SELECT oid FROM pg_database WHERE datname = current_database())"
)


class Cluster(PostgresCluster):
    aclose = PostgresCluster.close


def as_pasted(url, scheme="postgresql", password=PASSWORD, options=""):
    user, _, rest = url.partition("://")[2].partition("@")
    return f"{scheme}://{user if ':' in user else f'{user}:{password}'}@{rest}{options}"


@pytest.mark.parametrize(
    "how",
    [
        {"scheme": "postgresql+psycopg"},
        {"scheme": "Postgres"},
        {"password": "a%40b/c#d?e"},
        {"options": "?sslmode=prefer&application_name=birds&target_session_attrs=read-write"},
        {"options": "?ssl=disable&prepared_statement_cache_size=0"},
    ],
    ids=str,
)
async def test_urls_that_work(postgres, how):
    assert "empty" in await examine(as_pasted(postgres, **how))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("?connect_timeout=10", 'Remove .*"connect_timeout"'),
        ("?sslmode=prefer&channel_binding=require", 'Remove .*"channel_binding"'),
        ("?sslmode=sometimes", "sslmode"),
        ("?port=many", "options"),
        ("?prepared_statement_cache_size=big", "options"),
        ("_missing", "does not exist"),
    ],
)
async def test_urls_that_get_a_line(postgres, options, cause):
    with pytest.raises(SetupError, match=cause) as refusal:
        await examine(as_pasted(postgres, options=options))
    assert PASSWORD not in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("rest", "advice"),
    [
        (f"bird:a@{PASSWORD}@127.0.0.1/bird", "%40"),
        (f"bird:a@b/{PASSWORD}@127.0.0.1/bird", "%40"),
        (f"bird:{PASSWORD}", "Write the database URL as"),
    ],
)
async def test_a_malformed_url_is_refused_before_any_connection(rest, advice):
    pytest.importorskip("asyncpg")
    with pytest.raises(SetupError, match=advice) as refusal:
        async with connect(f"postgresql://{rest}"):
            pass
    assert PASSWORD not in str(refusal.value)


async def until_it_works(use):
    async with asyncio.timeout(60):
        while True:
            try:
                return await use()
            except (StorageError, AssertionError):
                await asyncio.sleep(0.05)


async def test_a_lost_reply_is_called_uncertain_only_for_what_may_be_stored(postgres):
    async with relayed(postgres) as relay, open_database(relay.url) as database:
        relay.lose_reply_to = b"alone"
        with pytest.raises(UncertainWriteError, match="check your hand") as failure:
            await write_note(database, "alone", "stored")
        assert "nothing changed" not in str(failure.value)

        async def in_a_transaction(name, lost):
            async with database.transaction() as connection:
                relay.lose_reply_to = lost
                await connection.execute(sa.insert(notes).values(name=name, value="stored"))

        with pytest.raises(UncertainWriteError):
            await in_a_transaction("committed", lost=b"COMMIT")
        with pytest.raises(StorageError, match="nothing changed"):
            await in_a_transaction("abandoned", lost=b"abandoned")
        with pytest.raises(StorageError, match="nothing changed"):  # the server itself says no
            await database.write(sa.insert(notes).values(name="alone", value="again"))
        assert dict(await database.read(sa.select(notes))) == {
            "alone": "stored",
            "committed": "stored",
        }


async def test_a_silent_server_is_refused_until_it_is_heard_again(postgres, monkeypatch):
    async with relayed(postgres) as relay:
        async with open_database(relay.url):
            pass
        monkeypatch.setattr("bot.storage.postgres.REPLY_SECONDS", 1.0)
        async with connect(relay.url, serving=True) as database:
            await until_it_works(lambda: write_note(database, "name", "before"))
            relay.flowing.clear()
            with pytest.raises(UncertainWriteError):
                await write_note(database, "name", "during")
            links = len(relay.links)
            for _ in range(100):
                with pytest.raises(StorageError, match="nothing changed"):
                    await write_note(database, "name", "refused")
            assert len(relay.links) < links + 50, "each waited on a connection of its own"
            relay.flowing.set()
            assert await until_it_works(lambda: read_note(database, "name")) != "refused"


async def test_shard_locks_are_retaken_though_the_server_never_notices_the_reset(postgres):
    async with (
        relayed(postgres) as relay,
        open_database(relay.url) as database,
        connect(postgres) as direct,
        aclosing(Cluster(database, [0], Outages(time.time))) as cluster,
    ):
        await cluster.join()
        await cluster.shard_up(0)
        before = await direct.read(HOLDERS)
        relay.reset_unknown_to_the_server()

        async def retaken():
            await cluster.look_around()
            after = await direct.read(HOLDERS)
            assert len(after) == len(before) == 2
            assert not set(after) & set(before)

        await until_it_works(retaken)


async def test_a_shard_taken_meanwhile_is_reported_and_retaken_when_free(postgres, caplog):
    async with (
        open_database(postgres) as database,
        aclosing(Cluster(database, [0], Outages(time.time))) as first,
    ):
        await first.join()
        await first.close()
        async with aclosing(Cluster(database, [0], Outages(time.time))) as second:

            async def joined():
                assert not await database.read(HOLDERS)
                await second.join()

            await until_it_works(joined)
            for _ in range(5):
                await first.look_around()
            assert caplog.text.count("another Birdtable has shards [0]") == 1

        async def retaken():
            assert not await database.read(HOLDERS)

        await until_it_works(retaken)
        await first.look_around()
        assert len(await database.read(HOLDERS)) == 1


async def test_processes_take_turns_to_identify(postgres, monkeypatch):
    monkeypatch.setattr(client, "_IDENTIFY_GAP", 0.2)
    monkeypatch.setattr(client, "_LOOK_AGAIN", 0.02)
    async with open_database(postgres) as database:
        for statement in (
            "CREATE TABLE turns (at float8)",
            "CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN INSERT INTO turns VALUES (CAST(NEW.value AS float8)); RETURN NEW; END $$",
            "CREATE TRIGGER kept AFTER INSERT OR UPDATE ON notes "
            "FOR EACH ROW EXECUTE FUNCTION keep()",
        ):
            await database.write(sa.text(statement))
        await asyncio.gather(*(client.wait_to_identify(database) for _ in range(3)))
        turns = await database.read(sa.text("SELECT at FROM turns ORDER BY at"))
    assert [later.at - earlier.at > 0.19 for earlier, later in pairwise(turns)] == [True, True]


async def test_a_long_wait_for_a_free_connection_is_not_taken_for_silence(postgres):
    from bot.storage import postgres as backend

    async with open_database(postgres) as database:
        async with AsyncExitStack() as crowd:
            for _ in range(backend.CONNECTIONS - 1):
                await crowd.enter_async_context(database.connection())
            crowd.enter_context(patch.object(backend, "REPLY_SECONDS", 0.01))
            waiting = asyncio.create_task(database.scalar(sa.text("SELECT 7")))
            await asyncio.sleep(0.1)
            assert not waiting.done()
        assert await waiting == 7
