"""The harness may kill the bot at any moment, and must not blame it for what Python prints then."""

import asyncio
import sys

import psutil
import pytest

from tests.harness.loopback.process import BotProcess, until

# It freezes between making a worker's process and sending that its first orders.
SCRIPT = """
import multiprocessing.util, os, signal

def spawn_and_freeze(path, arguments, descriptors, spawn=multiprocessing.util.spawnv_passfds):
    pid = spawn(path, arguments, descriptors)
    if "--multiprocessing-fork" in arguments:
        os.kill(os.getpid(), signal.SIGSTOP)
    return pid

multiprocessing.util.spawnv_passfds = spawn_and_freeze
multiprocessing.get_context("spawn").Process(target=int).start()
"""


async def frozen(script):
    output = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    bot = BotProcess(await asyncio.create_subprocess_exec(sys.executable, "-c", script, **output))
    await until(lambda: psutil.Process(bot.pid).status() == psutil.STATUS_STOPPED, "the freeze")
    return bot


@pytest.mark.parametrize("listed", [True, False])
async def test_a_kill_while_a_worker_is_half_started_leaves_no_traceback(listed, monkeypatch):
    bot = await frozen(SCRIPT)
    assert any("--multiprocessing-fork" in child.cmdline() for child in bot.children())
    if not listed:
        monkeypatch.setattr(bot, "children", list)
    await bot.kill()
    await bot.exited()
    assert (bot.log, bool(bot.lines)) == ("", not listed)


async def test_any_other_traceback_of_a_killed_bot_is_kept():
    failing = "import traceback\ntry: input.x\nexcept Exception: traceback.print_exc()\n"
    bot = await frozen(failing + SCRIPT)
    await bot.kill()
    await bot.exited()
    assert "Traceback" in bot.log
