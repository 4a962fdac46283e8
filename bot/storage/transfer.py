"""Marking a restored database, and copying a SQLite one into PostgreSQL."""

import hashlib
import tempfile
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import SetupError
from bot.pasted import is_file, is_postgres
from bot.storage.copying import copy_file
from bot.storage.notes import RESTORED, write_note
from bot.storage.opening import connect, migrate, process_lock, revision
from bot.storage.schema import metadata, results

_BATCH = 1000


async def mark_restored(address: str) -> None:
    missing = SetupError("That database holds nothing of Birdtable's: restore the backup first.")
    if not is_postgres(address) and not is_file(address):
        raise missing
    async with connect(address) as database:
        if await revision(database) is None:
            raise missing
        await write_note(database, RESTORED, "marked")


async def copy_to_postgres(source: Path, url: str) -> dict[str, int]:
    """Copy every row, in one transaction that commits only if both sides then agree."""
    with process_lock(str(source)), tempfile.TemporaryDirectory() as folder:
        snapshot = Path(folder, "snapshot.db")
        await copy_file(source, snapshot, None)  # Migrating must leave the original alone.
        async with connect(str(snapshot)) as old:
            await migrate(old)
            async with old.connection() as reading, connect(url) as new:
                await migrate(new)
                async with new.transaction() as writing:
                    counts = {
                        t.name: await _copy(t, reading, writing) for t in metadata.sorted_tables
                    }
                    sequence = sa.func.pg_get_serial_sequence("results", "id")
                    await writing.execute(
                        sa.select(sa.func.setval(sequence, sa.func.max(results.c.id)))
                    )
    return counts


async def _copy(table: sa.Table, reading: AsyncConnection, writing: AsyncConnection) -> int:
    if await writing.scalar(sa.select(sa.exists().select_from(table))):
        raise SetupError(
            "That PostgreSQL database already holds Birdtable's data: use an empty one."
        )
    async for rows in _batches(table, reading):
        await writing.execute(sa.insert(table), [row._asdict() for row in rows])
    original = await _fingerprint(table, reading)
    if await _fingerprint(table, writing) != original:
        raise SetupError(
            f"The copy of {table.name} differs from the original, so nothing was kept."
        )
    return original[0]


async def _batches(
    table: sa.Table, connection: AsyncConnection
) -> AsyncIterator[Sequence[sa.Row[Any]]]:
    key = list(table.primary_key)
    first = query = sa.select(table).order_by(*key).limit(_BATCH)
    while rows := (await connection.execute(query)).all():
        yield rows
        last = (sa.literal(getattr(rows[-1], column.name), column.type) for column in key)
        query = first.where(sa.tuple_(*key) > sa.tuple_(*last))


async def _fingerprint(table: sa.Table, connection: AsyncConnection) -> tuple[int, int]:
    """Count the rows and sum their hashes. A sum ignores order, in which the databases differ."""
    count = total = 0
    async for rows in _batches(table, connection):
        count += len(rows)
        total += sum(int.from_bytes(hashlib.sha256(repr(tuple(r)).encode()).digest()) for r in rows)
    return count, total
