"""In tables' JSON, fields are grouped and each table has a policy. Tournaments get `posts`."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TABLES = sa.table("tables", sa.column("id", Id), sa.column("details"))
# Each group lists its fields as `new=old`, or by one name if that does not change.
_GROUPS = {
    "clock": "deadline set_at=clock_set_at called_on_turn reminded reminders held_up pause_until "
    "missed",
    "admission": "invited removed visitors",
    "voting": "vote refused_until",
    "result": "ending winners stopped_by voided_by",
    "rematch": "earlier_games=rematches votes=rematch_votes until=rematch_until "
    "askers=rematch_askers started=rematched channel_id=rematch_in",
}


def upgrade() -> None:
    _regroup_tables()
    _give_tournaments_posts()


def _regroup_tables() -> None:
    connection, after = op.get_bind(), -1
    batch = sa.select(_TABLES).order_by(_TABLES.c.id).limit(1000)
    update = sa.update(_TABLES).where(_TABLES.c.id == sa.bindparam("table_id"))
    while rows := connection.execute(batch.where(_TABLES.c.id > after)).all():
        after, converted = rows[-1].id, []
        for row in rows:
            try:
                table = _regrouped(json.loads(row.details))
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # A damaged row stays as it is, and stops no other.
            converted.append({"table_id": row.id, "details": json.dumps(table)})
        if converted:
            connection.execute(update, converted)


def _regrouped(table: dict[str, Any]) -> dict[str, Any]:
    for group, fields in _GROUPS.items():
        names = ((each.partition("=")[0], each.rpartition("=")[2]) for each in fields.split())
        table[group] = {new: table.pop(old) for new, old in names if old in table}
    for seat in table["seats"]:
        seat["departure_order"] = seat.pop("went", 0)
    table["options"].pop("tournament", None)
    daily, round_clock, job = (table.pop(key, None) for key in ("daily", "round_clock", "sets_off"))
    if daily:
        table["policy"] = {"kind": "daily", **daily}
    elif round_clock:
        table["policy"] = {"kind": "tournament", "tournament_id": job[1], **round_clock}
    else:
        table["policy"] = {"kind": "ordinary"}
    return table


def _give_tournaments_posts() -> None:
    connection = op.get_bind()
    op.add_column("tournaments", sa.Column("posts", sa.Text, nullable=False, server_default="{}"))
    op.add_column("tournaments", sa.Column("publish_at", sa.Double))
    old = "SELECT id, channel_id, message_id, shows, sends, end_announced FROM tournaments"
    update = sa.text("UPDATE tournaments SET posts = :posts WHERE id = :id")
    for row in connection.execute(sa.text(old)).all():
        standings = {"channel_id": row.channel_id, "message_id": row.message_id, "sends": row.sends}
        closing = {"announced": "end" if row.end_announced else ""}
        posts = {"table": {"0": {**standings, "shows": f"{row.shows} "}}, "call": {"0": closing}}
        connection.execute(update, {"id": row.id, "posts": json.dumps(posts)})
    pending = "FROM jobs WHERE kind = 'tournament-post'"
    op.execute(
        "UPDATE tournaments SET publish_at = "
        f"(SELECT due_at {pending} AND subject = tournaments.id)"
    )
    op.execute(f"DELETE {pending}")
    for column in ("message_id", "shows", "sends", "end_announced"):
        op.drop_column("tournaments", column)
    only = sa.text("publish_at IS NOT NULL")
    op.create_index(
        "tournaments_publish",
        "tournaments",
        ["publish_at"],
        sqlite_where=only,
        postgresql_where=only,
    )
