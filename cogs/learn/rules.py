"""`/rules`: a game's rules, in short private pages."""

from dataclasses import dataclass

from discord import ButtonStyle, app_commands

from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, Cog, answered, pressed
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft, Embed, address, button, numbered
from cogs.tables.details import position_address
from games.base import View
from games.words import tr, translatable


@dataclass(eq=False)
class Rules(Cog):
    uis: GameUIs

    @app_commands.command(description=translatable("Read a game's rules, in a few short pages"))
    @app_commands.describe(game=GAME_HELP)
    @answered
    async def rules(self, answer: Answer, game: str) -> None:
        await answer.private(_page_draft(self.uis[game], 0, ()))

    @pressed("rules", private=True)
    async def turn_to(self, answer: Answer, game: int, page: int, table_id: int = 0) -> None:
        came_from = (table_id,) if table_id else ()
        await answer.update(_page_draft(self.uis.numbered(game), page, came_from))


def _page_draft(ui: GameUI[View], number: int, came_from: tuple[int, ...]) -> Draft:
    """`came_from` holds the id of the table, if its Details led here."""
    pages = ui.pages()
    page, count = numbered(pages, number), len(pages)
    embed = Embed(
        title=f"{ui.rules.name} · {page.title}",
        text=page.text,
        colour=ui.colour,
        footer=tr("Page {number} of {count}", number=number + 1, count=count),
        picture=page.picture,
    )
    # The disabled button at either end still needs a unique address, so it names a missing page.
    back, on = (
        address("rules", ui.number, (number + by) % (count + 2), *came_from) for by in (-1, 1)
    )
    turning = [
        button(tr("Previous"), back, emoji="◀️", disabled=number == 0),
        button(tr("Next"), on, ButtonStyle.primary, "▶️", disabled=number + 1 == count),
    ]
    learn = button(tr("Learn by playing"), address("learn", ui.number, 0), emoji="🎓")
    leaving = [button(tr("Back"), position_address(each), emoji="↩️") for each in came_from]
    return Draft(embeds=[embed], rows=[turning, [*leaving, learn]])
