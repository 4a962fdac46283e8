"""Runs the work between taps: the timer, the publishers and the jobs."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from discord.ext import commands

from bot import metrics
from bot.computer_turns import ComputerTurns
from bot.errors import StorageError
from bot.storage.backups import BACK_UP
from bot.storage.jobs import JobRunner
from bot.timer import Timer
from cogs.core.dependencies import CogDependencies, Feature

listener = commands.Cog.listener


class Background(commands.Cog):
    """This is a cog, so that it starts and stops with the rest."""

    def __init__(self, deps: CogDependencies, features: Sequence[Feature]) -> None:
        self.deps, services = deps, deps.services
        others = [each for feature in features for each in feature.publishers]
        handlers = {kind: job for feature in features for kind, job in feature.jobs.items()}
        handlers |= services.features.handlers
        if services.backups:
            handlers[BACK_UP.kind] = services.backups.keep_up
        self._publishers = (deps.publisher, *others)
        self.jobs = JobRunner(services.jobs, handlers, services.cluster, services.now)
        self._timer = Timer(
            services.store,
            services.tables,
            ComputerTurns(services.tables, services.workers, services.settings.computer_pause),
            deps.publisher,
            others,
            deps.planner.heard,
            services.cluster,
            self.jobs,
            services.heartbeat,
            services.now,
        )
        metrics.PUBLISHING.set_function(lambda: deps.publisher.busy)

    async def cog_load(self) -> None:
        await self.deps.renderer.ready()  # The bot connects after this, so no player waits for it.

    @listener("on_shard_ready")
    @listener("on_shard_resumed")
    async def shard_connected(self, shard_id: int) -> None:
        services = self.deps.services
        services.cluster.shard_count = self.deps.client.shard_count or 1
        await services.cluster.shard_up(shard_id)
        await self.presses_arrive()

    @listener("on_endpoint_ready")
    async def presses_arrive(self) -> None:
        self._timer.start()
        with suppress(StorageError):  # The timer comes to the same work later.
            await self.deps.services.features.outage_ended()

    @listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        await self.deps.services.cluster.shard_down(shard_id)

    async def cog_unload(self) -> None:
        await self._timer.stop()
        await asyncio.gather(*(publisher.stop() for publisher in self._publishers))
        await self.deps.servers.close()
        await self.deps.dms.close()
        await self.deps.sender.close()
        await self.deps.renderer.close()
