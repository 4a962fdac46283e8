"""What a feature's `setup()` is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from discord.ext import commands

_HEADROOM = 0.9  # The bot uses this share of the global limit, as discord.py makes a few calls too.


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
        self.transport = Transport(client, budget, Block(services.cluster.outages.stopped_for), now)
        self.renderer = Renderer(own_process=settings.workers > 0)
        self.overload = Overload(budget, self.renderer)
        self.sender = Sender(self.transport, self.renderer, self.overload)
        self.roster = Roster(client, self.transport, people, services.members)

        self.planner = Planner(uis, reaches, now)
        deliverer = TableDeliverer(
            client, self.planner, self.sender, self.transport, tables, people, uis, now
        )
        self.publisher = Publisher("table", store, deliverer, services.cluster, now)
        responder = Responder(self.publisher, self.planner, self.sender, store, now)

        throttle, languages = Throttle(settings.presses_per_second), Languages(people, store, tables)
        self.runner = InteractionRunner(
            self.transport, self.renderer, throttle, self.overload, languages, responder, now
        )
        finder = TableFinder(client, store, tables, settings.keep_games_days, now)
        # Every `TableCog` takes these first.
        self.at_tables = (self.runner, finder, Presenter(tables, responder))
