"""The welcome panel, and the list of commands."""

from collections.abc import Iterable

from discord import app_commands

from cogs.game_ui.ui import GameUIs
from cogs.lobby.messages import play_game_button
from cogs.messages.draft import Draft, Embed, Row, address, button
from cogs.messages.text import lines, paragraphs
from games.words import tr

_GAME_ROWS = 4  # A message has five rows, and the last is for other buttons.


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
        learn = button(tr("Learn"), address("learn-open", ui.number), emoji="🎓")
        rows[index % _GAME_ROWS] += [play_game_button(ui), learn]
    more = [
        button(tr("Open tables"), address("open-tables")),
        button(tr("Commands"), address("commands")),
    ]
    embed = Embed(tr("Welcome to Birdtable"), text, footer=notice)
    return Draft(embeds=[embed], rows=[*filter(None, rows), more])


def commands_draft(commands: Iterable[object]) -> Draft:
    """List every slash command, with each group's subcommands after it."""
    told = []
    for command in commands:
        if isinstance(command, app_commands.Command | app_commands.Group):
            inner = command.commands if isinstance(command, app_commands.Group) else ()
            names = " ".join(f"`{each.name}`" for each in inner)
            told.append(f"`/{command.name}` {tr(command.description)} {names}".rstrip())
    return Draft(embeds=[Embed(tr("Commands"), lines(*sorted(told)))])
