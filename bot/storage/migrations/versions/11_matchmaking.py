"""Requests for opponents, blocks between people, and the incidents that matchmaking counts."""

import sqlalchemy as sa
from alembic import op

revision = "11"
down_revision = "10"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "requests",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("user_id", Id, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("guild_id", Id),
        sa.Column("pool", sa.Text),
        sa.Column("anywhere", sa.Boolean, nullable=False),
        sa.Column("rating", sa.Integer, nullable=False),
        sa.Column("match_id", Id),
        sa.Column("closed_at", sa.Double),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("posts", sa.Text, nullable=False, server_default="{}"),
        sa.Column("publish_at", sa.Double),
    )
    op.create_index("requests_user", "requests", ["user_id"])
    op.create_index("requests_guild", "requests", ["guild_id", "pool", "rating", "id"])
    op.create_index("requests_anywhere", "requests", ["pool", "anywhere", "id"])
    op.create_index("requests_match", "requests", ["match_id"])
    is_behind = sa.text("publish_at IS NOT NULL")
    op.create_index(
        "requests_publish",
        "requests",
        ["publish_at"],
        sqlite_where=is_behind,
        postgresql_where=is_behind,
    )
    op.create_table(
        "blocks",
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("table_id", Id, primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("takeovers", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("of_stranger", sa.Boolean, nullable=False),
        sa.Column("blocked_at", sa.Double, nullable=False),
    )
    op.create_index("blocks_digest", "blocks", ["digest", "user_id"])
    op.create_table(
        "incidents",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("happened_at", sa.Double, primary_key=True),
        sa.Column("guild_id", Id),
    )
    op.create_index("incidents_guild", "incidents", ["guild_id"])
