"""Tables and results, as `/moderate` lists them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.club.moderation import Result
from bot.tables.model import Table
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button, option, select
from cogs.messages.status import stakes_text
from cogs.messages.text import escape, lines, place, plain, seat_name
from games.words import tr

PAGE_SIZE = 10


def _players(table: Table) -> str:
    return ", ".join(seat_name(table, index)[:16] for index in table.people)


def open_tables_draft(tables: Sequence[Table], page: int, note: str = "") -> Draft:
    if not tables:
        return Draft(lines(note, tr("There are no open tables here that you moderate.")))
    last = (len(tables) - 1) // PAGE_SIZE
    page = min(page, last)
    shown = list(enumerate(tables, 1))[page * PAGE_SIZE :][:PAGE_SIZE]
    text, options = [], []
    for number, table in shown:
        state = tr("in the lobby")
        if table.match:
            state = f"{stakes_text(table)} · {tr('turn {turn}', turn=table.turns + 1)}"
        who = ", ".join(escape(seat_name(table, index)[:16]) for index in table.people)
        text.append(f"**{number}.** {place(table)} · {state} · {who}")
        options.append(
            option(f"{number}. {table.rules.name}: {_players(table)}"[:100], str(table.id))
        )
    rows = [select(address("mod-close", page), tr("Close a table, with no result"), options)]
    if last:
        previous = button(tr("Previous"), address("mod-page", max(page - 1, 0)), disabled=not page)
        rows.append(
            [previous, button(tr("Next"), address("mod-page", page + 1), disabled=page == last)]
        )
    return Draft(note, [Embed(tr("Open tables"), lines(*text))], rows)


def result_label(game_name: str, game: Sequence[Result]) -> str:
    """With no markup. The best-placed come first."""
    ranked = sorted(game, key=lambda row: row.place)
    names = ", ".join(plain(row.name or "")[:14] or tr("A former player") for row in ranked)
    ended_at = game[0].ended_at
    when = datetime.fromtimestamp(ended_at, UTC).strftime("%Y-%m-%d %H:%M UTC") if ended_at else ""
    return " · ".join(filter(None, (names, game_name, when)))
