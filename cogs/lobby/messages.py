"""The private pages on which someone finds their tables, or chooses a game to open or join."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any

from discord import ButtonStyle

from bot.tables.lobby import seats_for_anyone
from bot.tables.model import Table
from cogs.core.listings import Section, with_sections
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.controls import find_button
from cogs.messages.draft import Draft, Embed, address, button
from cogs.messages.levels import level_rows
from cogs.messages.nameless import shows_names
from cogs.messages.text import (
    countdown,
    escape,
    lines,
    link,
    place,
    seat_names,
)
from cogs.tables.policy_ui import ui_for
from games.base import View
from games.words import tr, tr_in, tr_plural

_OTHERS_LISTED = 10
_LISTED = 20


def play_game_button(ui: GameUI[View]) -> dict[str, Any]:
    label = tr("Play {game}", game=ui.rules.name)
    return button(label, address("play", ui.number), ButtonStyle.primary)


def opponents_draft(ui: GameUI[View], with_friends: bool) -> Draft:
    computers = level_rows(partial(address, "play-computer", ui.number))
    if not with_friends:
        text = tr("**{game}.** How well should the computer play?", game=ui.rules.name)
        return Draft(text, rows=computers)
    text = tr(
        "**{game}.** Open a table for friends to join, or pick a computer to play now.",
        game=ui.rules.name,
    )
    friends = button(tr("With friends"), address("play-friends", ui.number), ButtonStyle.primary)
    return Draft(text, rows=[[friends], *computers])


@shows_names
def open_tables_draft(
    own: Sequence[Table],
    others: Sequence[Table],
    user_id: int,
    uis: GameUIs,
    sections: Sequence[Section],
) -> Draft:
    """List their own tables, and then the server's others, with lobbies first."""
    if not (own or others or sections):
        plays = [play_game_button(ui) for ui in uis]
        rows = [plays[first : first + 2] for first in range(0, len(plays), 2)]
        return Draft(tr("No table is open. Be the first!"), rows=[*rows, [find_button()]])
    embeds = list(tables_draft(own, user_id, ()).embeds)
    if others:
        ordered = sorted(others, key=lambda table: table.match is not None)
        more = len(others) - _OTHERS_LISTED
        embeds.append(
            Embed(
                tr("Tables to join or watch"),
                lines(*map(_other_line, ordered[:_OTHERS_LISTED])),
                footer=tr("And {count} more.", count=more) if more > 0 else "",
            )
        )
    return with_sections(embeds, sections)


def _other_line(table: Table) -> str:
    if table.match is None:
        free = seats_for_anyone(table)
        state = tr_plural("{count} seat free", "{count} seats free", free)
    else:
        state = tr("playing turn {turn}", turn=table.turns + 1)
    return f"[{tr_in('link to a table', 'Open')}]({link(table)}) {place(table)} · {state}"


@shows_names
def tables_draft(tables: Sequence[Table], user_id: int, sections: Sequence[Section]) -> Draft:
    """List a person's open tables, starting with those that wait for them."""
    if not (tables or sections):
        return Draft(tr("You have no open tables. Start one with `/play`."), rows=[[find_button()]])
    ordered = sorted(tables, key=lambda t: (not t.waits_for(user_id), t.clock.deadline or inf))
    text = lines(*(table_line(table, user_id) for table in ordered[:_LISTED]))
    more = len(tables) - _LISTED
    footer = tr("And {count} more.", count=more) if more > 0 else ""
    embeds = [Embed(tr("Your tables"), text, footer=footer)] if tables else []
    return with_sections(embeds, sections)


def table_line(table: Table, user_id: int) -> str:
    seat = table.seat_of(user_id)
    if table.to_act is None:
        state = tr("in the lobby")
    elif seat is not None and not table.seats[seat].playing:
        state = tr("the autopilot has your seat")
    elif table.paused:
        state = tr("paused")
    elif table.to_act != seat:
        state = tr("waiting for {name}", name=escape(seat_names(table.seats, 16)[table.to_act]))
    elif table.clock.deadline:
        state = tr("**your turn**, ends {when}", when=countdown(table.clock.deadline))
    else:
        state = tr("**your turn**")
    return f"{ui_for(table.policy).list_link(table)} {place(table)} · {state}"
