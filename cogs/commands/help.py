"""`/help`, which fits on a phone's screen."""

from discord import app_commands

from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, answered
from cogs.messages.draft import Draft, Embed

_TEXT = """\
**Start**
`/play` opens a table; add `computers` to play now
`/learn` teaches by doing · `/rules` explains

**In a game**
Tap the buttons under your hand, or use `/cubirds` and `/astrobirdz`
`/hand` · `/table` · `/hint` · `/games` · `/leave` · `/stop`

**Afterwards**
`/review` · `/stats` · `/leaderboard` · `/record`

**You and your server**
`/preferences` · `/settings` · `/forget-me`"""
_NOTICE = (
    "An unofficial fan project. CuBirds is by Stefan Alexander, Astrobirdz by Bill Cobb "
    "Productions. The art and the Astrobirdz house deck are our own."
)


class Help(Cog):
    @app_commands.command(description="What Birdtable can do")
    @answered
    async def help(self, answer: Answer) -> None:
        await answer.private(Draft(embeds=[Embed("Birdtable", _TEXT, footer=_NOTICE)]))
