"""Tables, their seats, people's preferences, and the bot's own notes."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "tables",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("guild_id", Id),
        sa.Column("channel_id", Id, nullable=False),
        sa.Column("open_channel_id", Id),
        sa.Column("due_at", sa.Double),
        sa.Column("publish_at", sa.Double),
        sa.Column("closed_at", sa.Double),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("posts", sa.Text, nullable=False),
        sa.Column("record", sa.Text),
    )
    op.create_index("tables_open_channel", "tables", ["open_channel_id"], unique=True)
    op.create_index("tables_guild", "tables", ["guild_id", "open_channel_id"])
    for name in ("due", "publish", "closed"):
        only = sa.text(f"{name}_at IS NOT NULL")
        op.create_index(
            f"tables_{name}", "tables", [f"{name}_at"], sqlite_where=only, postgresql_where=only
        )
    op.create_table(
        "seats",
        sa.Column("table_id", Id, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("active", sa.Boolean, nullable=False),
    )
    op.create_index("seats_user", "seats", ["user_id", "active", "table_id"])
    op.create_table(
        "people",
        sa.Column("user_id", Id, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("by_dm", sa.Boolean, nullable=False),
        sa.Column("text_only", sa.Boolean, nullable=False),
        sa.Column("dm_channel_id", Id),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
    op.create_table(
        "notes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
