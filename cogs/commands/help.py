"""`/help`, which fits on a phone's screen."""

from dataclasses import dataclass

from discord import app_commands

from cogs.game_ui.ui import GameUIs
from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, answered
from cogs.messages.draft import Draft, Embed
from cogs.messages.text import lines, paragraphs
from games.words import listed, tr, translatable


@dataclass(eq=False)
class Help(Cog):
    uis: GameUIs
    privacy_url: str | None
    report_url: str | None

    @app_commands.command(description=translatable("What Birdtable can do"))
    @answered
    async def help(self, answer: Answer) -> None:
        moves = listed(f"`/{ui.rules.id}`" for ui in self.uis)
        links = ((tr("Privacy"), self.privacy_url), (tr("Report a problem"), self.report_url))
        text = paragraphs(
            tr(
                "**Start**\n`/play` opens a table; add `computers` to play now\n"
                "`/learn` teaches by doing · `/rules` explains"
            ),
            lines(
                tr("**In a game**\nTap the buttons under your hand, or use {moves}", moves=moves),
                "`/hand` · `/table` · `/hint` · `/games` · `/leave` · `/stop`",
            ),
            lines(tr("**Afterwards**"), "`/review` · `/stats` · `/leaderboard` · `/record`"),
            lines(tr("**You and your server**"), "`/preferences` · `/settings` · `/forget-me`"),
            " · ".join(f"[{label}]({url})" for label, url in links if url),
        )
        credits = (tr(ui.credit) for ui in self.uis)
        notice = " ".join([tr("An unofficial fan project, with its own art."), *credits])
        await answer.private(Draft(embeds=[Embed("Birdtable", text, footer=notice)]))
