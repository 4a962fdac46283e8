"""What a process keeps in memory must give way to what is stored."""

import asyncio
from dataclasses import replace

import sqlalchemy as sa

from bot.publishing.posts import TABLE, MessageStates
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


class NothingToShow:
    def __init__(self):
        self.asked = asyncio.Event()

    def put_off(self, table, posts):
        return {}

    def wanted(self, table, posts, among):
        self.asked.set()
        return {}

    def release(self, table_id):
        pass


async def test_a_game_that_another_process_ended_is_not_remembered_as_open(postgres):
    async with process(postgres, 0) as first, process(postgres, 1) as second:
        await stored(first, a_table())
        ended = await second.tables.change(1, win)
        await second.store.save_posts(ended, MessageStates(), resting=True, retry_at=None)
        assert not (await first.store.load(1)).is_open
        assert not (await first.store.load(1, fresh=False)).is_open


async def test_posts_that_are_erased_in_mid_publishing_stay_erased(either_database):
    async with process(either_database) as services:
        table, publisher = await stored(services, a_table()), services.publisher
        await services.store.save_posts(table, posted(7, 8), resting=True, retry_at=None)
        publisher.deliverer = NothingToShow()
        with publisher.answering(1, TABLE):
            publisher.wake(1)
            await publisher.deliverer.asked.wait()
            await services.database.write(sa.update(schema.tables).values(posts="{}"))
            services.store.evict(1)
            await services.tables.change(1, lambda table, _: replace(table))
            assert await publisher.posts(1) == MessageStates()


async def test_posts_are_read_again_once_the_claim_is_lost(postgres):
    async with process(postgres, 0) as first, process(postgres, 1) as second:
        table, publisher = await stored(first, a_table()), first.publisher
        publisher.deliverer = NothingToShow()
        with publisher.answering(1, TABLE):
            publisher.wake(1)
            await publisher.deliverer.asked.wait()
            await second.database.read(END_LOCK_HOLDERS)
            await second.store.save_posts(table, posted(7, 8), resting=True, retry_at=None)
            assert (await publisher.current(1))[1] == posted(7, 8)
