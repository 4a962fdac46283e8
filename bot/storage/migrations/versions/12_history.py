"""Results say whether a player had help, and whether the players were strangers."""

import json

import sqlalchemy as sa
from alembic import op

revision = "12"
down_revision = "11"

_FINISHED = sa.text(
    "SELECT id, details FROM tables WHERE closed_at IS NOT NULL AND id > :after "
    "ORDER BY id LIMIT 1000"
)
_NOTE = sa.text(
    "UPDATE results SET unaided = :unaided, anonymous = :anonymous "
    "WHERE table_id = :table_id AND seat = :seat"
)


def upgrade() -> None:
    for name in ("unaided", "anonymous"):
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("results", column)
    read = ["user_id", "id", "table_id", "place", "voided", "anonymous"]
    op.create_index("results_history", "results", read)
    connection, after = op.get_bind(), -1
    while rows := connection.execute(_FINISHED, {"after": after}).all():
        if notes := [note for row in rows for note in _notes(row.id, row.details)]:
            connection.execute(_NOTE, notes)
        after = rows[-1].id


def _notes(table_id: int, details: str) -> list[dict[str, int]]:
    try:
        table = json.loads(details)
        return [
            {
                "table_id": table_id,
                "seat": index,
                "unaided": not (seat.get("hints") or seat.get("others_moves")),
                "anonymous": table["venue"]["kind"] == "anywhere",
            }
            for index, seat in enumerate(table["seats"])
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []  # A damaged row stays as it is, and stops no other.
