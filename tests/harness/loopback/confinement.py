"""Keeps a launched process away from the real Discord, and from real secrets."""

import os
import sys
from pathlib import Path
from typing import Any

import aiohttp

MADE_UP = "made-up-token"
TOKEN = f"{MADE_UP}.for-loopback.only"

_ADDRESSED = ("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg")
_LOOKED_UP = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
_WATCHED = frozenset(_ADDRESSED + _LOOKED_UP)


def refuse_other_hosts(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook, which Python calls before each use of a socket and never lets go of."""
    if event not in _WATCHED:
        return
    address = arguments[1] if event in _ADDRESSED else arguments
    if isinstance(address, tuple) and address[0] != "127.0.0.1":
        raise PermissionError(f"a loopback run may use only 127.0.0.1, not {address[0]}")


def confine_aiohttp() -> None:
    """uvloop opens its sockets in C, where no audit hook sees them."""
    connect = aiohttp.TCPConnector.connect

    async def checked(
        self: aiohttp.TCPConnector, req: aiohttp.ClientRequest, *a: Any, **k: Any
    ) -> Any:
        refuse_other_hosts("socket.getaddrinfo", (req.url.host,))
        return await connect(self, req, *a, **k)

    aiohttp.TCPConnector.connect = checked  # type: ignore[method-assign,assignment]


def require_made_up_secrets() -> None:
    token, dotenv = os.environ.get("DISCORD_TOKEN"), Path(".env")
    if token and not token.startswith(MADE_UP):
        sys.exit("A loopback run takes only a made-up DISCORD_TOKEN.")
    if dotenv.exists() and MADE_UP.encode() not in dotenv.read_bytes():
        sys.exit("A loopback run takes only a .env with a made-up token.")
