"""The bot as a process of its own, in a folder of its own, with nothing inherited to leak."""

import asyncio
import os
import re
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Protocol

import psutil

from tests.harness.loopback.confinement import TOKEN

_PROJECT = Path(__file__).parents[3]
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "SYSTEMROOT", "NUMBA_CACHE_DIR")
# Python prints this, before any of our code runs, in a worker whose bot was killed in starting it.
_HALF_STARTED = re.compile(
    r'Traceback \(most recent call last\):\n  File "<string>", line 1, in <module>\n'
    r'(?:  File ".*multiprocessing.spawn\.py".*\n(?:    .*\n)*)+EOFError: Ran out of input'
)


async def until(condition: Callable[[], object], what: str, within: float = 90.0) -> None:
    give_up_at = time.monotonic() + within
    while not condition():
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"waited {within:.0f} s for {what}")
        await asyncio.sleep(0.02)


def cpu_seconds(process: psutil.Process) -> float:
    """0 for one that has gone."""
    try:
        used = process.cpu_times()
    except psutil.NoSuchProcess:
        return 0.0
    return used.user + used.system


class Process(Protocol):
    @property
    def pid(self) -> int: ...
    @property
    def returncode(self) -> int | None: ...
    @property
    def stdout(self) -> asyncio.StreamReader | None: ...
    def send_signal(self, number: int, /) -> None: ...
    async def wait(self) -> int: ...


class BotProcess:
    def __init__(self, process: Process) -> None:
        self._process, self._started_at = process, time.monotonic()
        self.pid = process.pid
        self.lines: list[str] = []
        self.ready_after: float | None = None
        self._orphans: list[psutil.Process] = []
        self._was_killed = False
        self._reader = asyncio.create_task(self._read())

    async def _read(self) -> None:
        assert self._process.stdout
        async for line in self._process.stdout:
            self.lines.append(line.decode(errors="replace").rstrip())
            if self.ready_after is None and b"ready as " in line:
                self.ready_after = time.monotonic() - self._started_at

    @property
    def log(self) -> str:
        log = "\n".join(self.lines)
        return _HALF_STARTED.sub("", log) if self._was_killed else log

    @property
    def running(self) -> bool:
        return self._process.returncode is None

    async def ready(self) -> float:
        """Wait for it, and return the seconds from launch."""
        await until(lambda: self.ready_after or self._reader.done(), "the bot to be ready")
        if self.ready_after is None:
            raise RuntimeError(f"the bot did not start:\n{self.log}")
        return self.ready_after

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.pid).children(recursive=True)

    def thinkers(self) -> list[psutil.Process]:
        """The thinking workers, known by their running at a lower priority than the bot."""
        niceness = psutil.Process(self.pid).nice()
        return [child for child in self.children() if child.nice() > niceness]

    def all_but_thinkers(self) -> list[psutil.Process]:
        thinkers = self.thinkers()
        return [psutil.Process(self.pid), *(c for c in self.children() if c not in thinkers)]

    async def exited(self) -> int:
        """The exit code, once every process that shares its output has gone too."""
        async with asyncio.timeout(90):
            await asyncio.shield(self._reader)
            return await self._process.wait()

    async def stop(self) -> int:
        self._process.send_signal(signal.SIGTERM)
        return await self.exited()

    async def kill(self) -> None:
        """SIGKILL, for this process alone. Its running workers must notice that by themselves."""
        # Frozen first, or it could finish what it was doing, or start a worker, during the listing.
        self._process.send_signal(signal.SIGSTOP)
        self._orphans, self._was_killed = self.children(), True
        # A running worker ignores this. A half-started one ends now, and so is not cut off in the
        # middle of its traceback later. One that is being made just now is not listed at all.
        for orphan in self._orphans:
            with suppress(psutil.NoSuchProcess):
                orphan.terminate()
        self._process.send_signal(signal.SIGKILL)
        await until(lambda: not self.running, "the bot to die")

    async def clear_away(self) -> None:
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            if self.running:
                await self.kill()
        for orphan in self._orphans:  # one may be compiling the search, for a minute yet
            with suppress(psutil.NoSuchProcess):
                orphan.kill()
        await self.exited()


def environment(settings: Mapping[str, object]) -> dict[str, str]:
    # Here a whole crowd is new at once, where a real one would have come over weeks.
    usual = {"DISCORD_TOKEN": TOKEN, "PYTHONPATH": _PROJECT, "BIRDTABLE_NEW_DMS_PER_MINUTE": 10**6}
    given = {**usual, **settings}
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {name: str(value) for name, value in given.items() if value is not None}


@asynccontextmanager
async def launched(
    port: int, folder: Path, *arguments: str, module: str = "launcher", **settings: object
) -> AsyncIterator[BotProcess]:
    """Run `birdtable ARGUMENTS` with `settings` as its environment. None leaves one unset."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", f"tests.harness.loopback.{module}", str(port), *arguments),
        cwd=folder,
        env=environment(settings),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    bot = BotProcess(process)
    try:
        yield bot
    finally:
        await bot.clear_away()
