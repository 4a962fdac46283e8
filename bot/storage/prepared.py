"""The few statements that every turn runs."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite


class Prepared:
    """SQLite gets its text directly, as SQLAlchemy would cost several times what running it does.

    So its values must be plain numbers and text, each bound by name.
    """

    def __init__(self, statement: sa.Select[*tuple[Any, ...]] | sa.Update, *columns: str) -> None:
        """`columns` are those that an update sets from its values."""
        self.statement = statement
        dialect = sqlite.dialect(paramstyle="named")
        self.sqlite = str(statement.compile(dialect=dialect, column_keys=[*columns]))
