"""What every cog works with."""

import discord

from bot.publishing.budget import Budget
from bot.services import Services
from cogs.delivery.renderer import Renderer
from cogs.delivery.transport import Transport
from cogs.interactions.throttle import Throttle

_HEADROOM = 0.9  # of the global limit, since discord.py makes a few calls of its own


class Desk:
    def __init__(self, client: discord.Client, services: Services) -> None:
        self.client, self.services = client, services
        self.icons: dict[str, str] = {}
        self.answering = 0  # interactions in hand
        self.easel = Renderer(own_process=services.settings.workers > 0)
        self.budget = Budget(services.settings.request_share * _HEADROOM)
        self.wire = Transport(client, self.budget, services.now)
        self.gate = Throttle(services.settings.presses_per_second, services.now)
