"""A game's prompt as buttons and menus. Ids name a move by its place among the legal ones."""

from collections.abc import Callable, Sequence

from bot.errors import UnknownButtonError
from cogs.game_ui.prompt import Menu, Prompt
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Row, button, option, select
from games.base import View

MOST_ROWS = 5
# Given what a control does (move, pick, back, menu or nothing) and a number, its custom id.
Addresser = Callable[[str, int], str]


def prompt_rows(prompt: Prompt, legal: Sequence[str], addresser: Addresser) -> list[Row]:
    rows: list[Row] = []
    for row in prompt.rows:
        if isinstance(row, Menu):
            options = [option(text, str(i), emoji) for i, (text, emoji) in enumerate(row.options)]
            rows.append(select(addresser("menu", 0), row.placeholder, options, row.most))
            continue
        buttons: Row = []
        for label, does, move, emoji, style in row:
            number = legal.index(move) if move else len(rows) * 5 + len(buttons)
            buttons.append(button(label, addresser(does, number), style, emoji, does == "nothing"))
        rows.append(buttons)
    return rows


def menu_move(ui: GameUI[View], view: View, values: Sequence[str]) -> str:
    """The legal move that the values chosen in a prompt's menu stand for."""
    chosen = [int(value) for value in values if value.isdecimal()]
    move = ui.menu_move(view, chosen) if ui.menu_move else None
    if move is None or move not in view.legal:
        raise UnknownButtonError
    return move


def with_extras(rows: list[Row], extras: Row) -> list[Row]:
    if len(rows) == MOST_ROWS:
        return [*rows[:-1], rows[-1] + extras]
    return [*rows, extras] if extras else rows
