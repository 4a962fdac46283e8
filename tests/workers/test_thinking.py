"""Who gets the workers, and in what order. The searches are stood in for."""

import asyncio
import threading
from functools import partial
from unittest.mock import Mock

import pytest
from prometheus_client import REGISTRY

from bot.workers import thinking
from bot.workers.pool import BusyError
from bot.workers.thinking import AlreadyAskedError, Workers
from games import coach, computers
from tests.harness.faults import reviews_by
from tests.harness.positions import cubirds

ANN, BOB = 1, 2
MOVER, HINTED = 0, 1  # seats, by which the two kinds of search are told apart


@pytest.fixture
def searches(monkeypatch):
    """Each search's seat, level and effort, in the order that they began."""
    begun = []

    def choose(game, view, events, level, seed, effort):
        begun.append((view.seat, level, effort))
        return "a move"

    async def after_the_rest_have_asked(*job):
        await asyncio.sleep(0)  # a thread this quick may be done before it is waited for
        return await to_thread(*job)

    to_thread = asyncio.to_thread
    monkeypatch.setattr(asyncio, "to_thread", after_the_rest_have_asked)
    monkeypatch.setattr(computers, "choose", choose)
    monkeypatch.setattr(coach, "advise", lambda *asked: choose(*asked[:3], "hard", *asked[3:]))
    return begun


@pytest.fixture
def review():
    with reviews_by(Mock(side_effect=lambda *_, **__: object())) as review:
        yield review


def together(*jobs):
    return asyncio.gather(*jobs, return_exceptions=True)


def fallbacks():
    return REGISTRY.get_sample_value("birdtable_hard_fallbacks_total")


async def test_with_a_queue_hard_thinks_less_and_past_its_end_plays_as_medium(searches, caplog):
    workers, before = Workers(0), fallbacks()
    await asyncio.gather(*(workers.choose(cubirds(), MOVER, "hard") for _ in range(10)))
    hard = [(MOVER, "hard", 1 / n) for n in range(8, 0, -1)]
    assert sorted(searches) == hard + [(MOVER, "medium", 1.0)] * 2
    assert fallbacks() - before == caplog.text.count("plays a move as medium") == 2


async def test_a_crowd_of_hints_neither_weakens_nor_goes_ahead_of_moves(searches):
    workers, match = Workers(0), cubirds()
    first = workers.choose(match, MOVER, "hard")
    hints = [workers.advise(user_id, match, HINTED) for user_id in range(9)]
    answers = await together(first, *hints, workers.choose(match, MOVER, "hard"))
    assert sorted(searches[:2]) == [(MOVER, "hard", 0.5), (MOVER, "hard", 1.0)]
    assert [seat for seat, _, _ in searches[2:]] == [HINTED] * 8
    assert [type(answer) for answer in answers] == [str] * 9 + [BusyError, str]


async def test_a_person_has_one_job_at_a_time_and_holds_up_nobody_else(searches, review):
    workers, match = Workers(0), cubirds()
    answers = await together(
        *(workers.advise(ANN, match, 0) for _ in range(8)),
        workers.review(ANN, 1, match, 0),
        workers.study(ANN, str),
        workers.advise(BOB, match, 0),
    )
    assert [type(answer) for answer in answers] == [str, *[AlreadyAskedError] * 9, str]
    assert await workers.study(ANN, int) == 0


async def test_a_review_is_worked_out_once_and_always_at_full_effort(review):
    workers, match = Workers(0), cubirds()
    asking = (workers.review(ANN, 1, match, 0) for _ in range(20))
    *anns, bobs = await asyncio.gather(*asking, workers.review(BOB, 1, match, 1))
    assert {*anns, await workers.review(ANN, 1, match, 0)} == {anns[0]} != {bobs}
    assert [call.kwargs for call in review.call_args_list] == [{"seed": 0, "effort": 1.0}] * 2


async def test_a_review_outlives_an_asker_who_is_cancelled(review):
    workers, match, finish = Workers(0), cubirds(), threading.Event()
    review.side_effect = lambda *_, **__: finish.wait()
    first, second = (asyncio.create_task(workers.review(ANN, 1, match, 0)) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    finish.set()
    assert (await second, review.call_count) == (True, 1)


async def test_a_failed_review_is_not_kept(review, expect_error):
    expect_error("a thinking worker failed")
    workers, review.side_effect = Workers(0), [OSError, "a review"]
    with pytest.raises(BusyError):
        await workers.review(ANN, 1, cubirds(), 0)
    assert await workers.review(ANN, 1, cubirds(), 0) == "a review"


async def test_the_reviews_asked_for_longest_ago_are_dropped(review, monkeypatch):
    monkeypatch.setattr(thinking, "REVIEWS_KEPT", 2)
    workers, counts = Workers(0), []
    for table_id in (1, 2, 1, 3, 1, 2):
        await workers.review(ANN, table_id, cubirds(), 0)
        counts.append(review.call_count)
    assert counts == [1, 2, 2, 3, 3, 4]


async def test_a_move_and_a_hint_wait_for_only_one_of_a_reviews_searches(searches, monkeypatch):
    def steps(*_, **__):
        for _ in range(10):
            yield partial(searches.append, "review")

    monkeypatch.setattr(coach, "review_steps", steps)
    workers, match = Workers(0), cubirds()
    reviews = [
        asyncio.create_task(workers.review(asker, asker, match, 0)) for asker in range(5, 14)
    ]
    while not searches:  # noqa: ASYNC110
        await asyncio.sleep(0)
    await together(workers.choose(match, MOVER, "hard"), workers.advise(ANN, match, HINTED))
    assert searches.count("review") <= 4
    assert [type(each) for each in await together(*reviews)] == [type(None)] * 8 + [BusyError]
    assert searches.count("review") == 80
