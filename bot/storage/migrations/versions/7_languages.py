"""Each person's language. In servers' JSON: `language`."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("people", sa.Column("language", sa.Text, nullable=False, server_default="en"))
    op.add_column("people", sa.Column("chosen_language", sa.Text))
