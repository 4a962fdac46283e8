"""The games' art as application emojis, uploaded once. Without them, Unicode serves."""

import asyncio
import logging

import discord

from cogs.delivery.wire import NETWORK_ERRORS
from cogs.faces import FACES

log = logging.getLogger(__name__)


def emoji_images() -> dict[str, bytes]:
    return {
        f"{game}_{name}": png
        for game, face in FACES.items()
        for name, png in face.pictures.emojis().items()
    }


async def load_icons(client: discord.Client, icons: dict[str, str]) -> None:
    """Fill `icons`, uploading whichever the application lacks."""
    try:
        found = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
        for name, png in (await asyncio.to_thread(emoji_images)).items():
            emoji = found.get(name) or await client.create_application_emoji(name=name, image=png)
            icons[name] = str(emoji)
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        log.warning("some emojis could not be uploaded, so Unicode stands in: %s", error)
