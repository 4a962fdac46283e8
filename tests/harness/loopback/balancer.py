"""Caddy on 127.0.0.1, with the Caddyfile that operators are given."""

import asyncio
import shutil
import socket
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from tests.harness.loopback.process import until

CADDY = shutil.which("caddy")
_CADDYFILE = Path(__file__).parents[3] / "deploy" / "Caddyfile"
_ON_LOOPBACK = "{\n\tadmin off\n\tdefault_bind 127.0.0.1\n}\n"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def behind_it(ports: Sequence[int], index: int) -> dict[str, object]:
    """The settings of one process. As in the compose file, each has a shard."""
    return {
        "BIRDTABLE_INTERACTIONS_PORT": ports[index],
        "BIRDTABLE_SHARD_COUNT": len(ports),
        "BIRDTABLE_SHARDS": index,
    }


@asynccontextmanager
async def balancer(bot_ports: Sequence[int], port: int | None = None) -> AsyncIterator[str]:
    """Yield the Interactions Endpoint URL."""
    if CADDY is None:
        raise RuntimeError("there is no caddy on PATH: install it")
    port = port or free_port()
    site, bots = f"http://127.0.0.1:{port}", " ".join(f"127.0.0.1:{each}" for each in bot_ports)
    with tempfile.TemporaryDirectory() as folder:
        config = _ON_LOOPBACK + await asyncio.to_thread(_CADDYFILE.read_text)
        await asyncio.to_thread(Path(folder, "Caddyfile").write_text, config)
        caddy = await asyncio.create_subprocess_exec(
            *(CADDY, "run"),
            cwd=folder,
            env={"HOME": folder, "DOMAIN": site, "BOTS": bots},
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            await until(lambda: is_listening(port), "Caddy to start", 20)
            yield f"{site}/interactions"
        finally:
            caddy.kill()
            await caddy.wait()
