"""What our own plumbing buys over a library's: `python -m benchmarks.plumbing`."""

import io
import statistics
import time
from collections.abc import Awaitable, Callable
from functools import partial

import numpy as np
import uvloop
from PIL import Image

from benchmarks.pictures import positions
from cogs.games.cubirds import pictures
from cogs.pictures import png

BOARDS_A_TURN, HANDS_A_TURN = 2, 3
TURNS, ROUNDS = 40, 7

Turn = Callable[[int], Awaitable[None]]  # does this plumbing's share of the turn of that number


async def compare(name: str, ours: Turn, theirs: Turn) -> None:
    """The two take turns, so that a change in the machine's speed falls on both."""
    times: dict[Turn, list[float]] = {ours: [], theirs: []}
    for _ in range(1 + ROUNDS):
        for turn, taken in times.items():
            before = time.process_time()
            for number in range(TURNS):
                await turn(number)
            taken.append((time.process_time() - before) * 1000 / TURNS)
    own, library = (statistics.median(taken[1:]) for taken in times.values())  # once warm
    print(f"| {name} | {own:.1f} | {library:.1f} | {library - own:.1f} |", flush=True)


def pictures_by_turn() -> list[list[Callable[[], bytes]]]:
    return [
        [partial(pictures.board, match.view(None))] * BOARDS_A_TURN
        + [partial(pictures.hand, match.view(match.state.to_act))] * HANDS_A_TURN
        for match in positions("cubirds", 3)[:TURNS]
    ]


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


async def main() -> None:
    print("| CPU ms a turn | ours | the library | ours saves |\n|---|--:|--:|--:|")
    await compare_encoders()


if __name__ == "__main__":
    uvloop.run(main())
