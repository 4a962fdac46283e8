"""The work of one turn. If a change raises a count here, see that players gain by it."""

from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import sqlalchemy as sa

from bot.workers.pool import Pool
from cogs.pictures.picture import Picture
from cogs.tables import plan
from tests.harness.contract import counted
from tests.harness.positions import cubirds


@contextmanager
def counting(club):
    work, start = Counter(), len(club.env.http_requests)

    def counted_as(name, function):
        def call(*args, **kwargs):
            work[name] += 1
            return function(*args, **kwargs)

        return call

    def statement(connection, cursor, sql, *_):
        work["statements"] += not sql.startswith("PRAGMA")

    with ExitStack() as stack:
        for name, owner, function in (
            ("pictures", Picture, "png"),
            ("batches_drawn", Pool, "run"),
            ("drafts", plan, "hand_draft"),
            ("drafts", plan, "table_draft"),
            ("plans", plan.Planner, "outdated"),
        ):
            spy = counted_as(name, getattr(owner, function))
            stack.enter_context(patch.object(owner, function, spy))
        sa.event.listen(sa.Engine, "before_cursor_execute", statement)
        stack.callback(sa.event.remove, sa.Engine, "before_cursor_execute", statement)
        yield work
    calls = club.env.http_requests[start:]
    work.update(calls=len(calls), limited_calls=sum(map(counted, calls)))


async def test_the_work_of_each_tap_in_a_turn_of_three_players(club):
    await club.start(cubirds(["2 robin owl toucan", "2 duck parrot", "2 toucan owl"]))
    for person, species in zip(club.people, ("1 toucan", "2 ducks", "2 toucans"), strict=True):
        laid = await person.tap(person.hand, species, "Row 4 left")
        if (await club.table()).waits_for(person.id):
            await person.tap(laid, "Don't draw")

    with counting(club) as preview:
        hand = await club.ann.tap(club.ann.hand, "2 robins")
    with counting(club) as within_the_turn:
        await club.ann.tap(hand, "Row 2 left")
    with counting(club) as ending_the_turn:
        await club.ann.tap(hand, "Don't draw")

    assert (await club.table()).turns == 4
    assert preview == Counter(calls=1, pictures=2, batches_drawn=1, drafts=1)
    assert within_the_turn == Counter(
        calls=1, pictures=2, batches_drawn=1, drafts=1, plans=1, statements=2
    )
    assert ending_the_turn == Counter(
        calls=5, limited_calls=1, pictures=1, batches_drawn=1, drafts=4, plans=1, statements=2
    )
