"""Whoever has to wait for the search to start is told, and still gets their answer."""

import asyncio
from contextlib import asynccontextmanager
from unittest.mock import AsyncMock, patch

import pytest

from bot.tasks import warn_if_slow
from games import coach, computers
from games.coach import Review
from tests.harness.club import text
from tests.harness.faults import reviews_by
from tests.harness.ladder import beat
from tests.harness.positions import cubirds


@asynccontextmanager
async def compiling_until_told(club):
    """The search is slow to start. The bot must have said so before it goes on."""
    choose, workers = computers.choose, club.services.workers._pool.workers

    async def outlasting_patience(work, warn):
        await warn()
        await asyncio.sleep(0.2)
        assert any("warming up" in str(request.json) for request in club.env.http_requests)
        return await work

    with (
        patch.object(type(workers), "is_starting", True),
        patch("bot.workers.thinking.warn_if_slow", side_effect=outlasting_patience) as waited,
        patch("bot.daily.deals.warn_if_slow", waited),
        patch.object(computers, "choose", lambda *asked: choose(*asked[:3], "medium", 0)),
        patch.object(coach, "advise", lambda *asked: (choose(*asked[:3], "medium", 0),)),
    ):
        yield
    assert waited.called


@pytest.mark.parametrize(("seconds", "warnings"), [(0, 0), (0.2, 1)])
async def test_only_a_long_wait_is_warned_of(seconds, warnings):
    with patch("bot.tasks.PATIENCE", 0.1):
        assert await warn_if_slow(asyncio.sleep(seconds, "done"), warn := AsyncMock()) == "done"
    assert warn.await_count == warnings


@pytest.mark.parametrize("by_button", [True, False])
async def test_a_hint(club, by_button):
    await club.start(cubirds(), rated=False)
    async with compiling_until_told(club):
        await (club.ann.tap(club.ann.hand, "Hint") if by_button else club.ann.slash("hint"))
    assert "💡" in text(club.ann.hand)
    assert any("Your clock is running" in str(each.json) for each in club.env.http_requests)


async def test_a_review(club):
    await beat(club, club.ann, club.bob)
    with reviews_by(lambda *_, **__: Review(((0.5, 0.5), (1.0, 0.0)), ())):
        async with compiling_until_told(club):
            assert (await club.ann.slash("review")).attachments


async def test_a_hard_computers_turn(club):
    async with compiling_until_told(club):
        await club.ann.slash("play", game="cubirds", computers=1, level="hard")
        table = await club.play(2, by_taps=False)
    assert table.turns >= 2
    assert "warming up" not in text(club.board()) + text(club.ann.hand)


async def test_a_daily_deal_that_is_still_to_be_chosen(club):
    club.services.daily.deals.expert = lambda game, view, *_: view.legal[0]
    with patch("bot.daily.deals.MOST_TRIES", 1):
        async with compiling_until_told(club):
            assert (await club.ann.slash("daily", game="astrobirdz")).embeds


async def test_the_search_is_woken_by_a_table_with_a_hard_computer_and_no_other(club):
    with patch.object(club.services.workers, "wake") as wake:
        await club.ann.slash("play", game="cubirds", level="medium")
        assert not wake.called
        await club.bob.dm_slash("play", game="cubirds", level="hard")
        assert wake.called
