"""A player's private panel: the board, their cards, and the controls for their turn."""

from dataclasses import replace
from functools import partial
from typing import Any

from bot.tables.ending import may_be_rated
from bot.tables.model import Table
from cogs.game_ui.prompt import Icons
from cogs.games.registry import FACES
from cogs.messages.address import address
from cogs.messages.controls import prompt_rows, with_extras
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.summary import board_embed, seat_buttons, without_markup
from cogs.messages.text import lines, link, paragraphs, place
from cogs.pictures.markers import SEAT_MARKERS
from cogs.pictures.picture import Picture
from games.match import Match

_PANEL_ACTIONS = {"back": "unpick"}  # "back" is the table's I'm back


def hand_draft(table: Table, seat: int, icons: Icons, picked: str | None = None) -> Draft:
    match = table.require_dealt()
    face, view = FACES[table.game], match.view(seat)
    embeds = [replace(board_embed(table, match, seat, icons), url=link(table))]
    pictures = not table.seats[seat].text_only
    rows: list[Row] = []
    extras = seat_buttons(table, seat)
    if table.is_open and table.seats[seat].presence != "left":
        hand = hand_embed(table.game, view, icons)
        if seat == table.waiting_for:
            prompt = face.prompt(view, picked, icons)
            footer = lines(
                "Pictures may be from before your lay." if prompt.mid_turn and pictures else "",
                "A hint makes the game unrated."
                if table.options.hints and may_be_rated(table)
                else "",
            )
            hand = replace(hand, text=paragraphs(hand.text, prompt.text), footer=footer)
            rows = prompt_rows(prompt, view.legal, partial(_address, table))
            extras = _helps(table, match) + extras
        embeds.append(hand)
    if not pictures:
        embeds = [replace(embed, picture=None) for embed in embeds]
    return Draft(_headline(table, seat), embeds, with_extras(rows, extras))


def hand_embed(game: str, view: Any, icons: Icons) -> Embed:
    face = FACES[game]
    alt = f"Your hand. {without_markup(face.hand_text(view, {}))}"
    return Embed(
        title=f"Your hand {SEAT_MARKERS[view.seat]}",
        text=face.hand_text(view, icons),
        colour=face.colour,
        picture=Picture("hand.png", alt, partial(face.pictures.hand, view)),
    )


def _address(table: Table, does: str, number: int) -> str:
    return address(_PANEL_ACTIONS.get(does, does), table.id, table.step, number)


def _helps(table: Table, match: Match) -> Row:
    row: Row = []
    if match.game.undoable_moves(match.state):
        row.append(button("Take back", address("undo", table.id, table.step), emoji="⏪"))
    if table.options.hints:
        row.append(button("Hint", address("hint", table.id, table.step), emoji="💡"))
    return row


def _headline(table: Table, seat: int) -> str:
    """The line that a phone's notification shows."""
    presence = table.seats[seat].presence
    if table.status == "finished":
        news = "**You won!**" if seat in table.winners and presence == "here" else "**Game over**"
    elif not table.is_open:
        news = "**The table has closed**"
    elif presence == "left":
        news = "**You left**, and the autopilot has your cards"
    elif presence == "away":
        news = "**You missed two turns**, so the autopilot plays until you tap **I'm back**"
    else:
        news = "**Your turn**" if seat == table.to_act else "Waiting for your turn"
    warning = obstacle_text(table) if table.is_open and table.obstacle else ""
    return lines(f"{news} · {place(table)}", warning)


def obstacle_text(table: Table) -> str:
    return (
        f"⚠️ I can't show the table in <#{table.channel_id}>: {table.obstacle}. "
        "The clock is stopped until a moderator puts that right."
    )
