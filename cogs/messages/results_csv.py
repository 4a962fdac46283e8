"""A server's results as a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.club.moderation import Result

_COLUMNS = "table ended game season player name place gone early rating void"


def _as_text(name: str) -> str:
    """A spreadsheet reads a cell that begins with a sign as a formula, even one in quotes."""
    return name if not name or name[0].isalnum() else f"'{name}"


def results_csv(games: Sequence[Sequence[Result]]) -> bytes:
    """One row for each player of each game. Places count from 1."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS.split())
    for game in games:
        for row in game:
            ended = row.ended_at and datetime.fromtimestamp(int(row.ended_at), UTC).isoformat()
            nobody_won = min(each.place for each in game) > 0  # or a computer did
            place = 1 + nobody_won + sum(each.place < row.place for each in game)
            player = (row.user_id if row.user_id > 0 else "", _as_text(row.name or ""))
            facts = (place, int(row.gone), int(row.early), row.rating, int(row.voided))
            writer.writerow((row.table_id, ended, row.game, row.season, *player, *facts))
    return out.getvalue().encode("utf-8-sig")  # by which a spreadsheet knows the encoding
