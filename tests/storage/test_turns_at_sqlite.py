"""Who gets SQLite's writing connection, and when."""

import asyncio

from bot.storage.turns import Turns


async def hold(turn, name, log, rounds=3):
    async with turn():
        log.append(f"{name} in")
        for _ in range(rounds):
            await asyncio.sleep(0)
        log.append(f"{name} out")


async def test_statements_go_side_by_side_and_never_inside_a_transaction():
    turns, log = Turns(), []
    order = (turns.shared, turns.shared, turns.alone, turns.shared, turns.alone)
    await asyncio.gather(
        *(hold(turn, name, log) for turn, name in zip(order, "abXcY", strict=True))
    )
    assert ", ".join(log) == "a in, b in, a out, b out, X in, X out, c in, c out, Y in, Y out"


async def test_a_run_of_transactions_lets_a_move_in_between():
    turns, log = Turns(), []

    async def pruning():
        for name in "XY":
            await hold(turns.alone, name, log)

    await asyncio.gather(pruning(), hold(turns.shared, "move", log))
    assert log == ["X in", "X out", "move in", "move out", "Y in", "Y out"]


async def test_a_transaction_cancelled_while_it_waits_keeps_nobody_out():
    turns, log = Turns(), []
    async with turns.shared():
        waiting = asyncio.create_task(hold(turns.alone, "X", log))
        await asyncio.sleep(0)
        waiting.cancel()
        await hold(turns.shared, "move", log)
    assert log == ["move in", "move out"]
