"""A player's hand as Chromium lays it out on a phone, through simcord's preview."""

import re
import shutil
import textwrap
from contextlib import asynccontextmanager
from typing import NamedTuple

from playwright.async_api import async_playwright
from simcord.backend.cdn import CDN_BASE

from tests.harness.club import controls, text

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SCREEN = {"width": 390, "height": 844}
_LOOKS = 3000  # a minute, so that a busy machine fails nothing
_MEASURE = """hand => {
    const box = part => part.getBoundingClientRect();
    const pictures = [...hand.querySelectorAll("img.embed-image")];
    const buttons = [...hand.querySelectorAll(".component-row")];
    if (!pictures.every(picture => picture.complete && picture.naturalWidth)) return null;
    const board = pictures[0] ?? hand;
    return [box(hand).height, box(buttons.at(-1)).bottom - box(board).top, box(board).width,
            pictures.length];
}"""


class Size(NamedTuple):
    whole: float
    board_to_last_button: float
    board_width: float


class Phone:
    def __init__(self, preview, page):
        self._preview, self.page = preview, page
        self.hand = page.locator("article.channel-message").last

    async def until(self, condition):
        # The page's security policy forbids the `eval` behind `wait_for_function`.
        for _ in range(_LOOKS):
            if await self.page.evaluate(
                f"(page => page?.ready && {condition})(window.simcordPreview)"
            ):
                return
            await self.page.wait_for_timeout(20)
        raise AssertionError(f"the page never came to {condition}")

    async def measure(self, pictures):
        """The newest message, once the page has caught up and shows that many pictures."""
        before = await self.page.evaluate("window.simcordPreview.publishedRevision")
        await self._preview.refresh()
        await self.until(f"page.publishedRevision > {before}")
        for _ in range(_LOOKS):
            size = await self.hand.evaluate(_MEASURE)
            if size and size[-1] == pictures:
                return Size(*size[:-1])
            await self.page.wait_for_timeout(20)
        raise AssertionError("the page never showed the hand")


@asynccontextmanager
async def phone(club, person, scale=1, screen=SCREEN):
    images = club.deps.uis.emoji_images()
    assets = {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", images[emoji.name])
        for emoji in await club.env.bot.fetch_application_emojis()
    }
    club.env.backend.bot_user.name = "Birdtable"
    showing = club.env.preview(
        club.channel, viewers=[person.member], layout="channel", assets=assets
    )
    async with showing as preview, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            page = await browser.new_page(viewport=screen, device_scale_factor=scale)
            await page.goto(preview.url)
            held = Phone(preview, page)
            await held.until(f"page.presentation.viewport.width == {screen['width']}")
            yield held
        finally:
            await browser.close()


async def every_step(club, person):
    """Play a game out, giving the person's panel in the channel at each step of their turns.

    That is: as it arrives, with a hint, after each tap, and waiting.
    """
    table = await club.table()
    while table.is_open:
        if not table.waits_for(person.id):
            table = await club.play(1, by_taps=False)
            continue
        turn, hand = table.turns, await person.slash("hand")
        yield "arriving", hand
        while table.is_open and table.turns == turn:
            move = club.good_move(table)
            with club.advising(move):
                await person.press(hand, f"bt:hint:{table.id}:{table.step}")
            yield "hinted", hand
            while not (button := _advised(hand)).startswith("bt:move:"):
                yield "picked", await person.press(hand, button)
            yield "moved", await person.press(hand, button)
            table = await club.table()
    yield "over", await person.press(club.board(), f"bt:hand:{table.id}")


def _advised(hand):
    return next(c["custom_id"] for c in controls(hand) if c.get("emoji", {}).get("name") == "💡")


def lines_of(message, width=40):
    """How many lines its words take, as a reader sees them, without the buttons."""
    words = re.sub(
        r"<t:\d+:R>", "in 3 minutes", re.sub(r"<#\d+>", "#games", text(message, alt=False))
    )
    words = re.sub(r"\*\*|\\", "", words)
    return sum(len(textwrap.wrap(line, width)) for line in words.splitlines())
