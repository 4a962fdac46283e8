"""What moderators are shown: the open tables, the results, and the export."""

import csv
import io
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.ratings.moderation import Result
from bot.storage.schema import COMPUTER
from bot.tables.model import Table
from cogs.messages.draft import Draft, Embed, address, button, option, select
from cogs.messages.levels import computer_name
from cogs.messages.nameless import shows_names
from cogs.messages.text import (
    NAME_LENGTH,
    escape,
    given_name,
    lines,
    place,
    seat_names,
    told_apart,
)
from cogs.tables.status import stakes_text
from games.words import listed, tr

PAGE_SIZE = 10
_NAME_LENGTH = 16  # Five names and a date must fit in a label.


@shows_names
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
        all_names = seat_names(table.seats, _NAME_LENGTH)
        names = [all_names[index] for index in table.people]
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


def _names(game: Sequence[Result], longest: int = NAME_LENGTH) -> list[str]:
    def given(row: Result) -> str:
        if row.user_id == COMPUTER:
            return computer_name(row.level)
        return given_name(row.name) if row.name else tr("A former player")

    return told_apart([(given(row), row.handle or "") for row in game], longest)


@shows_names
def void_draft(moderator: str, game_name: str, game: Sequence[Result]) -> Draft:
    text = tr(
        "{name} voided a game of {game} played by {players}. It now counts for nothing.",
        name=escape(given_name(moderator)),
        game=game_name,
        players=listed(map(escape, _names(game))),
    )
    return Draft(text)


@shows_names
def discreet_void_draft(moderator: str, game_name: str) -> Draft:
    """This is for people who may not know who played."""
    name = escape(given_name(moderator))
    return Draft(tr("{name} voided a game of {game}.", name=name, game=game_name))


@shows_names
def bar_draft(name: str, barred: bool) -> Draft:
    name = escape(given_name(name))
    if not barred:
        return Draft(tr("{name} can play here.", name=name))
    text = tr(
        "{name} is barred from new games here, and off the leaderboard. Games under way "
        "go on: `/moderate tables` can close them.",
        name=name,
    )
    return Draft(text)


def result_label(game_name: str, game: Sequence[Result]) -> str:
    """Label a game without markup, naming the best-placed players first."""
    ranked = sorted(game, key=lambda row: row.place)
    names = ", ".join(_names(ranked, _NAME_LENGTH))
    ended_at = game[0].ended_at
    when = datetime.fromtimestamp(ended_at, UTC).strftime("%Y-%m-%d %H:%M UTC") if ended_at else ""
    return " · ".join(filter(None, (names, game_name, when)))


_COLUMNS = "table ended game season player name place gone early rating void computer"


def _as_text(value: object) -> str:
    """Even in quotes, a spreadsheet runs what begins with a sign, and rounds a long number."""
    text = str(value)
    return text if not text or text[0].isalpha() else f"'{text}"


def results_csv(games: Sequence[Sequence[Result]]) -> bytes:
    """Write one row for each seat of each game. Places count from 1."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS.split())
    for game in games:
        for row in game:
            ended = row.ended_at and datetime.fromtimestamp(int(row.ended_at), UTC).isoformat()
            # This is also true if a computer won, in a game too old to have a row for it.
            nobody_won = min(each.place for each in game) > 0
            place = 1 + nobody_won + sum(each.place < row.place for each in game)
            player = map(_as_text, (row.user_id if row.user_id > 0 else "", row.name or ""))
            facts = (place, int(row.gone), int(row.early), row.rating, int(row.voided))
            about = (_as_text(row.table_id), ended, row.game, row.season)
            writer.writerow((*about, *player, *facts, row.level if row.user_id == COMPUTER else ""))
    return out.getvalue().encode("utf-8-sig")  # Spreadsheets need the byte order mark.
