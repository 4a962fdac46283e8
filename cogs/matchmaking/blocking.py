"""**Block**, from a game, and the list in `/preferences` that undoes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from discord import ButtonStyle

from bot.errors import RefusalError
from bot.matchmaking.blocks import Block, Blocks, blockable
from bot.matchmaking.store import RequestStore
from bot.tables import rematch
from bot.tables.model import Occupant, Table
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.messages.controls import MOST_IN_A_ROW, MOST_ROWS, with_extras
from cogs.messages.draft import Draft, address, button, option, select
from cogs.messages.nameless import shows_names
from cogs.messages.text import escape, given_name, lines, seat_names
from games.words import tr, tr_plural

_IN_A_MENU = 25


@dataclass(eq=False)
class Blocking(TableCog):
    blocks: Blocks
    requests: RequestStore

    @pressed("block")
    async def ask(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        if not (others := blockable(table, answer.user_id)):
            raise RefusalError(tr("There is nobody for you to block in that game."))
        await answer.private(_question_draft(table, others))

    @pressed("block-seat", private=True)
    async def block(self, answer: Answer, table_id: int, seat: int, takeovers: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        others = {(e.index, e.seat.takeovers): e for e in blockable(table, answer.user_id)}
        if (whom := others.get((seat, takeovers))) is None:
            raise RefusalError(tr("That player is no longer in that game."))
        await self.blocks.add(answer.user_id, table, whom)
        await self.tables.change(table_id, lambda t, _: rematch.shun(t, answer.user_id))
        await answer.update(_blocked_draft(table, whom))

    @pressed("blocks", private=True)
    async def show(self, answer: Answer) -> None:
        await answer.private(_list_draft(await self.blocks.made_by(answer.user_id)))

    @pressed("unblock", private=True)
    async def unblock(self, answer: Answer, _: int) -> None:
        made = {_value(each): each for each in await self.blocks.made_by(answer.user_id)}
        if block := made.pop(answer.one_chosen(), None):
            await self.blocks.remove(answer.user_id, block)
            await self.requests.look_again(answer.user_id)
        await answer.update(_list_draft(list(made.values())))


def _value(block: Block) -> str:
    return f"{block.table_id} {block.seat} {block.takeovers}"


@shows_names
def _question_draft(table: Table, others: Sequence[Occupant]) -> Draft:
    text = (
        tr(
            "If you block a player, you never meet them again in a game from anywhere. "
            "They are not told, and a game under way goes on."
        )
        if table.policy.is_anonymous
        else tr(
            "If you block a player, I never match the two of you again, and neither sees the "
            "other's requests. They are not told, and a game under way goes on."
        )
    )
    buttons = [
        button(
            tr("Block {name}", name=_name(table, each)),
            address("block-seat", table.id, each.index, each.seat.takeovers),
            ButtonStyle.danger,
        )
        for each in others
    ]
    return Draft(text, rows=with_extras([], buttons[: MOST_ROWS * MOST_IN_A_ROW]))


def _name(table: Table, whom: Occupant) -> str:
    occupants = table.occupants
    return seat_names([each.seat for each in occupants])[occupants.index(whom)]


@shows_names
def _blocked_draft(table: Table, whom: Occupant) -> Draft:
    name = escape(_name(table, whom))
    return Draft(tr("You have blocked {name}. You can undo that in `/preferences`.", name=name))


@shows_names
def _list_draft(blocks: Sequence[Block]) -> Draft:
    if not blocks:
        return Draft(tr("You have blocked nobody. **Block** is under a game's **Details**."))
    options = [
        option(
            f"{given_name(each.name) if each.name else tr('A former player')} · "
            f"{datetime.fromtimestamp(each.blocked_at, UTC):%Y-%m-%d}",
            _value(each),
        )
        for each in blocks
    ]
    rows = [
        select(address("unblock", first), tr("Unblock"), options[first : first + _IN_A_MENU])
        for first in range(0, len(options), _IN_A_MENU)
    ]
    text = lines(
        tr_plural(
            "You have blocked {count} player.", "You have blocked {count} players.", len(blocks)
        ),
        tr("Each is listed by the name that they played under. Pick one to unblock."),
    )
    return Draft(text, rows=rows)
