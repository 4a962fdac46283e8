"""The games' art as application emojis, uploaded once. Without them, Unicode serves."""

import asyncio
import logging

import discord

from cogs.delivery.transport import NETWORK_ERRORS
from cogs.desk import Desk
from cogs.games.registry import FACES

log = logging.getLogger(__name__)


def emoji_images() -> dict[str, bytes]:
    return {
        f"{game}_{name}": png
        for game, face in FACES.items()
        for name, png in face.pictures.emojis().items()
    }


async def find_icons(desk: Desk) -> None:
    try:
        await desk.wire.count_call()
        found = await desk.client.fetch_application_emojis()
        desk.icons.update((emoji.name, str(emoji)) for emoji in found)
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        log.warning("the emojis could not be listed, so Unicode stands in: %s", error)


async def upload_icons(desk: Desk) -> None:
    """Upload whichever were not found."""
    try:
        for name, png in (await asyncio.to_thread(emoji_images)).items():
            if name not in desk.icons:
                await desk.wire.count_call()
                emoji = await desk.client.create_application_emoji(name=name, image=png)
                desk.icons[name] = str(emoji)
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        log.warning("some emojis could not be uploaded, so Unicode stands in: %s", error)
