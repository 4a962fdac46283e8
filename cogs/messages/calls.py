"""Short messages whose job is to make a phone buzz."""

from bot.tables.model import Table
from cogs.messages.draft import Draft
from cogs.messages.summary import hand_button
from cogs.messages.text import countdown, lines, place

CLOSED_DMS = (
    "I can't DM you, so tap **My hand** to play here, where only you can see it. "
    "If you open your DMs, `/preferences hands:dm` brings them back."
)


def _time_left(table: Table) -> str:
    if not table.reminded or table.deadline is None:
        return ""
    return f"⏰ Your time runs out {countdown(table.deadline)}, and then the autopilot moves."


def ping_draft(table: Table, seat: int, explain: bool) -> Draft:
    user_id = table.seats[seat].user_id
    call = "your game is ready." if table.solo and table.pace == "none" else "it's your turn."
    text = lines(f"<@{user_id}> {call}", _time_left(table), CLOSED_DMS if explain else "")
    return Draft(text, rows=[hand_button(table.id)], mention=user_id)


def reminder_draft(table: Table) -> Draft:
    text = lines(f"It's still your turn: {place(table)}.", _time_left(table))
    return Draft(text, rows=[hand_button(table.id)])
