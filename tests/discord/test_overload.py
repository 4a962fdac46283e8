"""What a bot that is short of CPU or calls does first, what it skips, and how it comes back."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bot.outages import Outages
from bot.storage.cluster import Cluster
from cogs.delivery.limits import Budget
from cogs.delivery.overload import Overload
from tests.harness import simulator
from tests.harness.club import labels, text
from tests.harness.positions import cubirds

ALONE = Cluster(Outages(float))


def overload(budget=None):
    renderer = SimpleNamespace(caught_up=asyncio.Event())
    renderer.caught_up.set()
    return Overload(budget or Budget(50, ALONE), renderer), renderer.caught_up


async def test_of_a_flood_of_taps_few_are_worked_on_at_once_and_in_order():
    (busy, _), at_work, begun = overload(), set(), []

    async def tap(person):
        await busy.admit_tap()
        at_work.add(person)
        begun.append((person, len(at_work)))
        for _ in range(20):
            await asyncio.sleep(0)
        at_work.remove(person)

    await asyncio.gather(*map(tap, range(200)))
    assert [person for person, _ in begun] == [*range(200)]
    assert max(count for _, count in begun) <= 4


async def test_a_message_that_can_wait_goes_after_the_taps_and_the_drawing():
    (busy, caught_up), done = overload(), []

    async def do(name, wait):
        await wait()
        done.append(name)

    caught_up.clear()
    edit = asyncio.create_task(do("edit", busy.wait_for_cpu))
    for _ in range(5):
        await do("tap", busy.admit_tap)
    assert not edit.done()
    taps = asyncio.gather(*(do("tap", busy.admit_tap) for _ in range(3)))
    caught_up.set()
    await asyncio.gather(taps, edit)
    assert done == ["tap"] * 8 + ["edit"]


async def test_a_call_that_can_wait_goes_after_those_that_queue():
    budget, done = Budget(100, ALONE), []

    async def call(name):
        if name == "edit":
            await budget.wait_for_slack()
        await budget.spend()
        done.append(name)

    await asyncio.gather(*map(call, ["hand"] * 101 + ["edit", "hand"]))
    assert done[-1] == "edit"


@pytest.mark.parametrize("queue", ["taps", "calls"])
async def test_lobbies_are_refused_only_while_a_long_queue_lasts(queue):
    budget = Budget(5, ALONE)
    busy, _ = overload(budget)
    join = busy.admit_tap if queue == "taps" else budget.spend
    waiting, refused = [], []
    for arrivals in (20, 60):
        waiting += [asyncio.create_task(join()) for _ in range(arrivals)]
        await asyncio.sleep(0)
        refused.append(busy.refuses_lobbies)
    for task in waiting:
        task.cancel()
    await asyncio.gather(*waiting, return_exceptions=True)
    assert [*refused, busy.refuses_lobbies] == [False, True, False]


@asynccontextmanager
async def short_of_cpu(club):
    """While this is open, no message that can wait gets its turn."""
    over = asyncio.Event()

    def wait(_):
        return club.env.external_wait(over.wait(), reason="a busy process")

    with patch.object(Overload, "wait_for_cpu", wait), simulator.publisher_may_wait(club.env):
        yield
        over.set()
        await club.env.settle()


async def test_a_busy_bot_skips_the_turns_not_yet_shown_and_nothing_else(club):
    await club.start(cubirds(["2 robin owl", "2 duck parrot", "2 toucan owl"]))
    start = len(club.env.http_requests)
    async with short_of_cpu(club):
        preview = await club.ann.tap(club.ann.hand, "2 robins")
        assert preview.attachments and labels(preview)[0].startswith("Row 1 left")
        await club.ann.tap(preview, "Row 1 left")
        assert "Your turn" in club.bob.hand.content and club.bob.hand.attachments
        await club.play(1)
        assert "Your turn" in club.cat.hand.content and club.cat.hand.attachments
        assert "turn 1" in text(club.board()) and "turn 2" in text(club.ann.hand)
    assert "turn 3" in text(club.board()) and "turn 3" in text(club.ann.hand)
    assert club.board().attachments and club.ann.hand.attachments
    edits = [each for each in club.env.http_requests[start:] if each.method == "PATCH"]
    assert len(edits) == 2, "one for the table, and one for the hand that waited"


async def test_as_a_last_resort_new_lobbies_are_refused_and_games_go_on(club):
    await club.start(cubirds())
    elsewhere = club.guild.create_text_channel("two")
    with patch.object(Overload, "refuses_lobbies", True):
        reply = await club.cat.slash("play", elsewhere, game="cubirds")
        assert "Try again in a minute" in text(reply)
        assert (await club.play(2)).turns == 2
    assert "Join" in labels(await club.cat.slash("play", elsewhere, game="cubirds"))
