"""A player's hand as Chromium lays it out on a phone, through simcord's preview."""

import shutil
from contextlib import asynccontextmanager
from typing import NamedTuple

from playwright.async_api import async_playwright
from simcord.backend.cdn import CDN_BASE

from cogs.events.emojis import emoji_images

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
    images = emoji_images(club.delivery.uis)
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
