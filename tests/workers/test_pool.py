import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import asynccontextmanager
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from bot.workers.pool import BusyError, Pool
from tests.harness.loopback.process import until

# This script imports what the `birdtable` command does, which each worker then imports again.
BOT = """
import uvloop
from functools import partial
from bot.__main__ import main
from bot.workers.pool import Pool

JOB = '''
import os, sys, time
heavy = "discord" in sys.modules or "typer" in sys.modules
print(os.getpid(), heavy, "made-up" in str(os.environ), flush=True)
time.sleep(600)
'''
if __name__ == "__main__":
    uvloop.run(Pool("test", 1, queue=1, timeout=600, niceness=0).run(partial(exec, JOB, {})))
"""


@pytest.fixture
async def pool():
    pool = Pool("test", 1, queue=4, timeout=600, niceness=3)
    yield pool
    await pool.close()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("size", [0, 1], ids=["thread", "process"])
async def test_a_failed_job_logs_its_frames_and_type_but_no_values(size, caplog, expect_error):
    expect_error(r"(?s)a test worker failed\nTraceback .*ipaddress.py.* in ip_address.*ValueError$")
    pool = Pool("test", size, queue=4, timeout=600, niceness=0)
    with pytest.raises(BusyError):
        await pool.run(partial(ip_address, "pink 7"))  # This error quotes its argument.
    assert "pink" not in caplog.text
    assert await pool.run(partial(bytes, 300_000)) == bytes(300_000)
    await pool.close()


@pytest.mark.parametrize(
    ("job", "seconds", "fate"),
    [(partial(os._exit, 1), 600, "died"), (partial(time.sleep, 600), 0.1, "hung")],
    ids=["dies", "hangs"],
)
async def test_a_lost_worker_is_reported_and_replaced(pool, job, seconds, fate, expect_error):
    expect_error(f"a test worker {fate}")
    worker = psutil.Process(await pool.run(os.getpid))
    pool._timeout = seconds
    with pytest.raises(BusyError):
        await pool.run(job)
    pool._timeout = 600
    assert await pool.run(partial(bytes, 3)) == bytes(3)
    assert has_ended(worker)


async def test_jobs_queued_behind_a_crash_are_answered(pool, expect_error):
    expect_error("a test worker died")
    large = partial(len, bytes(300_000))  # It is more than the pipe holds.
    jobs = map(pool.run, (partial(os._exit, 1), large, large, large))
    crashed, *queued = await asyncio.gather(*jobs, return_exceptions=True)
    assert isinstance(crashed, BusyError)
    assert all(isinstance(answer, BusyError) or answer == 300_000 for answer in queued)
    assert await pool.run(large) == 300_000


async def test_a_worker_that_dies_while_idle_costs_no_job(pool):
    worker = await pool.run(os.getpid)
    os.kill(worker, signal.SIGKILL)
    await until(lambda: not pool.workers._pool.active, "the death to be noticed")
    assert await pool.run(os.getpid) != worker


async def test_a_worker_that_cannot_be_started_is_tried_again(pool, monkeypatch, expect_error):
    expect_error("a test worker could not be started: no memory")
    monkeypatch.setattr("bot.workers.processes._AFTER_A_FAILED_START", 0)
    with monkeypatch.context() as patch, pytest.raises(BusyError):
        process = multiprocessing.get_context("spawn").Process
        patch.setattr(process, "start", Mock(side_effect=OSError("no memory")))
        await pool.run(int)
    assert await pool.run(int) == 0


async def test_a_worker_outlives_a_cancelled_caller_and_the_signals_that_stop_the_bot(pool):
    worker = await pool.run(os.getpid)
    caller = asyncio.create_task(pool.run(partial(time.sleep, 0.3)))
    await asyncio.sleep(0.1)
    caller.cancel()
    os.kill(worker, signal.SIGTERM)
    os.kill(worker, signal.SIGINT)
    assert await pool.run(os.getpid) == worker


async def test_a_worker_runs_at_its_pools_priority(pool):
    assert await pool.run(partial(os.nice, 0)) == min(19, os.nice(0) + 3)


async def test_closing_ends_a_busy_worker_and_refuses_its_jobs(pool):
    worker = psutil.Process(await pool.run(os.getpid))
    jobs = [asyncio.create_task(pool.run(partial(time.sleep, 600))) for _ in range(2)]
    await asyncio.sleep(0)
    await pool.close()
    assert has_ended(worker)
    answers = await asyncio.gather(*jobs, pool.run(int), return_exceptions=True)
    assert [type(answer) for answer in answers] == [BusyError] * 3


