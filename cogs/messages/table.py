"""The public table: a lobby, a game in progress, or its ending."""

from dataclasses import replace

from bot.tables.model import Table
from cogs.game_ui.ui import GameUIs
from cogs.messages.board import board_draft
from cogs.messages.draft import Draft
from cogs.messages.lobby import lobby_draft
from cogs.messages.text import lines
from cogs.messages.trouble import deletion_text, restore_text


def table_draft(table: Table, uis: GameUIs, keeps_being_deleted: bool = False) -> Draft:
    draft = board_draft(table, uis) if table.match else lobby_draft(table, uis)
    if not table.is_open:
        return draft
    deleted = deletion_text(table) if keeps_being_deleted else ""
    return replace(draft, content=lines(draft.content, deleted, restore_text(table)))
