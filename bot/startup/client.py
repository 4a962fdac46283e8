"""The Discord client, which keeps to Discord's limits on new sessions."""

import asyncio
import logging
from math import ceil
from typing import Any

import discord
import sqlalchemy as sa
from discord import app_commands
from discord.ext import commands

from bot.errors import StorageError
from bot.events import Event
from bot.startup.application import explained, invite_link, user_install_link
from bot.startup.commands import CommandSync
from bot.startup.services import Services
from bot.storage.database import Database
from bot.storage.schema import notes

log = logging.getLogger(__name__)

# discord.py keeps no list of the tasks that handle events and commands, so they are found by name.
_HANDLER_NAMES = ("discord.py: on_", "CommandTree-invoker")
# A stop is an outage, and so is hurried, unless other processes are taking the presses.
_TIME_TO_FINISH, _TIME_TO_FINISH_IF_RELIEVED = 3.0, 15.0

_FEW = 100
_SPARE = 10  # These sessions are kept for reconnections, and for other processes that are starting.
_IDENTIFY_GAP = 5.5
_LOOK_AGAIN = 0.5


class _Tree(app_commands.CommandTree["Birdtable"]):
    async def interaction_check(self, interaction: discord.Interaction["Birdtable"], /) -> bool:
        """discord.py answers autocomplete itself, which it must not do while calls are blocked."""
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: self.client.answered.emit(interaction.id))
        return not self.client.services.cluster.outages.is_blocked


class Birdtable(commands.AutoShardedBot):
    def __init__(self, services: Services) -> None:
        settings = services.settings
        # Processes that share a database must agree on the shard count, so Discord is not asked.
        shard_count = settings.shard_count or (1 if settings.uses_postgres else None)
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True, guild_messages=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=shard_count,
            shard_ids=settings.shard_ids or None,  # type: ignore[arg-type]
            guild_ready_timeout=0.5,
        )
        self.services = services
        self.command_sync = CommandSync(self.tree, services.database)
        self.has_shards = settings.shard_ids != []
        self.is_stopping = self._logged_in = False
        self.answered: Event[int] = Event()  # It gives the id of an interaction.

    async def setup_hook(self) -> None:
        await self.load_extension("cogs.extension")
        # Discord refuses commands for an install that the application's portal page has off.
        user_install = bool(self.application and self.application.user_integration_config)
        self.tree.allowed_installs.user = self.tree.allowed_contexts.private_channel = user_install
        await self.command_sync.run()
        log.info("invite the bot with %s", invite_link(self.application_id or 0))
        if user_install:
            link = user_install_link(self.application_id or 0)
            log.info("to play in any chat, add it to an account with %s", link)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        # Other processes run the rest.
        if self.shard_ids and len(self.shard_ids) != self.shard_count:
            await wait_to_identify(self.services.database)
        else:
            await super().before_identify_hook(shard_id, initial=initial)

    async def on_message(self, message: discord.Message, /) -> None:
        """Ignore the message, because the bot has no text commands."""

    async def on_ready(self) -> None:
        log.info("ready as %s, in %d servers", self.user, len(self.guilds))

    def is_watching(self, guild_id: int) -> bool:
        """Whether the cache would have this server, if the bot were in it."""
        return self.is_ready() and self.services.cluster.shard_of(guild_id) in self.shards

    @property
    def has_lost_its_shards(self) -> bool:
        return self.is_ready() and all(shard.is_closed() for shard in self.shards.values())

    def take_interaction(self, payload: Any) -> None:
        """discord.py has no public way to take one that did not come through its gateway."""
        self._connection.parse_interaction_create(payload)

    def why_unwell(self) -> str | None:
        if self.is_stopping:
            return "stopping"
        if not self.has_shards:
            return None if self._logged_in else "not logged in to Discord"
        connected = self.is_ready() and not any(each.is_closed() for each in self.shards.values())
        return None if connected else "not connected to Discord"

    async def log_in(self, token: str) -> None:
        with explained():
            await self.login(token)
        self._logged_in = True

    async def keep_connected(self) -> None:
        """Run until cancelled."""
        if not self.has_shards:
            log.info("ready as %s, with no shard", self.user)
            await asyncio.Future()
        with explained():
            advised, _, limit = await self.http.get_bot_gateway()
            shards = len(self.shard_ids or range(self.shard_count or advised))
            await wait_for_sessions(limit["remaining"], limit["reset_after"] / 1000, shards)
            await self.connect()

    async def finish_handlers(self) -> None:
        """Stop taking events, and let running handlers finish while they can still answer."""
        await self.command_sync.stop()
        if self.is_closed():
            return
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        handlers = [t for t in asyncio.all_tasks() if t.get_name().startswith(_HANDLER_NAMES)]
        if handlers:
            relieved = self.services.settings.uses_postgres and self.services.cluster.by_endpoint
            limit = _TIME_TO_FINISH_IF_RELIEVED if relieved else _TIME_TO_FINISH
            await asyncio.wait(handlers, timeout=limit)
        for handler in handlers:
            handler.cancel()
        await asyncio.gather(*handlers, return_exceptions=True)


def pause_before_connecting(remaining: int, reset_in: float, shards: int) -> float:
    """Spread the last sessions over the rest of the day, since running out resets the token."""
    if remaining - shards >= _FEW:
        return 0.0
    return reset_in * shards / max(remaining - _SPARE, shards)


async def wait_for_sessions(remaining: int, reset_in: float, shards: int) -> None:
    if pause := pause_before_connecting(remaining, reset_in, shards):
        log.warning(
            "only %d of today's connections to Discord are left, and using them up resets the "
            "token: waiting %d min. Something may be restarting the bot in a loop",
            remaining,
            ceil(pause / 60),
        )
        await asyncio.sleep(pause)


async def wait_to_identify(database: Database) -> None:
    """Wait for this process's turn to identify. PostgreSQL's clock spaces out the turns."""
    now = sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
    stamp = sa.cast(now, sa.Text)
    take_turn = (
        database.insert(notes)
        .values(name="identified", value=stamp)
        .on_conflict_do_update(
            index_elements=["name"],
            set_={"value": stamp},
            # The gap counts in either direction, in case the clock was put back.
            where=sa.func.abs(now - sa.cast(notes.c.value, sa.Double)) >= _IDENTIFY_GAP,
        )
    )
    try:
        while not await database.write(take_turn):  # noqa: ASYNC110  (another process decides)
            await asyncio.sleep(_LOOK_AGAIN)
    except StorageError:  # Sleeping still spaces out this process's own shards.
        await asyncio.sleep(_IDENTIFY_GAP)
