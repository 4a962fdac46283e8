"""The welcome panel, and the private pages that its buttons lead to."""

from collections.abc import Iterable, Sequence
from typing import Any

from discord import ButtonStyle, app_commands

from bot.tables.lobby import free_seats
from bot.tables.model import Table
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.table_list import tables_draft
from cogs.messages.text import level_name, lines, link, paragraphs, place
from games.base import View
from games.computers import LEVELS
from games.words import tr, tr_in, tr_plural

_GAME_ROWS = 4  # of a message's five
_OTHERS_LISTED = 10


def welcome_draft(uis: GameUIs, privacy_url: str | None, report_url: str | None) -> Draft:
    links = ((tr("Privacy"), privacy_url), (tr("Report a problem"), report_url))
    text = paragraphs(
        *(f"**{ui.rules.name}**\n{tr(ui.pitch)}" for ui in uis),
        " · ".join(f"[{label}]({url})" for label, url in links if url),
    )
    credits = (tr(ui.credit) for ui in uis)
    notice = " ".join([tr("An unofficial fan project, with its own art."), *credits])
    rows: list[Row] = [[] for _ in range(_GAME_ROWS)]
    for index, ui in enumerate(uis):
        rows[index % _GAME_ROWS] += [_play_button(ui), _learn_button(ui)]
    more = [
        button(tr("Open tables"), address("open-tables")),
        button(tr("Commands"), address("commands")),
    ]
    embed = Embed(tr("Welcome to Birdtable"), text, footer=notice)
    return Draft(embeds=[embed], rows=[*filter(None, rows), more])


def _play_button(ui: GameUI[View]) -> dict[str, Any]:
    label = tr("Play {game}", game=ui.rules.name)
    return button(label, address("play", ui.number), ButtonStyle.primary)


def _learn_button(ui: GameUI[View]) -> dict[str, Any]:
    return button(tr("Learn"), address("learn-open", ui.number), emoji="🎓")


def opponents_draft(ui: GameUI[View], with_friends: bool) -> Draft:
    computers = [
        button(level_name(level), address("play-computer", ui.number, number))
        for number, level in enumerate(LEVELS)
    ]
    if not with_friends:
        text = tr("**{game}.** How well should the computer play?", game=ui.rules.name)
        return Draft(text, rows=[computers])
    text = tr(
        "**{game}.** Open a table for friends to join, or pick a computer to play now.",
        game=ui.rules.name,
    )
    friends = button(tr("With friends"), address("play-friends", ui.number), ButtonStyle.primary)
    return Draft(text, rows=[[friends], computers])


def open_tables_draft(
    own: Sequence[Table], others: Sequence[Table], user_id: int, uis: GameUIs
) -> Draft:
    """Their own tables, and then the server's others, lobbies first."""
    if not own and not others:
        plays = [_play_button(ui) for ui in uis]
        rows = [plays[first : first + 2] for first in range(0, len(plays), 2)]
        return Draft(tr("No table is open. Be the first!"), rows=rows)
    embeds = list(tables_draft(own, user_id).embeds)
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
    return Draft(embeds=embeds)


def _other_line(table: Table) -> str:
    if table.match is None:
        free = 0 if table.options.locked else free_seats(table)
        state = tr_plural("{count} seat free", "{count} seats free", free)
    else:
        state = tr("playing turn {turn}", turn=table.turns + 1)
    return f"[{tr_in('link to a table', 'Open')}]({link(table)}) {place(table)} · {state}"


def commands_draft(commands: Iterable[object]) -> Draft:
    """Every slash command in the tree, with a group's own commands named after it."""
    told = []
    for command in commands:
        if isinstance(command, app_commands.Command | app_commands.Group):
            inner = command.commands if isinstance(command, app_commands.Group) else ()
            names = " ".join(f"`{each.name}`" for each in inner)
            told.append(f"`/{command.name}` {tr(command.description)} {names}".rstrip())
    return Draft(embeds=[Embed(tr("Commands"), lines(*sorted(told)))])
