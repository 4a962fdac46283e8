"""What a process keeps in memory must give way to what is stored."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import sqlalchemy as sa

from bot.publishing.posts import TABLE, MessageStates
from bot.publishing.publisher import Publisher
from bot.settings import Settings
from bot.startup.services import open_services
from bot.storage import schema
from tests.storage.test_store import a_table, posted, stored, win

END_LOCK_HOLDERS = sa.text(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"
    " AND objsubid = 1"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


def process(database, shard=None):
    shards = {} if shard is None else {"shards": str(shard), "shard_count": 2}
    return open_services(Settings(_env_file=None, database=database, **shards), lambda: 1000.0)


@asynccontextmanager
async def in_mid_publishing(services, table_id):
    """Give a publisher that has read the table, and holds its claim until the block ends."""
    asked = asyncio.Event()
    nothing_to_show = SimpleNamespace(outdated=lambda *_: asked.set() or {})
    publisher = Publisher(
        "table", services.store, nothing_to_show, None, None, services.cluster, services.now
    )
    with publisher.lend(table_id, TABLE):
        publisher.wake(table_id)
        await asked.wait()
        yield publisher
    await publisher.stop()


async def test_a_game_that_another_process_ended_is_not_remembered_as_open(postgres):
    async with process(postgres, 0) as first, process(postgres, 1) as second:
        await stored(first, a_table())
        ended = await second.tables.change(1, win)
        await second.store.save_posts(ended, MessageStates(), level=True, retry_at=None)
        assert not (await first.store.load(1)).is_open
        assert not (await first.store.load(1, fresh=False)).is_open


async def test_posts_that_are_erased_in_mid_publishing_stay_erased(either_database):
    async with process(either_database) as services:
        table = await stored(services, a_table())
        await services.store.save_posts(table, posted(7, 8), level=True, retry_at=None)
        async with in_mid_publishing(services, 1) as publisher:
            await services.database.write(sa.update(schema.tables).values(posts="{}"))
            services.store.evict(1)
            await services.tables.change(1, lambda table, _: replace(table))
            assert await publisher.posts(1) == MessageStates()


async def test_posts_are_read_again_once_the_claim_is_lost(postgres):
    async with process(postgres, 0) as first, process(postgres, 1) as second:
        table = await stored(first, a_table())
        async with in_mid_publishing(first, 1) as publisher:
            await second.database.read(END_LOCK_HOLDERS)
            await second.store.save_posts(table, posted(7, 8), level=True, retry_at=None)
            assert (await publisher.current(1))[1] == posted(7, 8)
