"""One connection to PostgreSQL, which never waits long for a silent server."""

import asyncio
import logging
import re
import selectors
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Self

import psycopg
from psycopg.abc import Params
from psycopg.rows import TupleRow, namedtuple_row

from bot.storage.postgres_url import PostgresURL

# Unlike the default, these ask in one system call. Windows has only the second.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_CANCEL_SECONDS = 0.5
_APPLY = "SELECT set_config(key, value, false) FROM unnest(%s::text[], %s::text[]) _(key, value)"
_SETTINGS = {
    # With these, the server frees a vanished machine's locks in half a minute, not two hours.
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "extra_float_digits": "3",  # A server may be set to round the times that it sends.
}
_HIDDEN = "the cause might quote the password: write user:password@host, and any other @ as %40"

# Its warnings only repeat failures that are raised as well, and they can quote a row.
logging.getLogger("psycopg").setLevel(logging.ERROR)


class Link(psycopg.AsyncConnection[TupleRow]):
    _reply_seconds: float | None = None

    @classmethod
    async def open(cls, url: PostgresURL, seconds: float, limit_statements: bool) -> Self:
        """Connect, and change nothing in the server's session."""
        try:
            async with asyncio.timeout(seconds):
                link = await cls.connect(url.conninfo, autocommit=True)
        except psycopg.errors.ConnectionTimeout:  # The URL has a shorter limit of its own.
            raise TimeoutError from None
        except (psycopg.Error, UnicodeError) as error:  # A malformed host raises UnicodeError.
            raise ConnectionError(_cause(error) if url.quotable else _HIDDEN) from None
        link._reply_seconds = seconds if limit_statements else None
        return link

    async def configure(self, settings: Mapping[str, str]) -> None:
        """Apply settings by a query, because a session pooler refuses them in the handshake."""
        settings = {**settings, **_SETTINGS}
        try:
            await self.execute(_APPLY, [list(settings), list(settings.values())])
        except BaseException:
            await self.close()
            raise

    async def wait(self, *arguments: Any, **options: Any) -> Any:
        """Every exchange with the server passes through here."""
        async with asyncio.timeout(self._reply_seconds):
            return await super().wait(*arguments, **options)

    async def cancel_safe(self, *, timeout: float = 0) -> None:  # noqa: ASYNC109
        """psycopg calls this for an interrupted statement, and would then wait for its end."""
        try:
            with suppress(psycopg.Error):
                await super().cancel_safe(timeout=_CANCEL_SECONDS)
        finally:
            await self.close()

    def was_dropped(self) -> bool:
        """Check an idle link. What a server sends unasked is nearly always its goodbye."""
        if self.closed:
            return True
        return bool(self._selector.select(0))

    @cached_property
    def _selector(self) -> selectors.BaseSelector:
        selector = _Selector()  # It holds nothing that needs closing.
        selector.register(self.fileno(), selectors.EVENT_READ)
        return selector

    async def run(self, query: str, values: Params | None) -> psycopg.AsyncCursor[Any]:
        """Run one of a few fixed queries. Each keeps a cursor, which then parses it only once."""
        return await self._cursors[query].execute(query, values)

    @cached_property
    def _cursors(self) -> defaultdict[str, psycopg.AsyncCursor[Any]]:
        return defaultdict(partial(self.cursor, row_factory=namedtuple_row))


def _cause(error: Exception) -> str:
    """Put every address's failure on one line, since the last may not be the telling one."""
    failures = dict.fromkeys(re.findall("connection to server .*", str(error)))
    return "; ".join(failures) or str(error)
