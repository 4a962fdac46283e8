"""The Discord client: the only part of `bot` that knows Discord."""

import asyncio
import hashlib
import json
import logging

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import SetupError
from bot.services import Services
from bot.storage.notes import read_note, write_note

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
)
_REFUSED = (
    "Discord refused DISCORD_TOKEN: reset the token on the Bot page at "
    "https://discord.com/developers/applications, and set the new one."
)
_UNREACHABLE = "Discord could not be reached: check this machine's connection, and try again."
_NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.HTTPException, discord.GatewayNotFound)
# discord.py keeps no hold on the tasks that handle events and commands, but it does name them.
_HANDLER_NAMES = ("discord.py: on_", "CommandTree-invoker")
_TIME_TO_FINISH = 3.0


class Birdtable(commands.AutoShardedBot):
    def __init__(self, services: Services) -> None:
        settings = services.settings
        # Processes that share a database must agree on the count, so Discord is not asked.
        shard_count = settings.shard_count or (1 if settings.uses_postgres else None)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, guild_messages=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=shard_count,
            shard_ids=settings.shard_ids,  # type: ignore[arg-type]
            guild_ready_timeout=0.5,
        )
        self.services = services

    async def setup_hook(self) -> None:
        await self.load_extension("cogs.extension")
        await self._sync_commands()
        scopes = ("bot", "applications.commands")
        invite = discord.utils.oauth_url(
            self.application_id or 0, permissions=PERMISSIONS, scopes=scopes
        )
        log.info("invite the bot with %s", invite)

    async def _sync_commands(self) -> None:
        """Only when they have changed, as Discord rations this."""
        tree = [self.application_id, *(c.to_dict(self.tree) for c in self.tree.get_commands())]
        digest = hashlib.sha256(json.dumps(tree, sort_keys=True).encode()).hexdigest()
        if await read_note(self.services.database, "commands") != digest:
            await self.tree.sync()
            await write_note(self.services.database, "commands", digest)
            log.info("synced the slash commands")

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no text commands."""

    async def on_ready(self) -> None:
        log.info("ready as %s, in %d servers", self.user, len(self.guilds))

    async def on_shard_ready(self, shard_id: int) -> None:
        self.services.cluster.shard_count = self.shard_count or 1
        await self.services.cluster.shard_up(shard_id)
        self.services.timer.start()

    on_shard_resumed = on_shard_ready

    async def on_shard_disconnect(self, shard_id: int) -> None:
        await self.services.cluster.shard_down(shard_id)

    @property
    def connected(self) -> bool:
        return self.is_ready() and not any(shard.is_closed() for shard in self.shards.values())

    async def serve(self, token: str) -> None:
        """Run until cancelled."""
        try:
            await self.start(token)
        except discord.LoginFailure:
            raise SetupError(_REFUSED) from None
        except discord.ConnectionClosed as error:
            closed = (
                f"Discord closed the connection with code {error.code}: check the shard settings."
            )
            raise SetupError(_REFUSED if error.code == 4004 else closed) from None
        except _NETWORK_ERRORS:
            raise SetupError(_UNREACHABLE) from None

    async def wind_down(self) -> None:
        """Take no more events, and see those in hand through while answers can still be sent."""
        if self.is_closed():
            return
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        handlers = [t for t in asyncio.all_tasks() if t.get_name().startswith(_HANDLER_NAMES)]
        if handlers:
            await asyncio.wait(handlers, timeout=_TIME_TO_FINISH)
        for handler in handlers:
            handler.cancel()
        await asyncio.gather(*handlers, return_exceptions=True)


async def check_token(token: str) -> str:
    """The name of the bot that this token belongs to."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with discord.Client(intents=discord.Intents.none()) as client:
        try:
            await client.login(token)
        except discord.LoginFailure:
            raise SetupError(_REFUSED) from None
        except _NETWORK_ERRORS:
            raise SetupError(_UNREACHABLE) from None
        return str(client.user)
