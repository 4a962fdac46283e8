"""Given PORT and ARGUMENTS, this module runs `birdtable ARGUMENTS` against loopback."""

import sys


def point_at_loopback(port: int) -> None:
    # Each worker process imports this module again, and must not pay for these.
    from discord.gateway import DiscordWebSocket
    from discord.http import Route
    from yarl import URL

    from tests.harness.loopback.confinement import (
        confine_aiohttp,
        refuse_other_hosts,
        require_made_up_secrets,
    )

    require_made_up_secrets()
    sys.addaudithook(refuse_other_hosts)
    confine_aiohttp()
    Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = URL(f"ws://127.0.0.1:{port}/")


def birdtable(port: int, arguments: list[str]) -> None:
    point_at_loopback(port)
    from bot.cli import app

    app(arguments, prog_name="birdtable")


if __name__ == "__main__":
    birdtable(int(sys.argv[1]), sys.argv[2:])
