"""What our own plumbing buys over a library's: `python -m benchmarks.plumbing`."""

import asyncio
import io
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from unittest.mock import patch

import aiosqlite
import numpy as np
import psutil
import sqlalchemy as sa
import uvloop
from PIL import Image

from benchmarks.pictures import positions
from bot.storage import sqlite_driver
from bot.storage.database import Database
from bot.storage.prepared import Prepared
from bot.workers.pool import Pool
from cogs.games.cubirds import pictures
from cogs.pictures import png

BOARDS_A_TURN, HANDS_A_TURN, WRITES_A_TURN = 2, 3, 4
TURNS, ROUNDS = 40, 7

Turn = Callable[[int], Awaitable[None]]  # does this plumbing's share of the turn of that number


def cpu_seconds() -> float:
    children = (child.cpu_times() for child in psutil.Process().children())
    return time.process_time() + sum(used.user + used.system for used in children)


async def compare(name: str, ours: Turn, theirs: Turn) -> None:
    """The two take turns, so that a change in the machine's speed falls on both."""
    times: dict[Turn, list[float]] = {ours: [], theirs: []}
    for _ in range(1 + ROUNDS):
        for turn, taken in times.items():
            before = cpu_seconds()
            for number in range(TURNS):
                await turn(number)
            taken.append((cpu_seconds() - before) * 1000 / TURNS)
    own, library = (statistics.median(taken[1:]) for taken in times.values())  # once warm
    print(f"| {name} | {own:.1f} | {library:.1f} | {library - own:.1f} |", flush=True)


def pictures_by_turn() -> list[list[Callable[[], bytes]]]:
    return [
        [partial(pictures.board, match.view(None))] * BOARDS_A_TURN
        + [partial(pictures.hand, match.view(match.state.to_act))] * HANDS_A_TURN
        for match in positions("cubirds", 3)[:TURNS]
    ]


async def compare_pools() -> None:
    turns, loop = pictures_by_turn(), asyncio.get_running_loop()
    pool = Pool("drawing", 1, queue=1, timeout=60, niceness=0)

    async def draw(run: Callable[..., Awaitable[bytes]], number: int) -> None:
        for picture in turns[number]:
            await run(picture)

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        theirs = partial(loop.run_in_executor, executor)
        await compare("process pool, with drawing", partial(draw, pool.run), partial(draw, theirs))
    await pool.close()


async def compare_encoders() -> None:
    turns = [[Image.open(io.BytesIO(draw())) for draw in turn] for turn in pictures_by_turn()]

    canvases = [
        [
            (np.pad(np.asarray(each), ((0, 0), (1, 0))), bytes(each.getpalette() or ()))
            for each in turn
        ]
        for turn in turns
    ]

    async def ours(number: int) -> None:
        for lines, palette in canvases[number]:
            png.join([png.compress(lines)], lines.shape[1] - 1, palette)

    async def theirs(number: int) -> None:
        for image in turns[number]:
            image.save(io.BytesIO(), "PNG", compress_level=1)

    await compare("PNG encoder", ours, theirs)


async def compare_cursors(folder: str) -> None:
    own = Database(f"{folder}/own.db")
    with patch.object(sqlite_driver, "connect", aiosqlite.connect):
        library = Database(f"{folder}/library.db")
    for database in (own, library):
        for setting in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON"):
            await database.write(sa.text(f"PRAGMA {setting}"))
        await database.write(sa.text("CREATE TABLE games AS SELECT '' AS record"))
    update = sa.update(sa.table("games", sa.column("record")))
    prepared = Prepared(update, "record")

    async def store(database: Database, number: int) -> None:
        for write in range(WRITES_A_TURN):
            await database.write(update, {"record": f"{number} {write}" * 500})

    await compare("SQLite cursor", partial(store, own), partial(store, library))

    async def store_prepared(number: int) -> None:
        for write in range(WRITES_A_TURN):
            await own.write_prepared(prepared, {"record": f"{number} {write}" * 500})

    await compare("prepared statement", store_prepared, partial(store, own))
    for name, database in (("ours", own), ("aiosqlite's", library)):
        rounds = statistics.median(
            [await rounds_of_a_busy_loop(store(database, n)) for n in range(9)]
        )
        print(f"Rounds of a busy event loop for a write, {name}: {rounds / WRITES_A_TURN:.1f}")
        await database.close()


async def rounds_of_a_busy_loop(work: Awaitable[None]) -> int:
    task, rounds = asyncio.ensure_future(work), 0
    while not task.done():
        time.sleep(0.002)  # noqa: ASYNC251 - stands for the taps of other tables
        await asyncio.sleep(0)
        rounds += 1
    return rounds


async def main() -> None:
    print("| CPU ms a turn | ours | the library | ours saves |\n|---|--:|--:|--:|")
    await compare_encoders()
    await compare_pools()
    with tempfile.TemporaryDirectory() as folder:
        await compare_cursors(folder)


if __name__ == "__main__":
    uvloop.run(main())
