"""Computers get results, results and titles get a channel, and short rated games count.

Tables' JSON gains a few facts.
"""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from games.errors import GameError
from games.records import read_record

revision = "9"
down_revision = "8"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TABLES = sa.table("tables", sa.column("id", Id), sa.column("details"), sa.column("record"))
_DAMAGED = (ValueError, LookupError, TypeError, AttributeError, GameError)
_UNCOUNTED = "FROM results r WHERE season IS NOT NULL AND early AND NOT gone AND NOT voided"
_SAME_RATING = " AND ".join(
    f"ratings.{c} = r.{c}" for c in ("guild_id", "game", "season", "user_id")
)
_PLACE = sa.text("UPDATE results SET place = :place WHERE table_id = :table_id AND seat = :seat")
_AUDIENCE = sa.text("UPDATE results SET audience_id = :audience_id WHERE table_id = :table_id")
_ADD_COMPUTER = sa.text(
    "INSERT INTO results (table_id, seat, user_id, guild_id, game, place, level, early, voided, "
    "ended_at, audience_id) SELECT table_id, :seat, 0, guild_id, game, :place, :level, early, "
    "voided, ended_at, audience_id FROM results WHERE table_id = :table_id LIMIT 1"
)


def upgrade() -> None:
    op.create_table(
        "daily_shares",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("channel_id", Id, primary_key=True),
        sa.ForeignKeyConstraint(
            ["day", "game", "user_id"],
            ["daily_attempts.day", "daily_attempts.game", "daily_attempts.user_id"],
            ondelete="CASCADE",
        ),
    )
    _count_short_games()
    _note_channels()
    connection = op.get_bind()
    tournaments = connection.execute(sa.text("SELECT id, channel_id FROM tournaments"))
    hosts = {row.id: row.channel_id for row in tournaments}
    no_hints = {
        row.id
        for row in connection.execute(sa.text("SELECT id, settings FROM guilds"))
        if not json.loads(row.settings).get("hints", True)
    }
    for row in _all_tables():
        try:
            table = json.loads(row.details)
            places = _places(table, row.record)
            _add_facts(table, row.record, no_hints)
            if parent_id := hosts.get(table["policy"].get("tournament_id")):
                table["venue"]["parent_id"] = parent_id
        except _DAMAGED:
            continue  # A damaged row stays as it is, and stops no other.
        if table != json.loads(row.details):
            update = sa.update(_TABLES).where(_TABLES.c.id == row.id)
            connection.execute(update.values(details=json.dumps(table)))
        if parent_id:
            connection.execute(_AUDIENCE, {"table_id": row.id, "audience_id": parent_id})
        for seat, place in places.items():
            level = table["seats"][seat].get("level")
            result = {"table_id": row.id, "seat": seat, "place": place, "level": level}
            connection.execute(_ADD_COMPUTER if level else _PLACE, result)


def _note_channels() -> None:
    op.add_column("results", sa.Column("audience_id", Id))
    op.execute(
        "UPDATE results SET audience_id = (SELECT channel_id FROM tables WHERE id = table_id) "
        "WHERE guild_id IS NOT NULL"
    )
    op.add_column("titles", sa.Column("channel_id", Id))
    op.execute(
        "UPDATE titles SET channel_id = "
        "(SELECT channel_id FROM tournaments WHERE id = tournament_id)"
    )


def _count_short_games() -> None:
    """Whoever stayed in a game that was too short to gain from did not have it counted."""
    op.execute(
        "INSERT INTO ratings (guild_id, game, season, user_id, mu, sigma, games) "
        f"SELECT DISTINCT guild_id, game, season, user_id, 25.0, {25 / 3!r}, 0 {_UNCOUNTED} "
        f"AND NOT EXISTS (SELECT 1 FROM ratings WHERE {_SAME_RATING})"
    )
    op.execute(
        f"UPDATE ratings SET games = games + (SELECT count(*) {_UNCOUNTED} AND {_SAME_RATING})"
    )


def _all_tables() -> Iterator[sa.Row[Any]]:
    batch, after = sa.select(_TABLES).order_by(_TABLES.c.id).limit(1000), -1
    while rows := op.get_bind().execute(batch.where(_TABLES.c.id > after)).all():
        yield from rows
        after = rows[-1].id


def _places(table: dict[str, Any], record: str) -> dict[int, int]:
    """Place every seat of a finished game with computers. Its results placed only the people."""
    seats = dict(enumerate(table["seats"]))
    if table["status"] != "finished" or not any(seat.get("level") for seat in seats.values()):
        return {}
    match, winners = read_record(record), table["result"]["winners"]
    scores = match.game.scores(match.state)

    def standing(index: int) -> tuple[int, int]:
        if seats[index].get("presence", "here") != "here":
            return 2, -seats[index].get("departure_order", 0)
        return (0, 0) if index in winners else (1, -scores[index])

    order = sorted({(0, 0), *map(standing, seats)})
    return {index: order.index(standing(index)) for index in seats}


def _add_facts(table: dict[str, Any], record: str | None, no_hints: set[int]) -> None:
    venue, clock = table["venue"], table["clock"]
    if venue.get("guild_id") in no_hints and venue.get("bot_in_guild", True):
        table["options"]["server_hints"] = False
    stopped = table.get("obstacles") or venue["kind"] == "guest"
    if table["status"] == "playing" and stopped and clock.get("deadline") is None:
        clock["heard"] = "untold"
    for seat in table["seats"]:
        if seat.get("misses") and not seat.get("on_notice"):
            seat["on_notice"] = 1  # This alone now says that a miss is held against them.
        # Which moves the autopilot made was not stored, but only whether it might have made any.
        went = seat.get("departure_order") or seat.get("presence", "here") != "here"
        replaced = table["admission"].get("removed")
        if record and not seat.get("level") and (went or replaced or clock.get("missed")):
            seat["others_moves"] = [[0, len(json.loads(record)["moves"]), "unknown"]]
