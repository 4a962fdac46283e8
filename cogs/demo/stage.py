"""A simulated server with the real bot in it, a throwaway database, and two people."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from contextvars import Context
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar, cast

import discord
import simcord

from bot.settings import Settings
from bot.startup.client import Birdtable
from bot.startup.services import Services, open_services
from bot.times import HOUR
from bot.workers.thinking import Workers
from cogs.core.answer import Answer
from cogs.games.registry import GAME_UIS
from cogs.messages.draft import Draft
from cogs.tournaments.cog import Tournaments
from cogs.tournaments.creating import Creator, Request
from cogs.welcome.cog import Help
from games import coach
from games.words import ENGLISH, tr

T = TypeVar("T")
_TOPIC = "Switch “Viewing as” to play both sides. /help brings the welcome back."
_UNLIMITED = 10**6
# This is kept short, because a click also waits for any timer due within it.
_ANSWERING_SECONDS = 20


class BackgroundWorkers(Workers):
    """A tap does not wait for these searches, so the page can show that the bot is thinking."""

    env: simcord.Env

    async def advise(self, *asked: Any, **named: Any) -> coach.Plan:
        return await self._in_background(super().advise(*asked, **named))

    async def study(self, *asked: Any, **named: Any) -> Any:
        return await self._in_background(super().study(*asked, **named))

    async def review(self, *asked: Any, **named: Any) -> coach.Review:
        return await self._in_background(super().review(*asked, **named))

    async def _in_background(self, work: Coroutine[Any, Any, T]) -> T:
        # simcord waits for every task that starts in the bot's context.
        task = Context().run(asyncio.create_task, work)
        result: T = await self.env.external_wait(task, reason="a search")
        return result


class NoEvents(Creator):
    async def create(self, answer: Answer, request: Request, picked_zone: str = "") -> Draft:
        return Draft(
            tr(
                "The demo cannot hold an event: that takes threads and three people, and this "
                "page has neither. Try it in a real server."
            )
        )


class Stage(NamedTuple):
    env: simcord.Env
    services: Services
    guild: simcord.GuildHandle
    channel: simcord.ChannelHandle
    visitor: simcord.MemberActor
    friend: simcord.MemberActor

    @property
    def bot(self) -> Birdtable:
        return cast(Birdtable, self.env.bot)

    @property
    def people(self) -> list[simcord.MemberActor]:
        return [self.visitor, self.friend]

    async def welcome(self) -> None:
        """Post the welcome, which the bot could not do on joining, as there was no channel yet."""
        (guild,) = self.bot.guilds
        await cast(Help, self.bot.get_cog("Help")).on_guild_join(guild)

    async def deal(self, game: str) -> None:
        await self.visitor.slash(self.channel, "play", game=game, computers=1, level="beginner")


def _settings(folder: Path) -> Settings:
    """Build the settings without reading the environment or `.env`, which are the real bot's."""
    return Settings.model_construct(
        database=str(folder / "demo.db"),
        computer_pause=0,
        # simcord's clock stands still, so a limit for each second would never lift.
        presses_per_second=_UNLIMITED,
        requests_per_second=_UNLIMITED,
        new_dms_per_minute=_UNLIMITED,
        find_anywhere=False,  # The page cannot show DMs.
    )


def _bot(services: Services, workers: BackgroundWorkers) -> Birdtable:
    """Build the bot. simcord allows five seconds for its start, too few to start a process in.

    It therefore draws in a thread, with the first pictures cached. Searches keep their worker.
    """
    for ui in GAME_UIS:
        ui.pictures.cover()
    return Birdtable(
        replace(
            services, workers=workers, settings=services.settings.model_copy(update={"workers": 0})
        )
    )


@asynccontextmanager
async def open_stage() -> AsyncIterator[Stage]:
    with TemporaryDirectory(prefix="birdtable-demo-") as folder:
        settings = _settings(Path(folder))
        async with open_services(settings, lambda: discord.utils.utcnow().timestamp()) as services:
            workers = BackgroundWorkers(settings.workers)
            bot = _bot(services, workers)
            async with simcord.run(bot, shard_count=1, settle_timeout=_ANSWERING_SECONDS) as env:
                workers.env = env
                events = cast(Tournaments, bot.get_cog("Tournaments"))
                events.creator = NoEvents(**vars(events.creator))
                try:
                    yield await _populate(env, services)
                finally:  # simcord never closes the bot.
                    for cog in list(bot.cogs):
                        await bot.remove_cog(cog)
                    await workers.close()


async def _populate(env: simcord.Env, services: Services) -> Stage:
    env.backend.bot_user.name = "Birdtable"
    guild = env.create_guild("Birdtable demo")
    # The page cannot open a thread.
    no_threads = discord.PermissionOverwrite(create_public_threads=False)
    channel = guild.create_text_channel(
        "games", topic=_TOPIC, overwrites={guild.default_role: no_threads}
    )
    host = guild.create_role("Host", permissions=discord.Permissions(manage_guild=True))
    visitor = guild.add_member(env.create_user("Visitor"), roles=[host])
    friend = guild.add_member(env.create_user("Friend"))
    # A click waits for any timer that is nearly due, so the bot's first pruning is run now.
    await env.advance_time(HOUR)
    for person in (visitor, friend):  # The page cannot show DMs.
        await services.people.seat_for(person.id, person.name, ENGLISH, by_dm=False)
    # One person plays both sides, so games have no clock.
    await services.guilds.change(guild.id, pace="none")
    return Stage(env, services, guild, channel, visitor, friend)
