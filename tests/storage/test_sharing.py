"""What processes on one PostgreSQL agree on: outages, the global limit, marks and caches."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest

from bot.outages import Outages
from bot.storage.cache import PersonCache
from bot.storage.cluster import ENDPOINT
from bot.storage.marks import Marks
from bot.storage.opening import open_database
from bot.storage.postgres_cluster import PostgresCluster
from tests.harness.loopback.process import until


@pytest.fixture
async def database(postgres):
    async with open_database(postgres) as opened:
        yield opened


@pytest.fixture
async def join(database):
    async with AsyncExitStack() as stack:

        async def joined(*shards):
            cluster = PostgresCluster(database, shards, Outages(time.time))
            stack.push_async_callback(cluster.close)
            await cluster.join()
            return cluster

        yield joined


async def test_presses_get_through_while_any_process_has_the_way_that_discord_uses(join):
    watcher, first, second = await join(0), await join(), await join()

    async def gets_through():
        await watcher.look_around()
        return watcher.outages.up == {0}

    watcher.route_presses(by_endpoint=True)
    await watcher.shard_up(0)
    assert not await gets_through()
    await first.shard_up(ENDPOINT)
    await second.shard_up(ENDPOINT)
    await watcher.shard_down(0)
    await first.shard_down(ENDPOINT)
    assert await gets_through()
    watcher.route_presses(by_endpoint=False)
    assert not await gets_through()
    await watcher.shard_up(0)
    assert await gets_through()


async def test_turns_at_the_global_limit_go_to_whoever_asks(join):
    first = await join(0)
    await first.look_around()
    await first.look_around()  # It has heard of its own joining by now.
    assert await first.reserve_calls(1, 10) is None
    second = await join()
    await first.ping()  # The news of the second comes before the reply.
    waits = [await each.reserve_calls(n, 10) for each, n in ((second, 2), (first, 1), (first, 1))]
    assert waits == pytest.approx([0, 20, 30], abs=4)


async def test_a_cached_person_is_read_again_after_any_announcement_or_new_session(join):
    stored, first = {1: "en", 2: "en"}, await join(0)
    second = await join()

    async def read(user_id):
        return stored[user_id]

    await first.ping()
    cache, heard = PersonCache(first, read), []
    first.person_changed.subscribe(heard.append)
    assert [await cache.get(1), await cache.get(2)] == ["en", "en"]
    stored = {1: "de", 2: "fr"}
    await second.announce([1])
    await until(lambda: 1 in heard, "the announcement")
    assert [await cache.get(1), await cache.get(2)] == ["de", "en"]
    await second.close()
    await second.ping()
    await until(lambda: None in heard, "the new session")
    assert await cache.get(2) == "fr"


async def test_one_of_many_gets_a_mark_until_it_expires(database):
    now = 1000.0
    marks = [Marks(database, lambda: now) for _ in range(5)]
    assert sum(await asyncio.gather(*(each.add("it", 10) for each in marks))) == 1
    assert await marks[0].has("it") and not await marks[0].has("another")
    now += 10
    assert not await marks[0].has("it")
    assert await marks[1].add("it", 10)
    await marks[2].renew("it", 30)
    now += 29
    assert await marks[0].has("it")
