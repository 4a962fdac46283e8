"""Remake docs/images/demo.png: `python -m scripts.demo_screenshot`. Needs chromium on PATH."""

import asyncio
import io
import random
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.harness.club import Club, Person, controls
from tests.harness.phone import CHROMIUM, SCREEN, phone

TARGET = Path(__file__).parent.parent / "docs" / "images" / "demo.png"
_SCALE = 1.5
_AVATAR, _MARGIN = 90, 18  # in the picture's pixels


async def photographs(game: str, turns: int, seed: int, with_pick: bool) -> list[Image.Image]:
    """Ann's hand in a seeded game for four, at her first turn after that many."""
    with tempfile.TemporaryDirectory() as folder:
        async with Club(Path(folder, "birdtable.db")).open() as club:
            club.rng = random.Random(seed)
            club.people.append(Person(club, "Dev"))
            await club.start(game, club.people, hints=True)
            table = await club.play(turns, by_taps=False)
            while table.to_act != 0:
                table = await club.play(1, by_taps=False)
            # Taller than a phone, since the page's own bars would cover the hand's head.
            async with phone(club, club.ann, _SCALE, {**SCREEN, "height": 1200}) as held:
                hand = await club.ann.slash("hand")
                await held.measure(len(hand.attachments))
                shots = [await held.hand.screenshot()]
                if with_pick:
                    species = club.good_move(table).split()[1]
                    pick = next(c for c in controls(hand) if species in c["label"])
                    await club.ann.press(hand, pick["custom_id"])
                    await held.measure(len(hand.attachments))
                    shots.append(await held.hand.screenshot())
    images = [Image.open(io.BytesIO(shot)).convert("RGB") for shot in shots]
    return [image.crop((_AVATAR, 0, image.width, image.height - 3)) for image in images]


def side_by_side(columns: list[Image.Image]) -> Image.Image:
    ground = columns[0].getpixel((0, 0))
    height = max(column.height for column in columns) + 2 * _MARGIN
    sheet = Image.new("RGB", (sum(column.width for column in columns) + _MARGIN, height), ground)
    left = _MARGIN // 2
    for column in columns:
        sheet.paste(column, (left, _MARGIN))
        left += column.width
    return sheet


async def main() -> None:
    if not CHROMIUM:
        sys.exit("Put chromium on PATH.")
    cubirds = await photographs("cubirds", 20, seed=2, with_pick=True)
    astrobirdz = await photographs("astrobirdz", 6, seed=2, with_pick=False)
    sheet = side_by_side([*cubirds, *astrobirdz])
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(TARGET, optimize=True)


if __name__ == "__main__":
    asyncio.run(main())
