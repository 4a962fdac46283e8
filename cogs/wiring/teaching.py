"""The cogs that welcome and teach, and look back at a game."""

from discord.ext import commands

from cogs.commands.help import Help
from cogs.commands.learn import Learn
from cogs.commands.replay import Replay
from cogs.commands.review import Reviews
from cogs.commands.rules import Rules
from cogs.wiring.parts import Parts


def teaching_cogs(parts: Parts) -> list[commands.Cog]:
    settings, answers, uis = parts.services.settings, parts.answers, parts.uis
    return [
        Help(answers, uis, settings.privacy_url, settings.report_url),
        Learn(answers, uis),
        Rules(answers, uis),
        Reviews(*parts.at_tables, parts.services.workers, uis),
        Replay(*parts.at_tables, uis),
    ]
