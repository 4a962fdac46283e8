"""Short messages whose job is to make a phone buzz."""

from bot.tables import clock
from bot.tables.model import Table
from cogs.messages.draft import Draft
from cogs.messages.headline import time_limit
from cogs.messages.status import hand_button
from cogs.messages.text import countdown, lines, names, place
from games.words import tr


def _time_left(table: Table) -> str:
    if not table.reminded or table.paused:
        return ""
    if table.deadline is None:
        when = countdown(clock.held_up_at(table))
        return "⏰ " + tr("Unless you move, the others may take the win from {when}.", when=when)
    when = countdown(table.deadline)
    return "⏰ " + tr("Your time runs out {when}, and then the autopilot moves.", when=when)


def _news(table: Table) -> str:
    limit = time_limit(table)
    time = tr("You have {time}.", time=limit) if limit else ""
    return f"{table.require_dealt().headline(names(table))} {time}".strip()


def ping_draft(table: Table, seat: int, explain: bool) -> Draft:
    user_id = table.seats[seat].user_id or 0
    text = lines(
        tr("{mention} your game is ready.", mention=f"<@{user_id}>")
        if table.solo and table.pace == "none"
        else lines(tr("{mention} it's your turn.", mention=f"<@{user_id}>"), _news(table)),
        _time_left(table),
        tr(
            "I can't DM you, so tap **My hand** to play here, where only you can see it. "
            "If you open your DMs, `/preferences hands:dm` brings them back."
        )
        if explain
        else "",
    )
    return Draft(text, rows=[hand_button(table.id)], mentions=[user_id])


def reminder_draft(table: Table) -> Draft:
    text = lines(tr("It's still your turn: {place}.", place=place(table)), _time_left(table))
    return Draft(text, rows=[hand_button(table.id)])
