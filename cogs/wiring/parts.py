"""The parts that carry messages and answer interactions."""

from dataclasses import dataclass

from discord.ext import commands

from bot.client import Birdtable
from bot.publishing.budget import Budget
from bot.publishing.overload import Overload
from bot.publishing.pressure import Pressure
from cogs.commands.roster import Roster
from cogs.delivery.announcer import Announcer
from cogs.delivery.channel import ChannelSender
from cogs.delivery.deliverer import Deliverer
from cogs.delivery.limits import Block
from cogs.delivery.personal import PersonalSender
from cogs.delivery.plan import Planner
from cogs.delivery.renderer import Renderer
from cogs.delivery.sender import Sender
from cogs.delivery.transport import Transport
from cogs.game_ui.ui import GameUIs
from cogs.interactions.answer import Answers
from cogs.interactions.finder import TableFinder
from cogs.interactions.languages import Languages
from cogs.interactions.presenter import Presenter
from cogs.interactions.relay import GuestRelay
from cogs.interactions.throttle import Throttle

_HEADROOM = 0.9  # of the global limit, since discord.py makes a few calls of its own


@dataclass(eq=False)
class Delivery(commands.Cog):
    """What carries messages. It is a cog so that it starts and stops with the rest."""

    uis: GameUIs
    pressure: Pressure
    overload: Overload
    renderer: Renderer
    transport: Transport
    planner: Planner
    sender: Sender

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        await self.renderer.draw(next(iter(self.uis)).pictures.cover)  # starts its process

    async def cog_unload(self) -> None:
        await self.sender.close()
        await self.renderer.close()


def _delivery(client: Birdtable, uis: GameUIs) -> Delivery:
    services, settings = client.services, client.services.settings
    publisher, now, limit = services.publisher, services.now, settings.request_share * _HEADROOM
    pressure, overload = Pressure(limit), Overload()
    renderer = Renderer(overload, own_process=settings.workers > 0)
    block = Block(services.cluster.outages.stopped_for)
    transport = Transport(client, Budget(limit), pressure, block, now)
    planner = Planner(uis, pressure, overload, now)
    sender = Sender(transport, renderer, pressure, settings.plain_dms)
    channel = ChannelSender(client, sender, services.tables, publisher, now)
    personal = PersonalSender(sender, transport, services.people, publisher, now)
    publisher.deliverer = Deliverer(
        planner, channel, personal, transport, overload, uis, settings.request_share, now
    )
    return Delivery(uis, pressure, overload, renderer, transport, planner, sender)


class Parts:
    """What cogs are made from. Only this package sees them all."""

    def __init__(self, client: Birdtable, uis: GameUIs) -> None:
        services = self.services = client.services
        settings, now, tables = services.settings, services.now, services.tables
        delivery = self.delivery = _delivery(client, uis)
        self.client, self.uis, self.transport = client, uis, delivery.transport
        self.announcer = Announcer(delivery.transport, delivery.renderer)
        self.roster = Roster(client, self.transport, services.people, services.members)
        throttle = Throttle(settings.presses_per_second)
        relay = GuestRelay(
            services.store, services.publisher, delivery.planner, delivery.sender, now
        )
        languages = Languages(services.people, services.store, tables)
        self.answers = Answers(
            self.transport,
            delivery.renderer,
            throttle,
            delivery.overload,
            languages,
            relay.carry,
            now,
        )
        finder = TableFinder(client, services.store, tables, settings.keep_games_days, now)
        presenter = Presenter(
            tables, services.publisher, delivery.planner, delivery.sender, finder, relay, now
        )
        self.at_tables = (self.answers, finder, presenter)  # what every TableCog takes first
