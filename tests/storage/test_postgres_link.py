"""The link to PostgreSQL, over a network that fails in each way that it can."""

import asyncio
import time
from contextlib import AsyncExitStack, aclosing
from itertools import pairwise
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot.errors import InUseError, StorageError, UncertainWriteError
from bot.outages import Outages
from bot.startup import client
from bot.storage.notes import read_note, write_note
from bot.storage.opening import connect, open_database
from bot.storage.postgres_cluster import PostgresCluster
from bot.storage.schema import notes
from tests.harness.relay import relayed

CLIENTS = (
    "FROM pg_stat_activity WHERE datname = current_database()"
    " AND backend_type = 'client backend' AND pid != pg_backend_pid()"
)
HOLDERS = sa.text(
    "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND classid < 3"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


class Cluster(PostgresCluster):
    aclose = PostgresCluster.close


async def until_it_works(use):
    async with asyncio.timeout(60):
        while True:
            try:
                return await use()
            except (StorageError, AssertionError):
                await asyncio.sleep(0.05)


async def until_counted(database, query, rows):
    async def counted():
        assert len(await database.read(query)) == rows

    await until_it_works(counted)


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
        await until_counted(database, HOLDERS, 0)
        await first.look_around()
        assert len(await database.read(HOLDERS)) == 1


async def test_a_refused_join_holds_no_shard_and_can_be_tried_again(postgres, caplog):
    async with (
        open_database(postgres) as database,
        aclosing(Cluster(database, [1], Outages(time.time))) as old,
        aclosing(Cluster(database, [0, 1, 2], Outages(time.time))) as new,
    ):
        await old.join()
        for _ in range(3):
            with pytest.raises(InUseError, match="shard 1"):
                await new.join()
            assert len(await database.read(HOLDERS)) == 1
        await old.close()
        await until_counted(database, HOLDERS, 0)
        await new.join()
        assert len(await database.read(HOLDERS)) == 3
    assert not caplog.text


async def test_an_idle_session_hears_notifications_and_its_own_end(postgres):
    async with (
        open_database(postgres) as database,
        aclosing(Cluster(database, [0], Outages(time.time))) as holder,
        aclosing(Cluster(database, [1], Outages(time.time))) as other,
        asyncio.timeout(60),
    ):
        changed, released = asyncio.Queue(), asyncio.Queue()
        async with holder.claim_publishing(7, changed.put_nowait):
            async with other.claim_publishing(7, released.put_nowait) as claimed:
                assert not claimed
            assert await changed.get() == 7
        assert await released.get() == 7

        async def lost():
            assert not holder.still_publishes(7)

        async with holder.claim_publishing(7, changed.put_nowait):
            assert holder.still_publishes(7)
            await database.read(sa.text(f"SELECT pg_terminate_backend(pid) {CLIENTS}"))
            await until_it_works(lost)


async def test_a_cancelled_caller_costs_the_session_none_of_its_locks(postgres):
    async with (
        relayed(postgres) as relay,
        open_database(relay.url) as database,
        aclosing(Cluster(database, [0], Outages(time.time))) as cluster,
        cluster.claim_publishing(7, print),
    ):
        relay.flowing.clear()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(cluster.look_around(), 0.1)
        relay.flowing.set()
        await cluster.look_around()
        assert cluster.still_publishes(7)


async def test_connections_that_the_server_ended_are_replaced_before_use(postgres):
    async with open_database(postgres) as database, connect(postgres) as admin:
        await asyncio.gather(*(database.read(sa.text("SELECT pg_sleep(0.05)")) for _ in range(30)))
        await until_counted(admin, sa.text(f"SELECT pid {CLIENTS}"), 7)
        await admin.read(sa.text(f"SELECT pg_terminate_backend(pid) {CLIENTS}"))
        await until_counted(admin, sa.text(f"SELECT pid {CLIENTS}"), 0)
        await asyncio.gather(*(write_note(database, str(n), "stored") for n in range(30)))
        assert len(await admin.read(sa.select(notes))) == 30


async def test_a_statement_that_is_given_up_does_not_run_on(postgres, monkeypatch):
    monkeypatch.setattr("bot.storage.postgres.REPLY_SECONDS", 1.0)
    async with connect(postgres, serving=True) as database:
        await until_it_works(lambda: database.read(sa.text("SELECT 1")))
        with pytest.raises(StorageError):
            await database.read(sa.text("SELECT pg_sleep(600)"))
        await until_counted(database, sa.text(f"SELECT pid {CLIENTS} AND state = 'active'"), 0)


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
