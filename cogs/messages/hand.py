"""A player's private panel: the board, their cards, and the controls for their turn."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.tables.ending import may_be_rated
from bot.tables.model import Table
from cogs.game_ui.prompt import Icons
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.address import address
from cogs.messages.board import board_embed, without_markup
from cogs.messages.controls import prompt_rows, with_extras
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.status import seat_buttons
from cogs.messages.text import lines, link, paragraphs, place
from cogs.messages.trouble import warnings
from cogs.pictures.markers import SEAT_MARKERS
from cogs.pictures.picture import Picture
from games.base import View
from games.words import tr

_PANEL_ACTIONS = {"back": "unpick"}  # "back" is the table's I'm back


class HandContext(NamedTuple):
    """What a hand shows that its table does not hold."""

    following: bool = True  # while it waits, it is edited at each turn
    next_game: bool = False  # another table waits for this player
    table_deleted: bool = False  # the public table keeps being deleted
    picked: str | None = None  # the move being looked at more closely


def hand_draft(table: Table, seat: int, uis: GameUIs, context: HandContext) -> Draft:
    ui, view, own = uis[table.game], table.require_dealt().view(seat), table.seats[seat]
    dated = table.is_open and seat != table.waiting_for and not context.following
    embeds = [replace(board_embed(table, seat, uis, dated), url=link(table))]
    rows: list[Row] = []
    extras, cards = seat_buttons(table, seat), ""
    if table.is_open and own.presence != "left":
        hand = hand_embed(ui, view, uis.icons)
        cards = hand.text if own.playing else ""
        if seat == table.waiting_for:
            prompt = ui.prompt(view, context.picked, uis.icons)
            unrates = table.options.hints and may_be_rated(table)
            footer = tr("A hint makes the game unrated.") if unrates else ""
            hand = replace(hand, text=paragraphs(hand.text, prompt.text), footer=footer)
            rows = prompt_rows(prompt, view.legal, partial(_address, table))
            extras = _helps(table) + extras
        embeds.append(hand)
    if context.next_game and seat != table.waiting_for:
        extras.append(button(tr("Next game"), address("next-game", table.id), emoji="⏭️"))
    if own.text_only:
        embeds = [replace(embed, picture=None) for embed in embeds]
    content = lines(_headline(table, seat), warnings(table, context.table_deleted))
    snapshot_of = f"{own.text_only} {cards}" if dated else None
    return Draft(content, embeds, with_extras(rows, extras), snapshot_of=snapshot_of)


def hand_embed(ui: GameUI[View], view: View, icons: Icons) -> Embed:
    alt = tr("Your hand. {cards}", cards=without_markup(ui.hand_text(view, {})))
    return Embed(
        title=tr("Your hand {marker}", marker=SEAT_MARKERS[view.seat or 0]),
        text=ui.hand_text(view, icons),
        colour=ui.colour,
        picture=Picture("hand.png", alt, partial(ui.pictures.hand, view)),
    )


def _address(table: Table, does: str, number: int) -> str:
    return address(_PANEL_ACTIONS.get(does, does), table.id, table.step, number)


def _helps(table: Table) -> Row:
    row: Row = []
    if table.rules.undoable_moves(table.require_dealt().state):
        row.append(button(tr("Take back"), address("undo", table.id, table.step), emoji="⏪"))
    if table.options.hints:
        row.append(button(tr("Hint"), address("hint", table.id, table.step), emoji="💡"))
    return row


def _headline(table: Table, seat: int) -> str:
    """The line that a phone's notification shows."""
    presence = table.seats[seat].presence
    if table.status == "finished":
        won = seat in table.winners and presence == "here"
        news = tr("**You won!**") if won else tr("**Game over**")
    elif not table.is_open:
        news = tr("**The table has closed**")
    elif presence == "left":
        news = tr("**You left**, and the autopilot has your cards")
    elif presence == "away":
        news = tr("**You missed two turns**, so the autopilot plays until you tap **I'm back**")
    else:
        news = tr("**Your turn**") if seat == table.to_act else tr("Waiting for your turn")
    return f"{news} · {place(table)}"
