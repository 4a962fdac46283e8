"""The parts that all features share: making them, and running their work between taps."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from discord.ext import commands

from bot import metrics
from bot.errors import StorageError
from bot.publishing.publisher import Publisher
from bot.startup.client import Birdtable
from bot.storage.jobs import JobHandler, JobRunner
from bot.timer import ComputerTurns, Timer
from cogs.core.answer import Presenter
from cogs.core.finder import TableFinder
from cogs.core.roster import Languages, Roster
from cogs.core.runner import InteractionRunner, Throttle
from cogs.delivery.limits import Budget, Overload
from cogs.delivery.renderer import Renderer
from cogs.delivery.sender import Sender
from cogs.delivery.transport import Transport
from cogs.game_ui.ui import GameUIs
from cogs.tables.deliverer import TableDeliverer
from cogs.tables.plan import Planner
from cogs.tables.reach import Reaches
from cogs.tables.responder import Responder

_HEADROOM = 0.9  # The bot uses this share of the global limit, as discord.py makes a few calls too.
listener = commands.Cog.listener


@dataclass(frozen=True)
class Feature:
    cogs: Sequence[commands.Cog]
    jobs: Mapping[str, JobHandler] = field(default_factory=dict)  # These are handlers, by kind.
    publishers: Sequence[Publisher[Any]] = ()


class CogDependencies:
    """The parts that cogs share. A `setup()` hands each cog only those that it needs."""

    def __init__(self, client: Birdtable, uis: GameUIs, reaches: Reaches) -> None:
        services = client.services
        settings, now = services.settings, services.now
        store, tables, people = services.store, services.tables, services.people
        self.client, self.services, self.uis = client, services, uis

        budget = Budget(settings.request_share * _HEADROOM)
        self.transport = Transport(client, budget, services.cluster.outages, now)
        self.renderer = Renderer(own_process=settings.workers > 0)
        self.overload = Overload(budget, self.renderer)
        self.sender = Sender(self.transport, self.renderer, self.overload)
        self.roster = Roster(client, self.transport, people, services.members)

        self.planner = Planner(uis, reaches, now)
        deliverer = TableDeliverer(client, self.sender, self.transport, tables, people, uis, now)
        self.publisher = Publisher(
            "table", store, self.planner, deliverer.deliver, self.sender, services.cluster, now
        )
        responder = Responder(self.publisher, self.planner, self.sender, store, now)

        throttle = Throttle(settings.presses_per_second)
        languages = Languages(people, store, tables)
        self.runner = InteractionRunner(
            self.transport, self.renderer, throttle, self.overload, languages, responder, now
        )
        finder = TableFinder(client, store, tables, settings.keep_games_days, now)
        # Every `TableCog` takes these first.
        self.at_tables = (self.runner, finder, Presenter(tables, responder))


class Background(commands.Cog):
    """This is a cog, so that it starts and stops with the rest."""

    def __init__(self, deps: CogDependencies, features: Sequence[Feature]) -> None:
        self.deps, services = deps, deps.services
        others = [each for feature in features for each in feature.publishers]
        handlers = {kind: job for feature in features for kind, job in feature.jobs.items()}
        handlers |= services.features.handlers
        self._publishers = (deps.publisher, *others)
        self.jobs = JobRunner(services.jobs, handlers, services.cluster, services.now)
        self._timer = Timer(
            services.store,
            services.tables,
            ComputerTurns(services.tables, services.workers, services.settings.computer_pause),
            deps.publisher,
            others,
            deps.planner.is_notified,
            services.cluster,
            self.jobs,
            services.heartbeat,
            services.now,
        )
        metrics.PUBLISHING.set_function(lambda: deps.publisher.busy)

    @listener()
    async def on_ready(self) -> None:
        # The first picture starts the drawing process, so that no player has to wait for it.
        await self.deps.renderer.draw(next(iter(self.deps.uis)).pictures.cover)

    @listener("on_shard_ready")
    @listener("on_shard_resumed")
    async def shard_connected(self, shard_id: int) -> None:
        services = self.deps.services
        services.cluster.shard_count = self.deps.client.shard_count or 1
        await services.cluster.shard_up(shard_id)
        self._timer.start()
        with suppress(StorageError):  # The timer comes to the same work later.
            await services.features.outage_ended()

    @listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        await self.deps.services.cluster.shard_down(shard_id)

    async def cog_unload(self) -> None:
        await self._timer.stop()
        await asyncio.gather(*(publisher.stop() for publisher in self._publishers))
        await self.deps.sender.close()
        await self.deps.renderer.close()
