import asyncio
import os
import threading
import time
from functools import partial
from ipaddress import ip_address

import pytest

from bot.workers.pool import BusyError, Pool


@pytest.mark.parametrize("size", [0, 1], ids=["thread", "process"])
async def test_a_failed_job_logs_its_frames_and_type_but_no_values(size, caplog, expect_error):
    expect_error(r"(?s)a test worker failed\nTraceback .*ipaddress.py.* in ip_address.*ValueError$")
    pool = Pool("test", size, queue=4, timeout=600, niceness=0)
    with pytest.raises(BusyError):
        await pool.run(partial(ip_address, "pink 7"))  # whose error quotes its argument
    assert "pink" not in caplog.text
    assert await pool.run(partial(bytes, 300_000)) == bytes(300_000)
    await pool.close()


@pytest.mark.parametrize(
    ("job", "seconds"),
    [(partial(os._exit, 1), 600), (partial(time.sleep, 600), 0.1)],
    ids=["dies", "hangs"],
)
async def test_a_lost_worker_is_reported_and_replaced(job, seconds, expect_error):
    expect_error("died or hung")
    pool = Pool("test", 1, queue=4, timeout=seconds, niceness=0)
    with pytest.raises(BusyError):
        await pool.run(job)
    pool._timeout = 600
    assert await pool.run(partial(bytes, 3)) == bytes(3)
    await pool.close()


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
