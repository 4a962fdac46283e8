"""Each day's deal is made once, and ahead of time."""

import asyncio
from contextlib import AsyncExitStack

import sqlalchemy as sa

from bot.daily import deals
from bot.settings import Settings
from bot.startup.services import open_services
from bot.storage.schema import daily_deals
from bot.times import DAY, MINUTE
from bot.workers.pool import BusyError
from games.arena import Computer
from games.daily import Candidate, Score, Secret, play_out, score
from games.registry import GAMES
from tests.harness.club import text
from tests.harness.daily import GOOD, button, morning, today


async def test_the_first_use_makes_a_deal_and_the_job_then_keeps_a_day_ahead(club):
    await morning(club)
    day, club.services.daily.deals.expert = today(club), GOOD
    panel = await club.ann.slash("daily", game="cubirds")
    assert button(panel, "daily-quit")
    for wait, days in ((2 * MINUTE, 2), (DAY + 120 * MINUTE, 3)):
        await club.wait(wait)
        stored = await club.rows("SELECT day, game FROM daily_deals")
        assert sorted(stored) == sorted((day + n, game) for n in range(days) for game in GAMES)
    assert len({*await club.rows("SELECT secret FROM daily_deals")}) == len(stored)
    peek = await club.ann.press(panel, f"bt:daily-results:0:{day + 2}")
    assert "hard computer" not in text(peek)


async def test_two_processes_make_one_deal_between_them(postgres):
    async with AsyncExitStack() as stack:
        choosers = []
        for shard in (0, 1):
            shards = {"shard_count": 2, "shards": str(shard)}
            settings = Settings(_env_file=None, database=postgres, workers=0, **shards)
            services = await stack.enter_async_context(open_services(settings))
            services.daily.deals.expert = GOOD
            choosers.append(services.daily.deals)
        made = await asyncio.gather(*(each.get("cubirds", 9) for each in choosers * 2))
        assert all(deal == made[0] for deal in made)
        assert len(await services.database.read(sa.select(daily_deals))) == 1


async def test_a_real_worker_plays_it_out_with_the_hard_computer(tmp_path):
    settings = Settings(_env_file=None, database=str(tmp_path / "birdtable.db"), workers=1)
    async with open_services(settings) as services:
        expert = services.daily.deals.expert = Computer("hard", 0.01)
        daily, start = await services.daily.deals.get("astrobirdz", 9)
    assert daily.par == score(play_out(start, daily.secret, expert))


async def test_the_search_is_bounded_and_a_failing_worker_is_told(club, monkeypatch):
    await morning(club)
    asked = []

    async def failing(job):
        raise BusyError

    async def hopeless(job):
        asked.append(job)
        return Candidate(Secret(), Score(False, -len(asked)), True)

    monkeypatch.setattr(club.services.workers, "in_spare_time", failing)
    assert "Try again" in await club.ann.refused("daily", game="cubirds")
    monkeypatch.setattr(club.services.workers, "in_spare_time", hopeless)
    deal = await club.services.daily.deals.get("cubirds", today(club))
    assert (len(asked), deal.daily.par) == (deals.MOST_TRIES, (False, -1))
