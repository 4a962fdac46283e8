"""Pacing, the global limit, and workers under load."""

import asyncio
import os
import time
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bot.pool import BusyError, Pool
from bot.publishing.budget import Budget
from bot.settings import Settings
from bot.workers import Workers
from games import computers
from tests.support.club import labels, text
from tests.support.positions import cubirds


async def test_computers_take_their_turns_one_by_one_and_all_within_three_seconds(club):
    await club.restart(computer_pause=2)  # so that each pause is long enough to be simulated
    with club.dealing(cubirds(["2 robin owl", *["duck parrot warbler"] * 4])):
        await club.ann.slash("play", game="cubirds", computers=4)
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    for turn in range(2, 6):
        assert (f"turn {turn}" in text(club.ann.hand), labels(club.ann.hand)) == (True, [])
        await club.wait(2 * 1.5 / 4)
    assert "Your turn" in club.ann.hand.content


async def test_a_budget_lets_through_no_more_than_its_calls_in_any_second():
    now, times, budget = 0.0, [], Budget(5)

    async def sleep(seconds):
        nonlocal now
        now += seconds

    clock = SimpleNamespace(monotonic=lambda: now)
    with patch("bot.publishing.budget.time", clock), patch("asyncio.sleep", sleep):
        for _ in range(20):
            await budget.spend()
            times.append(now)
    assert times == pytest.approx([1.05 * (call // 5) for call in range(20)])


def test_each_process_has_its_share_of_the_global_limit():
    shared = {"_env_file": None, "database": "postgresql://127.0.0.1/x", "shard_count": 5}
    assert [Settings(shards=s, **shared).request_share for s in ("0", "1-4")] == [10, 40]


async def test_with_a_queue_hard_thinks_less_and_past_its_end_plays_as_medium():
    asked, workers = [], Workers(0)

    def choose(game, view, events, level, seed, effort=1.0):
        asked.append((level, effort))
        return view.legal[0]

    with patch.object(computers, "choose", choose):
        await asyncio.gather(*(workers.choose(cubirds(), 0, "hard") for _ in range(10)))
    assert sorted(asked) == [("hard", 1 / n) for n in range(8, 0, -1)] + [("medium", 1.0)] * 2


@pytest.mark.parametrize(
    ("job", "patience", "logged"),
    [
        (partial(int, "pink 7"), 60, "failed with ValueError"),
        (partial(os._exit, 1), 60, "died or hung"),
        (partial(time.sleep, 600), 0.1, "died or hung"),
    ],
    ids=["fails", "dies", "hangs"],
)
async def test_a_job_that_goes_wrong_is_refused_and_the_next_runs(caplog, job, patience, logged):
    pool = Pool("test", 1, queue=4, patience=patience, niceness=0)
    with pytest.raises(BusyError):
        await pool.run(job)
    assert (logged in caplog.text, "pink" in caplog.text) == (True, False)
    pool._patience = 60
    assert await pool.run(partial(bytes, 300_000)) == bytes(300_000)
    await pool.close()
