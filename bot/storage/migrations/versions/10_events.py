"""A channel holds an event of each kind, weekly nights get a table, and games get banks of time.

Tie-breaks change too, so each finished tournament notes the places that it announced.
"""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "10"
down_revision = "9"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_DAMAGED = (ValueError, LookupError, TypeError, AttributeError)


def upgrade() -> None:
    op.add_column(
        "tournaments", sa.Column("kind", sa.Text, nullable=False, server_default="single")
    )
    op.drop_index("tournaments_open_channel", "tournaments")
    op.create_index(
        "tournaments_open_channel", "tournaments", ["open_channel_id", "kind"], unique=True
    )
    op.create_table(
        "night_scores",
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("tournament_id", Id, primary_key=True),
        sa.Column("guild_id", Id, nullable=False),
        sa.Column("channel_id", Id, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("season", sa.Integer, nullable=False),
        sa.Column("points", sa.Double, nullable=False),
    )
    op.create_index("night_scores_channel", "night_scores", ["channel_id", "season"])
    _rewrite("tables", '"tournament_id"', _drop_round_limit)
    _rewrite("tournaments", '"finished"', _note_places)


def _rewrite(name: str, holding: str, change: Callable[[dict[str, Any]], None]) -> None:
    rows, connection = sa.table(name, sa.column("id", Id), sa.column("details")), op.get_bind()
    found = connection.scalars(sa.select(rows.c.id).where(rows.c.details.like(f"%{holding}%")))
    for row_id in found.all():
        with suppress(*_DAMAGED):  # A damaged row stays as it is, and stops no other.
            details = json.loads(connection.scalar(sa.select(rows.c.details).filter_by(id=row_id)))
            change(details)
            connection.execute(
                sa.update(rows).filter_by(id=row_id).values(details=json.dumps(details))
            )


def _drop_round_limit(table: dict[str, Any]) -> None:
    """A bank is as large as the round was long, so the time already used carries over."""
    if table["policy"]["kind"] == "tournament":
        table["policy"].pop("owed", None)


def _note_places(tournament: dict[str, Any]) -> None:
    if tournament["status"] != "finished":
        return
    rounds = tournament["rounds"]
    sides = [
        side
        for each in rounds
        for pairing in each["pairings"]
        for side in zip(
            pairing["players"], pairing["players"][::-1], pairing["points"], strict=True
        )
    ]
    totals = Counter(each.get("bye") for each in rounds * 2)  # A bye is worth two halves.
    met, beaten = Counter[int](), Counter[int]()
    for own, _, scored in sides:
        totals[own] += scored
    for own, other, scored in sides:
        met[own] += totals[other]
        beaten[own] += scored * totals[other]
    ranks = [
        (entrant.get("out") in ("removed", "barred"), -totals[each], -met[each], -beaten[each])
        for each, entrant in enumerate(tournament["entrants"])
    ]
    tournament["announced_places"] = [sorted(ranks).index(each) + 1 for each in ranks]
