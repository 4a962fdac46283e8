"""The store's promises, on both databases."""

import asyncio
from dataclasses import replace
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot.errors import RefusalError, StorageError
from bot.publishing.posts import TABLE, MessageStates, TableState, Token
from bot.settings import Settings
from bot.startup.services import open_services
from bot.storage import schema
from bot.tables import ending, play
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from games.registry import GAMES
from tests.harness.positions import about_to_win

BIG = 2**63 - 1000


@pytest.fixture
async def services(either_database):
    settings = Settings(_env_file=None, database=either_database)
    async with open_services(settings, lambda: 1000.0) as opened:
        yield opened


def a_table(table_id=1, channel_id=7):
    seats = (Seat("Ann'; DROP TABLE tables; --", 11), Seat("鳥 🦉", BIG))
    table = Table(
        table_id, GAMES["cubirds"], Venue("server", channel_id, BIG), seats, Options(), 1000.0
    )
    return replace(table, status="playing", rated=True, match=about_to_win())


async def stored(services, table):
    assert await services.store.insert(table)
    return table


def posted(*fields, **more):
    return MessageStates().with_post(TABLE, TableState(*fields, **more))


def win(table, now):
    return ending.finish(table, "played", (0,), now)


async def test_a_table_and_its_posts_come_back_as_they_were(services):
    table = await stored(services, a_table(BIG, BIG))
    table = await services.tables.change(
        BIG, lambda t, now: play.move(t, 11, "lay robin 1 left", 0, now)
    )
    posts = posted(BIG, BIG, 1.5, token=Token("hush", 1767225600.125, BIG))
    await services.store.save_posts(table, posts, level=True, retry_at=None)
    services.store.evict(BIG)
    assert await services.store.load_with_posts(BIG) == (table, posts)
    assert "hush" not in repr(posts)


async def test_of_two_swaps_from_one_version_only_one_lands(services):
    table = await stored(services, a_table())
    rivals = (services.store.swap(table, replace(table, step=step)) for step in (5, 6))
    (landed,) = filter(None, await asyncio.gather(*rivals))
    assert await services.store.load(1) == landed


async def test_racing_changes_all_land(services):
    await stored(services, a_table())
    bumps = (services.tables.change(1, lambda t, _: replace(t, step=t.step + 1)) for _ in range(12))
    await asyncio.gather(*bumps)
    assert (await services.store.load(1)).step == 12


async def test_a_channel_holds_one_open_table(services):
    inserts = (services.store.insert(a_table(table_id)) for table_id in (1, 2, 3))
    assert sorted(await asyncio.gather(*inserts)) == [False, False, True]
    await services.tables.change((await services.store.open_in(7)).id, win)
    assert await services.store.insert(a_table(4))


async def test_a_result_is_stored_exactly_once(services):
    table = await stored(services, a_table())
    await asyncio.gather(*(services.store.swap(table, win(table, 0)) for _ in range(3)))
    await services.tables.change(1, lambda t, _: t.with_rematch(votes=(0,)))
    assert len(await services.database.read(sa.select(schema.results))) == 2
    assert await services.database.read(sa.select(schema.ratings.c.games)) == [(1,), (1,)]


async def test_games_that_finish_together_both_count(services):
    for number in range(1, 5):
        await stored(services, a_table(number, number))
    await asyncio.gather(*(services.tables.change(number, win) for number in range(1, 5)))
    assert await services.database.read(sa.select(schema.ratings.c.games)) == [(4,), (4,)]


async def test_if_the_result_cannot_be_stored_the_game_does_not_end(services):
    await stored(services, a_table())
    await services.database.write(sa.text("ALTER TABLE results RENAME TO elsewhere"))
    with pytest.raises(StorageError):
        await services.tables.change(1, win)
    assert (await services.store.load(1)).status == "playing"
    assert not await services.database.read(sa.select(schema.ratings))


async def test_a_cancelled_transaction_leaves_nothing_for_the_next_to_commit(services):
    written = asyncio.Event()

    async def interrupted():
        async with services.database.transaction() as connection:
            await connection.execute(sa.insert(schema.notes).values(name="half", value="done"))
            written.set()
            await asyncio.Future()

    task = asyncio.create_task(interrupted())
    await written.wait()
    task.cancel()
    await stored(services, a_table())
    assert not await services.database.read(sa.select(schema.notes).filter_by(name="half"))


async def test_a_table_stays_behind_until_its_latest_version_is_shown(services):
    first = await stored(services, a_table())
    latest = await services.tables.change(1, lambda t, _: replace(t, step=1))
    for shown, behind in ((first, [1]), (latest, [])):
        await services.store.save_posts(shown, MessageStates(), level=True, retry_at=None)
        assert await services.store.behind(2000, 2000, 10) == behind


async def test_posts_saved_together_each_reach_their_own_table(services):
    opened = [await stored(services, a_table(n, n)) for n in (1, 2, 3)]
    await asyncio.gather(
        *(
            services.store.save_posts(t, posted(t.id), level=t.id != 2, retry_at=None)
            for t in opened
        )
    )
    assert await services.store.behind(2000, 2000, 10) == [2]
    for table in opened:
        services.store.evict(table.id)
        assert (await services.store.load_with_posts(table.id))[1] == posted(table.id)


async def test_deadlines_are_found_by_time(services):
    for number, deadline in enumerate((1100, 1200, 5000), 1):
        await stored(services, a_table(number, number).with_clock(deadline=deadline, reminded=True))
    assert await services.store.due(1200, 1200, 10) == [2, 1]
    assert await services.store.due(1200, 9000, 1) == [2, 3]
    assert await services.store.next_due(1200) == 5000
    assert await services.jobs.next_due(1200) == 1600, "the first pruning"


async def test_a_missing_table_is_refused(services):
    with pytest.raises(RefusalError, match="no longer exists"):
        await services.tables.get(99)


@pytest.mark.parametrize("erase", ["forget", "prune"])
async def test_an_erased_persons_language_is_not_kept_in_memory(services, erase):
    await services.people.seat_for(5, "Eve", "es", chosen_language="es")
    assert (await services.people.reader(5)).chosen_language == "es"
    for feature in services.features.all:
        await (feature.forget_person(5, -1) if erase == "forget" else feature.prune(1e12, []))
    assert await services.people.reader(5) is None


async def test_a_newcomers_language_is_found_while_a_write_is_under_way(services):
    async with services.database.transaction(), asyncio.timeout(30):
        assert await services.people.reader(5) is None
    await services.people.seat_for(5, "Eve", "es")
    assert (await services.people.reader(5)).last_language == "es"


async def test_a_language_that_changed_while_it_was_being_read_is_not_kept(services):
    read = services.database.read

    async def overtaken(*query):
        rows = await read(*query)
        await services.people.remember_language(5, "fr")
        return rows

    await services.people.seat_for(5, "Eve", "es")
    with patch.object(services.database, "read", overtaken):
        assert (await services.people.reader(5)).last_language == "es"
    assert (await services.people.reader(5)).last_language == "fr"
