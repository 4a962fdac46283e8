"""What a guest table adds to its messages: buttons in place of the commands that friends lack."""

from dataclasses import replace

from bot.startup.application import invite_link
from bot.tables.model import Table
from bot.tables.parts import Absence
from cogs.game_ui.ui import GameUI
from cogs.lobby.messages import opponents_draft
from cogs.messages.controls import MOST_ROWS
from cogs.messages.draft import Component, Draft, address, button
from cogs.messages.text import lines, link
from games.base import View
from games.words import tr, translatable

# Posted buttons name a command by its index, so add new ones at the end.
COMMANDS_BY_BUTTON = (
    ("table", translatable("Show the table")),
    ("preferences", translatable("Preferences")),
    ("games", translatable("My games")),
    ("pause", translatable("Pause")),
    ("stop", translatable("Stop the game")),
    ("leave", translatable("Leave")),
    ("record", translatable("Download the record")),
    ("forget-me", translatable("Forget me")),
)
WHILE_OPEN, _ONCE_OVER = ("table", "pause", "stop", "leave"), ("record",)
_ROW_LENGTH = 5


def with_more(draft: Draft, table: Table) -> Draft:
    more = button(tr("More"), address("more", table.id))
    return draft.changed(lambda form: _with_last(form, more))


def _with_last(draft: Draft, more: Component) -> Draft:
    rows = list(draft.rows)
    if rows and len(rows[-1]) < _ROW_LENGTH and rows[-1][0]["type"] == more["type"]:
        rows[-1] = [*rows[-1], more]
    elif len(rows) < MOST_ROWS:
        rows.append([more])
    return replace(draft, rows=rows)


def guest_table_draft(draft: Draft, table: Table, call: Draft | None, until: float) -> Draft:
    """Add mentions and questions to the table, the only public message that tokens can edit."""
    draft, call = with_more(draft, table), call or Draft()
    turn, mentions = "", list(call.mentions)
    if table.waiting_for is not None and not table.solo:
        mentions.append(table.seats[table.waiting_for].user_id or 0)
        turn = tr("{mention} it's your turn.", mention=f"<@{mentions[-1]}>")
    behind = tr(
        "After {time} this may fall behind. Any tap catches it up.", time=f"<t:{int(until)}:t>"
    )
    content = lines(turn, draft.content, call.content, f"-# {behind}" if table.is_open else "")
    own = {part.get("custom_id") for row in draft.rows for part in row}
    asking = ([part for part in row if part.get("custom_id") not in own] for row in call.rows)
    rows, mentions = [*filter(None, asking), *draft.rows], list(dict.fromkeys(mentions))
    return draft.changed(lambda form: replace(form, content=content, rows=rows, mentions=mentions))


def more_draft(table: Table) -> Draft:
    hidden = _ONCE_OVER if table.is_open else WHILE_OPEN
    buttons = [
        button(tr(label), address("command", table.id, number))
        for number, (name, label) in enumerate(COMMANDS_BY_BUTTON)
        if name not in hidden
    ]
    rows = [buttons[first : first + 3] for first in range(0, len(buttons), 3)]
    return Draft(tr("What would you like to do?"), rows=rows)


def turn_dm_draft(table: Table) -> Draft:
    text = tr("It's your turn at {game}: {link}", game=table.rules.name, link=link(table))
    return Draft(text)


def show_again_draft(table: Table, text: str) -> Draft:
    show = button(tr("Show the table"), address("command", table.id, 0))
    return Draft(text, rows=[[show]])


def moved_draft() -> Draft:
    return Draft(tr("This table has moved further down the chat."))


def full_version_text(absence: Absence, application_id: int) -> str:
    remedies: dict[Absence, str] = {
        "not_a_member": tr(
            "For ratings and hands by DM, someone who runs this server can [invite me]({link}).",
            link=f"<{invite_link(application_id)}>",
        ),
        "private_thread": tr("For ratings and hands by DM, mention me here before the next game."),
        "voice": tr("For ratings and hands by DM, a moderator can give me Connect here."),
    }
    return lines(tr("I can't post here by myself, so this game is casual."), remedies[absence])


def hidden_lobby_draft(ui: GameUI[View]) -> Draft:
    text = tr(
        "Discord showed that lobby only to you, so I have closed it. To play with friends here, "
        "you need Send Messages and Use External Apps. You can still play a computer:"
    )
    return replace(opponents_draft(ui, with_friends=False), content=text)
