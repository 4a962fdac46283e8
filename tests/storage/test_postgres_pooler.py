"""Which of a real PgBouncer's modes are refused, and that the check leaves no trace."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest
import sqlalchemy as sa

from bot.errors import SetupError
from bot.outages import Outages
from bot.startup.doctor import examine
from bot.storage.opening import connect, open_database
from bot.storage.postgres_cluster import PostgresCluster
from tests.harness.servers import pgbouncer

psycopg = pytest.importorskip("psycopg")

LEFT_BEHIND = """
    SELECT name FROM pg_settings WHERE source = 'session' AND name != 'client_encoding'
    UNION ALL SELECT name FROM pg_prepared_statements
    UNION ALL SELECT pg_listening_channels()
    UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
"""


def client(url):
    return psycopg.AsyncConnection.connect(url, autocommit=True, prepare_threshold=None)


async def fill_pool(url, size):
    async with AsyncExitStack() as stack:
        for _ in range(size):
            connection = await stack.enter_async_context(await client(url))
            await stack.enter_async_context(connection.transaction())


@pytest.mark.parametrize(
    ("mode", "size", "in_turn"),
    [
        ("transaction", 1, 0),
        ("transaction", 5, 0),
        ("transaction", 2, 1),
        ("transaction", 3, 1),
        ("statement", 1, 0),
    ],
)
async def test_shared_sessions_are_refused_and_left_as_they_were(postgres, mode, size, in_turn):
    with pgbouncer(postgres, mode, default_pool_size=size, server_round_robin=in_turn) as url:
        if mode == "transaction":
            await fill_pool(url, size)
        with pytest.raises(SetupError, match=r"transaction pooler.*direct URL"):
            async with open_database(f"{url}?search_path=public&pgbouncer=true"):
                pass
        async with await client(url) as connection:
            for _ in range(size):
                assert await (await connection.execute(LEFT_BEHIND)).fetchall() == []
    assert "empty" in await examine(postgres)


async def test_a_session_pooler_with_one_connection_is_refused(postgres, monkeypatch):
    monkeypatch.setattr("bot.storage.postgres.REPLY_SECONDS", 2.0)
    with (
        pgbouncer(postgres, "session", default_pool_size=1) as url,
        pytest.raises(SetupError, match=r"only one connection.*direct URL"),
    ):
        await examine(url)


async def test_a_session_pooler_serves_and_a_session_that_it_lends_again_is_not_ended(postgres):
    with pgbouncer(postgres, "session") as url:
        async with open_database(f"{url}?search_path=public") as database:
            assert await database.scalar(sa.text("SHOW search_path")) == "public"
            cluster = PostgresCluster(database, [0], Outages(time.time))
            for _ in range(3):
                await cluster.join()
                await cluster.close()
                while await database.scalar(  # noqa: ASYNC110
                    sa.text(
                        "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database"
                        " WHERE locktype = 'advisory' AND datname = current_database()"
                    )
                ):
                    await asyncio.sleep(0.02)


async def test_the_check_is_made_once(postgres, monkeypatch):
    checks = []

    async def check(open_link):
        checks.append(open_link)
        await asyncio.sleep(0)

    monkeypatch.setattr("bot.storage.postgres.refuse_pooler", check)
    async with connect(postgres) as database:
        await asyncio.gather(*(database.scalar(sa.text("SELECT 1")) for _ in range(20)))
    assert len(checks) == 1
