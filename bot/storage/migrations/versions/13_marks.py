"""Short-lived marks, by which processes agree on what has already been done."""

import sqlalchemy as sa
from alembic import op

revision = "13"
down_revision = "12"


def upgrade() -> None:
    op.create_table(
        "marks",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
