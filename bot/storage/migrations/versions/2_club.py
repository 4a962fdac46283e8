"""Servers' settings, results and ratings."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "guilds",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("left_at", sa.Double),
    )
    op.execute(
        "INSERT INTO guilds (id, settings) "
        "SELECT DISTINCT guild_id, '{}' FROM tables WHERE guild_id IS NOT NULL"
    )
    op.create_table(
        "results",
        sa.Column("id", Id, primary_key=True),
        sa.Column("table_id", Id, nullable=False),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("user_id", Id, nullable=False),
        sa.Column("guild_id", Id),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("level", sa.Text),
        sa.Column("season", sa.Integer),
        sa.Column("rating", sa.Integer),
    )
    op.create_index("results_once", "results", ["table_id", "seat"], unique=True)
    op.create_index(
        "results_user", "results", ["user_id", "game", "guild_id", "id", "place", "level"]
    )
    op.create_index("results_guild", "results", ["guild_id"])
    op.create_table(
        "ratings",
        sa.Column("guild_id", Id, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("season", sa.Integer, primary_key=True),
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("mu", sa.Double, nullable=False),
        sa.Column("sigma", sa.Double, nullable=False),
        sa.Column("games", sa.Integer, nullable=False),
    )
    op.create_index("ratings_user", "ratings", ["user_id"])
