"""Pacing, and the global limit."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bot.outages import Outages
from bot.storage.cluster import Cluster
from cogs.delivery.limits import Budget
from tests.harness.club import labels, text
from tests.harness.positions import cubirds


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
    now, times, budget = 0.0, [], Budget(5, Cluster(Outages(float)))

    async def sleep(seconds):
        nonlocal now
        now += seconds

    clock = SimpleNamespace(monotonic=lambda: now)
    with patch("cogs.delivery.limits.time", clock), patch("asyncio.sleep", sleep):
        for _ in range(20):
            await budget.spend()
            times.append(now)
    assert times == pytest.approx([1.05 * (call // 5) for call in range(20)])
