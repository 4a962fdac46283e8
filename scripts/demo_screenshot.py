"""Remake docs/images/demo.png from the demo's own page. Needs Playwright, and chromium on PATH."""

import asyncio
import io
import random
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from playwright.async_api import Browser, Locator, async_playwright

from cogs.demo.page import open_page
from cogs.demo.stage import open_stage
from games import computers
from games.chance import Luck
from games.match import Match
from games.registry import GAMES

TARGET = Path(__file__).parent.parent / "docs" / "images" / "demo.png"
_SCALE = 1.5
_MARGIN = 24


def under_way(game: str, turns: int, seed: int) -> Match:
    """A seeded game, played until it is the visitor's turn after at least that many."""
    rng = random.Random(seed)
    match = Match.deal(GAMES[game], [0, 0], {}, rng)
    while match.state.turns < turns or match.state.to_act != 0:
        seat = match.state.to_act or 0
        move = computers.choose(game, match.view(seat), match.events_for(seat), "medium", seed)
        match = match.play(move, Luck(rng))
    return match


async def photograph(first: Locator, last: Locator) -> Image.Image:
    """From the top of one element to the foot of another, as wide as the first."""
    top, foot = await first.bounding_box(), await last.bounding_box()
    assert top and foot
    top["height"] = foot["y"] + foot["height"] - top["y"]
    return Image.open(io.BytesIO(await first.page.screenshot(clip=top))).convert("RGB")


async def hand_panel(browser: Browser, match: Match) -> tuple[Image.Image, Image.Image]:
    """The two halves of the visitor's panel: the board, and the hand with its buttons."""
    async with open_stage("Ann") as stage:
        with patch.object(Match, "deal", return_value=match):
            await stage.deal(match.game.id)
        async with open_page(stage) as preview:
            page = await browser.new_page(
                viewport={"width": 500, "height": 2400}, device_scale_factor=_SCALE
            )
            await page.goto(preview.url)
            while not await page.evaluate("window.simcordPreview?.ready"):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            panel = page.locator("article.channel-message").last
            board, hand = await panel.locator(".embed-card").all()
            buttons = panel.locator("button.component-button")
            halves = await photograph(board, board), await photograph(hand, buttons.last)
            await page.close()
            return halves


def side_by_side(columns: list[Image.Image]) -> Image.Image:
    ground = columns[1].getpixel((columns[1].width - 1, columns[1].height - 1))
    width = sum(column.width + _MARGIN for column in columns) + _MARGIN
    sheet = Image.new("RGB", (width, max(c.height for c in columns) + 2 * _MARGIN), ground)
    left = _MARGIN
    for column in columns:
        sheet.paste(column, (left, (sheet.height - column.height) // 2))
        left += column.width + _MARGIN
    return sheet


async def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Put chromium on PATH.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        cubirds = await hand_panel(browser, under_way("cubirds", 14, seed=2))
        astrobirdz, _ = await hand_panel(browser, under_way("astrobirdz", 4, seed=2))
        await browser.close()
    sheet = side_by_side([*cubirds, astrobirdz])
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(TARGET, optimize=True)


if __name__ == "__main__":
    asyncio.run(main())
