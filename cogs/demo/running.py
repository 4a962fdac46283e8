"""Serve the simulated channel as a local web page, and keep it up to date until the demo stops."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import simcord
from simcord.backend.cdn import CDN_BASE
from simcord.preview import Preview

from bot.errors import SetupError
from bot.startup.signals import until_stopped
from cogs.demo.stage import Stage, open_stage
from cogs.demo.workarounds import PageFixes, TypedCommands, shorten_descriptions
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS

_LOOK_EVERY = 0.2


async def run_demo(game: str | None, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes, or the page ends the session."""
    with until_stopped():
        async with open_stage() as stage:
            await (stage.deal(game) if game else stage.welcome())
            async with open_page(stage) as page:
                announce(page.url)
                compiling = asyncio.create_task(stage.bot.services.workers.prepare())
                try:
                    await page.wait_closed()
                finally:
                    compiling.cancel()
                    await asyncio.gather(compiling, return_exceptions=True)


@asynccontextmanager
async def open_page(stage: Stage) -> AsyncIterator[Preview]:
    await shorten_descriptions(stage)
    preview = stage.env.preview(
        stage.channel, viewers=stage.people, layout="channel", assets=await _emojis(stage)
    )
    try:
        await preview.__aenter__()
    except simcord.SetupError as error:  # Part of the `demo` extra may be missing.
        raise SetupError(f"The demo's page could not start. {error}") from None
    following = asyncio.create_task(_follow(stage, preview))
    try:
        yield preview
    finally:
        following.cancel()
        await asyncio.gather(following, return_exceptions=True)
        await preview.close()


async def _emojis(stage: Stage) -> dict[str, tuple[str, bytes]]:
    """The page fetches nothing, so it is handed the picture of each emoji that the bot uploaded."""
    images = GameUIs(GAME_UIS).emoji_images()
    return {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", images[emoji.name])
        for emoji in await stage.env.bot.fetch_application_emojis()
    }


async def _follow(stage: Stage, preview: Preview) -> None:
    """Refresh the page when the bot sends something. A needless refresh can swallow a click."""
    typed, fixes, shown = TypedCommands(stage), PageFixes(stage, preview), 0
    while True:
        # If the page is busy, the next pass retries.
        with suppress(simcord.SetupError, TimeoutError):
            await typed.run_new()
            if (sent := len(stage.env.http_requests)) != shown:
                fixes.apply()
                await preview.refresh()
                shown = sent
        await asyncio.sleep(_LOOK_EVERY)
