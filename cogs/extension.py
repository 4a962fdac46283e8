"""The extension that the client loads by name."""

from importlib import import_module

from bot.client import Birdtable
from cogs.commands.club import Club
from cogs.commands.coach import Coach
from cogs.commands.help import Help
from cogs.commands.learn import Learn
from cogs.commands.lobby import Lobby
from cogs.commands.opening import Opening
from cogs.commands.personal import Personal
from cogs.commands.replay import Replay
from cogs.commands.rules import Rules
from cogs.commands.seats import Seats
from cogs.commands.server import Server
from cogs.commands.turns import Turns
from cogs.delivery.deliverer import Deliverer
from cogs.desk import Desk
from cogs.games.registry import FACES
from cogs.interactions.router import Router
from cogs.watch import Watch

_SHARED = (
    Opening,
    Lobby,
    Turns,
    Seats,
    Coach,
    Replay,
    Club,
    Server,
    Personal,
    Learn,
    Rules,
    Help,
    Watch,
)


async def setup(client: Birdtable) -> None:
    desk = Desk(client, client.services)
    client.services.publisher.courier = Deliverer(desk)
    per_game = (import_module(f"cogs.games.{game}.commands").Commands for game in FACES)
    cogs = [cog(desk) for cog in (*_SHARED, *per_game)]
    for cog in (*cogs, Router(desk, cogs)):
        await client.add_cog(cog)
