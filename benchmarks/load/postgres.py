"""What the PostgreSQL server itself spends on a run."""

from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from tests.harness.loopback.process import cpu_seconds

_TRANSACTIONS = "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = %s"


class Spent(NamedTuple):
    cpu: float | None  # of the whole server; None if its processes cannot be seen from here
    transactions: int  # in the run's database. A statement outside any transaction is one.

    def since(self, earlier: "Spent") -> "Spent":
        cpu = None if self.cpu is None or earlier.cpu is None else self.cpu - earlier.cpu
        return Spent(cpu, self.transactions - earlier.transactions)


async def spent(server_url: str, address: str) -> Spent:
    """So far. It asks through the server's own database, so as not to count itself."""
    import psycopg

    async with await psycopg.AsyncConnection.connect(server_url, autocommit=True) as admin:
        cursor = await admin.execute(_TRANSACTIONS, [urlsplit(address).path.lstrip("/")])
        ((transactions,),) = await cursor.fetchall()
        return Spent(_server_cpu(admin.info.backend_pid), transactions)


def _server_cpu(backend_pid: int) -> float | None:
    with suppress(psutil.Error):
        server = psutil.Process(backend_pid).parent()
        if server and server.name().startswith("post"):
            living = sum(map(cpu_seconds, (server, *server.children())))
            ended = server.cpu_times()
            return living + ended.children_user + ended.children_system
    return None
