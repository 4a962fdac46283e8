"""Tournaments, their entrants and titles, and seasons' podiums that are still to be posted."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("guild_id", Id, nullable=False),
        sa.Column("channel_id", Id, nullable=False),
        sa.Column("open_channel_id", Id),
        sa.Column("closed_at", sa.Double),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("message_id", Id),
        sa.Column("shows", sa.Text, nullable=False, server_default=""),
        sa.Column("sends", sa.Integer, nullable=False, server_default="0"),
        sa.Column("end_announced", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.create_index("tournaments_open_channel", "tournaments", ["open_channel_id"], unique=True)
    op.create_index("tournaments_guild", "tournaments", ["guild_id"])
    op.create_table(
        "entrants",
        sa.Column(
            "tournament_id",
            Id,
            sa.ForeignKey("tournaments.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("user_id", Id, primary_key=True),
    )
    op.create_index("entrants_user", "entrants", ["user_id"])
    op.create_table(
        "titles",
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("tournament_id", Id, primary_key=True),
        sa.Column("guild_id", Id, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("won_at", sa.Double, nullable=False),
    )
    op.create_table(
        "podiums",
        sa.Column("guild_id", Id, primary_key=True),
        sa.Column("season", sa.Integer, primary_key=True),
        sa.Column("channel_id", Id, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
    )
