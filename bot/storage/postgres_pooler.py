"""Refusing a pooler that shares the server's sessions, since the bot's locks belong to one."""

from collections.abc import Awaitable, Callable

from bot.errors import SetupError
from bot.storage.postgres_link import Link

_ROUNDS = 3  # One is enough for an idle pooler, but other clients can upset a busy one's order.


async def refuse_pooler(open_link: Callable[[], Awaitable[Link]]) -> None:
    """Raise SetupError unless two clients each keep a session of their own.

    A pooler that lends the session last used gives both clients the same one. A pooler that lends
    them in turn gives one client two in a row. Nothing is held or set, so nothing is left behind.
    """
    async with await open_link() as first:
        own = await _session_of(first)
        try:
            async with await open_link() as second:
                other = await _session_of(second)
                turns = [(second, other), (first, own), (first, own), (second, other)] * _ROUNDS
                kept = own != other and all([await _session_of(c) == pid for c, pid in turns])
        except TimeoutError:
            await _session_of(first)  # This raises too if it is the server that went silent.
            raise SetupError(
                "The PostgreSQL URL leads to a pooler with only one connection free: "
                "use the database's direct URL."
            ) from None
    if not kept:
        raise SetupError(
            "The PostgreSQL URL leads to a transaction pooler, which breaks Birdtable's locks: "
            "use the database's direct URL (on Neon, the one without -pooler in its host)."
        )


async def _session_of(link: Link) -> object:
    cursor = await link.execute("SELECT pg_backend_pid()", prepare=False)
    return await cursor.fetchone()
