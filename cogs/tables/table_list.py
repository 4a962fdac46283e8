"""A person's open tables."""

from collections.abc import Sequence
from math import inf

from bot.tables.model import Table
from cogs.messages.draft import Draft, Embed
from cogs.messages.text import countdown, escape, lines, place, seat_name
from cogs.tables.policy_ui import ui_for
from games.words import tr

_LISTED = 20


def tables_draft(tables: Sequence[Table], user_id: int) -> Draft:
    """Those that wait for them come first."""
    if not tables:
        return Draft(tr("You have no open tables. Start one with `/play`."))
    ordered = sorted(tables, key=lambda t: (not t.waits_for(user_id), t.clock.deadline or inf))
    text = lines(*(table_line(table, user_id) for table in ordered[:_LISTED]))
    more = len(tables) - _LISTED
    footer = tr("And {count} more.", count=more) if more > 0 else ""
    return Draft(embeds=[Embed(tr("Your tables"), text, footer=footer)])


def table_line(table: Table, user_id: int) -> str:
    seat = table.seat_of(user_id)
    if table.to_act is None:
        state = tr("in the lobby")
    elif seat is not None and not table.seats[seat].playing:
        state = tr("the autopilot has your seat")
    elif table.paused:
        state = tr("paused")
    elif table.to_act != seat:
        state = tr("waiting for {name}", name=escape(seat_name(table, table.to_act)[:16]))
    elif table.clock.deadline:
        state = tr("**your turn**, ends {when}", when=countdown(table.clock.deadline))
    else:
        state = tr("**your turn**")
    return f"{ui_for(table.policy).way_in(table)} {place(table)} · {state}"
