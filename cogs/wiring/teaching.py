"""The cogs that welcome and teach, and look back at a game."""

from functools import partial

from discord.ext import commands

from cogs.commands.getting_in import GettingIn
from cogs.commands.help import Help
from cogs.commands.learn import Learn
from cogs.commands.opening import Openings
from cogs.commands.replay import Replay
from cogs.commands.review import Reviews
from cogs.commands.rules import Rules
from cogs.messages.welcome import welcome_draft
from cogs.wiring.parts import Parts


def teaching_cogs(parts: Parts, hosting: list[commands.Cog]) -> list[commands.Cog]:
    services, answers, uis = parts.services, parts.answers, parts.uis
    (openings,) = (cog for cog in hosting if isinstance(cog, Openings))
    panel = partial(welcome_draft, uis, services.settings.privacy_url, services.settings.report_url)
    return [
        Help(answers, parts.client, parts.announcer, services.guilds, panel, services.now),
        GettingIn(answers, services.store, uis, openings.play),
        Learn(answers, services.people, uis),
        Rules(answers, uis),
        Reviews(*parts.at_tables, services.workers, services.people, uis),
        Replay(*parts.at_tables, services.people, uis),
    ]
