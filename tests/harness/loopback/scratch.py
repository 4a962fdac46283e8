"""A database that lasts for one run."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit


@asynccontextmanager
async def scratch_database(folder: Path, server_url: str | None) -> AsyncIterator[str]:
    """A file in `folder`, or a new database on a PostgreSQL server, whose own is left alone."""
    if server_url is None:
        yield str(folder / "birdtable.db")
        return
    url, name = urlsplit(server_url), f"loopback_{uuid.uuid4().hex}"
    if url.hostname != "127.0.0.1" or url.query or "," in url.netloc:
        raise SystemExit("Give the PostgreSQL server as postgresql://user@127.0.0.1:port/name.")
    import psycopg

    admin = await psycopg.AsyncConnection.connect(server_url, autocommit=True)
    try:
        await admin.execute(f"CREATE DATABASE {name}")
        yield url._replace(path=f"/{name}").geturl()
    finally:
        await admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        await admin.close()
