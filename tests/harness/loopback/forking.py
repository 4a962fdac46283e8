"""`birdtable run` without its seconds of loading, forked from a parent that has only loaded."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from tests.harness.loopback.launcher import birdtable
from tests.harness.loopback.process import BotProcess, environment, until


def _run(port: int, folder: Path, variables: dict[str, str], output: Connection) -> None:
    for descriptor in (1, 2):
        os.dup2(output.fileno(), descriptor)
    output.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    birdtable(port, ["run"])


class _Fork:
    """As much of asyncio's Process as a BotProcess uses."""

    def __init__(self, process: BaseProcess, stdout: asyncio.StreamReader) -> None:
        self._process, self.pid, self.stdout = process, process.pid or 0, stdout

    @property
    def returncode(self) -> int | None:
        return self._process.exitcode

    def send_signal(self, number: int) -> None:
        if self.returncode is None:
            os.kill(self.pid, signal.Signals(number))

    async def wait(self) -> int:
        await until(lambda: self.returncode is not None, "the bot to end")
        return self.returncode or 0


@asynccontextmanager
async def forked(port: int, folder: Path, **settings: object) -> AsyncIterator[BotProcess]:
    """As `launched` with `run`. The first call starts the parent, and blocks while it imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.harness.loopback.preloaded"])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(port, folder, environment(settings), theirs))
    with theirs:
        process.start()
    stdout = asyncio.StreamReader()
    pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(stdout), ours
    )
    bot = BotProcess(_Fork(process, stdout))
    try:
        yield bot
    finally:
        await bot.clear_away()
        pipe.close()
