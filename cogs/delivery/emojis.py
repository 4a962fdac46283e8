"""The games' art as application emojis, uploaded once. Without them, Unicode serves."""

import asyncio
import logging
from dataclasses import dataclass, field

import discord
from discord.ext import commands

from cogs.delivery.renderer import Renderer
from cogs.delivery.transport import FAILURES, Transport
from cogs.game_ui.ui import GameUIs

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Emojis(commands.Cog):
    client: discord.Client
    transport: Transport
    renderer: Renderer
    uis: GameUIs
    _uploading: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def cog_load(self) -> None:
        try:
            await self._list()
        except FAILURES as error:
            log.warning("the emojis could not be listed, so Unicode stands in: %s", error)

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_endpoint_ready")
    async def upload_missing(self) -> None:
        try:
            async with self._uploading:
                for name, png in (await self.renderer.draw(self.uis.emoji_images) or {}).items():
                    if name not in self.uis.icons:
                        await self._upload(name, png)
        except FAILURES as error:
            log.warning("some emojis could not be uploaded, so Unicode stands in: %s", error)

    async def _list(self) -> None:
        async with self.transport.counted():
            found = await self.client.fetch_application_emojis()
        self.uis.icons.update((emoji.name, str(emoji)) for emoji in found)

    async def _upload(self, name: str, png: bytes) -> None:
        try:
            async with self.transport.counted():
                emoji = await self.client.create_application_emoji(name=name, image=png)
            self.uis.icons[name] = str(emoji)
        except discord.HTTPException:
            await self._list()  # Names are unique, and another process may have taken this one.
            if name not in self.uis.icons:
                raise