async def test_a_worker_that_finishes_starting_as_its_pool_closes_prints_nothing(
    pool, monkeypatch, capfd
):
    start, late = multiprocessing.context.SpawnProcess.start, []

    def start_slowly(process):
        start(process)
        os.kill(process.pid, signal.SIGSTOP)
        late.append(process)

    def let_it_run_on(process):
        os.kill(process.pid, signal.SIGCONT)
        process.join()

    monkeypatch.setattr(multiprocessing.context.SpawnProcess, "start", start_slowly)
    monkeypatch.setattr("pebble.pool.process.stop_process", let_it_run_on)
    pool.workers.wake()
    await until(lambda: late, "a worker to be started")
    await pool.close()
    assert late[0].exitcode is not None
    assert capfd.readouterr().err == ""


async def test_a_worker_has_no_secrets_or_discord_and_dies_with_the_bot(tmp_path):
    (tmp_path / "birdtable").write_text(BOT)
    secrets = {
        "DISCORD_TOKEN": "made-up",
        "birdtable_database": "made-up",
        "DATABASE_URL": "made-up",
    }
    bot = await asyncio.create_subprocess_exec(
        *(sys.executable, tmp_path / "birdtable"),
        env={**os.environ, **secrets, "PYTHONPATH": str(Path(__file__).parents[2])},
        stdout=subprocess.PIPE,
    )
    try:
        worker, has_discord, has_secrets = (await bot.stdout.readline()).split()
        children = psutil.Process(bot.pid).children()
    finally:
        bot.kill()
    await until(lambda: all(map(has_ended, children)), "the workers to follow")
    await bot.wait()
    assert int(worker) in [child.pid for child in children]
    assert (has_discord, has_secrets) == (b"False", b"False")


async def test_a_low_priority_job_that_never_gets_a_worker_is_refused():
    pool, finish = Pool("test", 0, queue=4, timeout=0.01, niceness=0), threading.Event()
    running = asyncio.create_task(pool.run(finish.wait))
    await asyncio.sleep(0)
    try:
        with pytest.raises(BusyError):
            await pool.run_at_low_priority(int)
    finally:
        finish.set()
    await running
    assert await pool.run_at_low_priority(int) == 0


def prepared_by(code, **names):
    """A worker cannot import this file, so its preparation is an expression."""
    return partial(eval, code, names)


@asynccontextmanager
async def pool_with(**options):
    pool = Pool("test", 1, **{"queue": 4, "timeout": 600, "niceness": 0, **options})
    try:
        yield pool
    finally:
        await pool.close()


@pytest.mark.parametrize("way", [Pool.run, Pool.run_at_low_priority])
async def test_a_start_that_is_slower_than_any_job_is_not_taken_for_a_hang(way):
    slow = prepared_by("__import__('time').sleep(3) or 1")
    async with pool_with(timeout=2, prepare=slow) as pool:
        assert await asyncio.gather(way(pool, int), way(pool, str)) == [0, ""]


async def test_each_step_of_preparing_has_a_new_worker_and_is_reported(tmp_path):
    step = "(folder / str(__import__('os').getpid())).touch() or len([*folder.iterdir()]) / 4"
    async with pool_with(prepare=prepared_by(step, folder=tmp_path)) as pool:
        shares = []
        pool.workers.progressed.subscribe(shares.append)
        last = await pool.run(os.getpid)
        assert shares == [0.25, 0.5, 0.75]
        assert [int(p.name) for p in tmp_path.iterdir() if psutil.pid_exists(int(p.name))] == [last]


@pytest.mark.parametrize(
    ("code", "fate"), [("1 / 0", "failed"), ("__import__('os')._exit(1)", "died"), ("0", "never")]
)
async def test_a_failed_start_is_tried_again_after_a_pause(
    code, fate, tmp_path, expect_error, monkeypatch
):
    expect_error(f"a test worker {fate}")
    monkeypatch.setattr("bot.workers.processes._MOST_STEPS", 2)
    monkeypatch.setattr("bot.workers.processes._AFTER_A_FAILED_START", 3600)
    mended = tmp_path / "mended"
    async with pool_with(prepare=prepared_by(f"mended.exists() or {code}", mended=mended)) as pool:
        with pytest.raises(BusyError):
            await pool.run(int)
        mended.touch()
        with pytest.raises(BusyError):
            await pool.run(int)
        pool.workers._retry_at -= 3600
        assert await pool.run(mended.exists)
        assert pool.workers._pool.active


async def test_a_worker_ends_when_idle_but_never_in_a_job():
    async with pool_with(idle=0.2) as pool:
        job = prepared_by("__import__('time').sleep(0.6) or __import__('os').getpid()")
        first = await pool.run(job)
        await until(lambda: not psutil.pid_exists(first), "the idle worker to end")
        assert await pool.run(job) != first
