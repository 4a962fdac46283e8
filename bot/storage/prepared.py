"""The few statements that every turn runs."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.postgresql import asyncpg
from sqlalchemy.ext.asyncio import AsyncConnection


def driver_of(connection: AsyncConnection) -> Any:
    assert connection.sync_connection
    return connection.sync_connection.connection.driver_connection


class Prepared:
    """Compiled once, for the driver to run: SQLAlchemy would cost more than the statement does.

    So its values must be plain numbers and text, each bound by name.
    """

    def __init__(self, statement: sa.Select[*tuple[Any, ...]] | sa.Update, *columns: str) -> None:
        """`columns` are those that an update sets from its values."""
        by_name = sqlite.dialect(paramstyle="named")
        self.sqlite = str(statement.compile(dialect=by_name, column_keys=[*columns]))
        by_number = asyncpg.dialect()  # type: ignore[no-untyped-call]
        numbered = statement.compile(dialect=by_number, column_keys=[*columns])
        self._postgres, self._names = str(numbered), numbered.positiontup or []

    def postgres(self, values: Mapping[str, Any]) -> list[Any]:
        """Its text, and then its values in order."""
        return [self._postgres, *(values[name] for name in self._names)]
