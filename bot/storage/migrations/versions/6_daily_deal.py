"""Daily deals and attempts at them. In tables' JSON: `daily`, and the private venue."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "members", sa.Column("plays_daily", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "daily_deals",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("par_won", sa.Boolean, nullable=False),
        sa.Column("par_points", sa.Integer, nullable=False),
    )
    counts = ("outcome", "points", "streak", "win_streak")
    op.create_table(
        "daily_attempts",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("user_id", Id, primary_key=True),
        sa.Column("table_id", Id),
        *(sa.Column(name, sa.Integer, nullable=False, server_default="0") for name in counts),
        sa.ForeignKeyConstraint(
            ["day", "game"], ["daily_deals.day", "daily_deals.game"], ondelete="CASCADE"
        ),
    )
    op.create_index(
        "daily_board", "daily_attempts", ["day", "game", "outcome", "points", "user_id"]
    )
    op.create_index("daily_user", "daily_attempts", ["user_id", "game", "day"])
