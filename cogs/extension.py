"""The extension that the client loads by name. Here each part is handed what it needs."""

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Birdtable
from bot.publishing.budget import Budget
from bot.publishing.pressure import Pressure
from cogs.commands.club import Club
from cogs.commands.coach import Coach
from cogs.commands.help import Help
from cogs.commands.learn import Learn
from cogs.commands.lobby import Lobby
from cogs.commands.opening import Openings
from cogs.commands.personal import Personal
from cogs.commands.play_command import play_command
from cogs.commands.replay import Replay
from cogs.commands.review import Reviews
from cogs.commands.rules import Rules
from cogs.commands.seats import Seats
from cogs.commands.server import Server
from cogs.commands.turns import Turns
from cogs.delivery.channel import ChannelSender
from cogs.delivery.deliverer import Deliverer
from cogs.delivery.limits import Block
from cogs.delivery.personal import PersonalSender
from cogs.delivery.plan import Planner
from cogs.delivery.renderer import Renderer
from cogs.delivery.sender import Sender
from cogs.delivery.transport import Transport
from cogs.events.emojis import Emojis
from cogs.events.membership import Membership
from cogs.events.messages import Messages
from cogs.events.permissions import Permissions
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from cogs.interactions.answer import Answers
from cogs.interactions.finder import TableFinder
from cogs.interactions.presenter import Presenter
from cogs.interactions.router import Router
from cogs.interactions.throttle import Throttle

_HEADROOM = 0.9  # of the global limit, since discord.py makes a few calls of its own


@dataclass(eq=False)
class Delivery(commands.Cog):
    """What carries messages. It is a cog so that it starts and stops with the rest."""

    uis: GameUIs
    pressure: Pressure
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
    pressure, renderer = Pressure(limit), Renderer(own_process=settings.workers > 0)
    block = Block(services.cluster.outages.stopped_for)
    transport = Transport(client, Budget(limit), pressure, block, now)
    planner = Planner(uis, pressure, now)
    sender = Sender(transport, renderer, pressure, settings.plain_dms)
    channel = ChannelSender(client, sender, services.tables, publisher, now)
    personal = PersonalSender(sender, transport, services.people, publisher, now)
    publisher.deliverer = Deliverer(
        planner, channel, personal, transport, pressure, uis, settings.request_share
    )
    return Delivery(uis, pressure, renderer, transport, planner, sender)


def _command_cogs(client: Birdtable, delivery: Delivery, answers: Answers) -> list[commands.Cog]:
    services, uis, transport = client.services, delivery.uis, delivery.transport
    settings, now, store, tables = services.settings, services.now, services.store, services.tables
    people, guilds, publisher = services.people, services.guilds, services.publisher
    finder = TableFinder(client, store, tables, settings.keep_games_days)
    presenter = Presenter(tables, publisher, delivery.planner, delivery.sender, finder, now)
    at_tables = (answers, finder, presenter)
    openings = Openings(*at_tables, client, transport, tables, people, guilds, services.games)
    client.tree.add_command(play_command(openings.play, answers, services.games))
    return [
        openings,
        Lobby(*at_tables, tables, people, guilds),
        Turns(*at_tables, store, publisher, transport.follow_ups, uis, now),
        Seats(*at_tables, store, tables),
        Coach(*at_tables, tables, guilds, services.workers, uis),
        Reviews(*at_tables, services.workers, uis),
        Replay(*at_tables, uis),
        Club(answers, store, guilds, services.standings, uis),
        Server(answers, guilds),
        Personal(answers, store, tables, people, publisher, services.eraser),
        Learn(answers, uis),
        Rules(answers, uis),
        Help(answers, uis, settings.privacy_url, settings.report_url),
        *(ui.commands(*at_tables, ui.rules) for ui in uis),
    ]


def _offer_games(tree: app_commands.CommandTree[discord.Client], uis: GameUIs) -> None:
    choices = [app_commands.Choice(name=ui.rules.name, value=ui.rules.id) for ui in uis]
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command) and command.get_parameter("game"):
            app_commands.choices(game=choices)(command)


async def setup(client: Birdtable) -> None:
    services, uis = client.services, GameUIs(GAME_UIS)
    store, tables, publisher = services.store, services.tables, services.publisher
    delivery = _delivery(client, uis)
    transport, throttle = delivery.transport, Throttle(services.settings.presses_per_second)
    answers = Answers(transport, delivery.renderer, throttle, delivery.pressure, services.now)
    cogs = _command_cogs(client, delivery, answers)
    for cog in (
        *cogs,
        Router(answers, cogs),
        Emojis(client, transport, uis),
        Membership(client, services.guilds, store, tables),
        Messages(client, store, publisher, services.now),
        Permissions(client, store, tables, publisher),
        delivery,
    ):
        await client.add_cog(cog)
    _offer_games(client.tree, uis)

    async def unless_blocked(interaction: discord.Interaction, /) -> bool:
        return not transport.block.in_force  # discord.py itself sends autocomplete's answers

    client.tree.interaction_check = unless_blocked  # type: ignore[method-assign]
