"""Whoever has to wait for the search to start is told, and still gets their answer."""

import asyncio
import threading
from contextlib import asynccontextmanager
from contextvars import Context
from unittest.mock import patch

import pytest

from games import computers
from games.coach import Review
from tests.harness.club import text
from tests.harness.faults import reviews_by
from tests.harness.ladder import beat
from tests.harness.positions import cubirds


@asynccontextmanager
async def compiling_until_told(club):
    """The search is ready only once something that the bot has sent says that it is not."""
    told, choose, workers = threading.Event(), computers.choose, club.services.workers

    def compile_slowly():
        while not told.wait(0.02):
            if any("warming up" in str(request.json) for request in [*club.env.http_requests]):
                told.set()
        return 1

    with (
        patch("bot.tasks.PATIENCE", 0.01),
        patch.object(workers._pool.workers, "_prepare", compile_slowly),
        patch.object(computers, "choose", lambda *asked: choose(*asked[:3], "medium", 0)),
    ):
        preparing = Context().run(asyncio.create_task, workers.prepare())
        await asyncio.sleep(0)
        try:
            yield
            assert told.is_set()
        finally:
            told.set()
            await preparing


@pytest.mark.parametrize("by_button", [True, False])
async def test_a_hint(club, by_button):
    await club.start(cubirds(), rated=False)
    async with compiling_until_told(club):
        await (club.ann.tap(club.ann.hand, "Hint") if by_button else club.ann.slash("hint"))
    assert "💡" in text(club.ann.hand)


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
