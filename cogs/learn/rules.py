"""`/rules`: a game's rules, in short private pages."""

from dataclasses import dataclass

from discord import ButtonStyle, app_commands

from bot.people.store import PeopleStore
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, Cog, answered, pressed
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft, Embed, address, button, numbered
from cogs.messages.scene import undecorated
from games.base import View
from games.words import tr, translatable


@dataclass(eq=False)
class Rules(Cog):
    people: PeopleStore
    uis: GameUIs

    @app_commands.command(description=translatable("Read a game's rules, in a few short pages"))
    @app_commands.describe(game=GAME_HELP)
    @answered
    async def rules(self, answer: Answer, game: str) -> None:
        await answer.private(await self._page(answer, self.uis[game], 0))

    @pressed("rules", private=True)
    async def turn_to(self, answer: Answer, game: int, page: int) -> None:
        await answer.update(await self._page(answer, self.uis.numbered(game), page))

    async def _page(self, answer: Answer, ui: GameUI[View], number: int) -> Draft:
        draft = _page_draft(ui, number)
        return undecorated(draft, ()) if await self.people.prefers_text(answer.user_id) else draft


def _page_draft(ui: GameUI[View], number: int) -> Draft:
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
    back, on = (address("rules", ui.number, (number + by) % (count + 2)) for by in (-1, 1))
    turning = [
        button(tr("Previous"), back, emoji="◀️", disabled=number == 0),
        button(tr("Next"), on, ButtonStyle.primary, "▶️", disabled=number + 1 == count),
    ]
    learn = button(tr("Learn by playing"), address("learn", ui.number, 0), emoji="🎓")
    return Draft(embeds=[embed], rows=[turning, [learn]])
