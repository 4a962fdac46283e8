"""What a bot has behind it after its first minutes: the daily deals, and a warm search."""

import asyncio
import time
from contextlib import suppress

import orjson
import psutil
import sqlalchemy as sa

from bot.daily.policy import day_of
from bot.storage.database import Database
from bot.storage.schema import daily_deals
from games.daily import Secret
from games.records import write_record
from games.registry import GAMES
from games.warming import warm_up
from tests.harness.loopback.process import BotProcess, cpu_seconds, until

_DAYS = 3  # a run that passes midnight must find the new tomorrow's too


async def store_daily_deals(database: Database) -> None:
    """Any deals will do, with any par: choosing good ones takes most of a minute."""
    today, deals = day_of(time.time()), []
    for day in range(today, today + _DAYS):
        for game in GAMES.values():
            secret = Secret()
            record = orjson.dumps(write_record(secret.deal(game, game.daily.options))).decode()
            deal = {"day": day, "game": game.id, "secret": secret.key, "record": record}
            deals.append(deal | {"par_won": False, "par_points": 0})
    await database.write(sa.insert(daily_deals).values(deals))


def compile_search() -> None:
    """Into the cache that the bot's worker reads, before any table's clock is running."""
    warm_up(GAMES.values())


async def until_warm(bot: BotProcess) -> None:
    """Until the thinking worker has loaded the search, and sleeps."""
    with suppress(TimeoutError):  # a bot may start none before it is needed
        await until(bot.thinkers, "a thinking worker", within=5)
    thinkers, before = bot.thinkers(), -1.0
    while True:
        used = sum(map(cpu_seconds, thinkers))
        if used == before and all(each.status() == psutil.STATUS_SLEEPING for each in thinkers):
            return
        before = used
        await asyncio.sleep(0.5)
