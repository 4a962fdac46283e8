"""What moderators are shown: the open tables, the results, and the export."""

import csv
import io
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.ratings.moderation import Result
from bot.tables.model import Table
from cogs.messages.draft import Draft, Embed, address, button, option, select
from cogs.messages.text import escape, lines, place, plain, seat_name
from cogs.tables.status import stakes_text
from games.words import tr

PAGE_SIZE = 10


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
        names = [seat_name(table, index)[:16] for index in table.people]
        who = ", ".join(map(escape, names))
        text.append(f"**{number}.** {place(table)} · {state} · {who}")
        label = f"{number}. {table.rules.name}: {', '.join(names)}"
        options.append(option(label[:100], str(table.id)))
    rows = [select(address("mod-close", page), tr("Close a table, with no result"), options)]
    if last:
        previous = button(tr("Previous"), address("mod-page", max(page - 1, 0)), disabled=not page)
        rows.append(
            [previous, button(tr("Next"), address("mod-page", page + 1), disabled=page == last)]
        )
    return Draft(note, [Embed(tr("Open tables"), lines(*text))], rows)


def result_label(game_name: str, game: Sequence[Result]) -> str:
    """Label a game without markup, naming the best-placed players first."""
    ranked = sorted(game, key=lambda row: row.place)
    names = ", ".join(plain(row.name or "")[:14] or tr("A former player") for row in ranked)
    ended_at = game[0].ended_at
    when = datetime.fromtimestamp(ended_at, UTC).strftime("%Y-%m-%d %H:%M UTC") if ended_at else ""
    return " · ".join(filter(None, (names, game_name, when)))


_COLUMNS = "table ended game season player name place gone early rating void"


def _as_text(name: str) -> str:
    """A spreadsheet reads a cell that begins with a sign as a formula, even one in quotes."""
    return name if not name or name[0].isalnum() else f"'{name}"


def results_csv(games: Sequence[Sequence[Result]]) -> bytes:
    """Write one row for each player of each game. Places count from 1."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS.split())
    for game in games:
        for row in game:
            ended = row.ended_at and datetime.fromtimestamp(int(row.ended_at), UTC).isoformat()
            # This is also true if a computer won.
            nobody_won = min(each.place for each in game) > 0
            place = 1 + nobody_won + sum(each.place < row.place for each in game)
            player = (row.user_id if row.user_id > 0 else "", _as_text(row.name or ""))
            facts = (place, int(row.gone), int(row.early), row.rating, int(row.voided))
            writer.writerow((row.table_id, ended, row.game, row.season, *player, *facts))
    return out.getvalue().encode("utf-8-sig")  # Spreadsheets need the byte order mark.
