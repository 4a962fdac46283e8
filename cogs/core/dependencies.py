"""Makes the parts that all features share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from discord.ext import commands

from bot.publishing.publisher import Publisher
from bot.startup.client import Birdtable
from bot.storage.jobs import JobHandler
from cogs.core.access import Access
from cogs.core.answer import Presenter
from cogs.core.finder import TableFinder
from cogs.core.listings import Listings
from cogs.core.readers import Readers
from cogs.core.roster import Roster
from cogs.core.runner import InteractionRunner, Throttle
from cogs.core.server_rules import Managers
from cogs.delivery.dms import DmOpener
from cogs.delivery.forms import Forms
from cogs.delivery.limits import Budget
from cogs.delivery.overload import Overload
from cogs.delivery.renderer import Renderer
from cogs.delivery.sender import Sender
from cogs.delivery.servers import Servers
from cogs.delivery.threads import ThreadMaker
from cogs.delivery.transport import Transport
from cogs.game_ui.ui import GameUIs
from cogs.tables.deliverer import TableDeliverer
from cogs.tables.plan import Planner
from cogs.tables.reach import Reaches
from cogs.tables.responder import Responder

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

        budget = Budget(settings.requests_per_second * _HEADROOM, services.cluster)
        self.transport = Transport(client, budget, services.cluster.outages, client.answered, now)
        self.servers = Servers(client, self.transport, client.is_watching)
        self.renderer = Renderer(settings.workers > 0, [ui.pictures.cover for ui in uis])
        self.overload = Overload(budget, self.renderer)
        forms = Forms(self.renderer, now)
        self.sender = Sender(self.transport, forms, self.overload, now)
        self.dms = DmOpener(self.transport, people, forms.log, settings.new_dms_per_minute)
        self.threads = ThreadMaker(self.transport, forms.log)
        self.roster = Roster(self.transport, self.servers, people, services.members, self.dms)

        self.access = Access(self.transport, self.servers)
        self.listings = Listings()
        self.managers = Managers(services.marks, lambda: client.command_sync.is_current)
        self.planner = Planner(uis, reaches, now)
        deliverer = TableDeliverer(
            client, self.servers, self.sender, self.dms, tables, people, uis, now
        )
        forms.refused.subscribe(deliverer.check_emojis)
        self.publisher = Publisher(
            "table", store, self.planner, deliverer.deliver, self.sender, services.cluster, now
        )
        responder = Responder(self.publisher, self.planner, self.sender, store, now)

        by_http = settings.interactions_port is not None
        throttle = Throttle(services.marks, settings.presses_per_second, by_http)
        readers = Readers(people, store, tables)
        self.runner = InteractionRunner(
            self.transport, self.servers, forms, throttle, self.overload, readers, responder, now
        )
        # A label that one process suggests may come back to another, which has other channels.
        cache = None if by_http and settings.uses_postgres else client
        finder = TableFinder(cache, store, tables, settings.keep_games_days, now)
        # Every `TableCog` takes these first.
        self.at_tables = (self.runner, finder, Presenter(tables, responder))
