import asyncio
import functools
import inspect
from contextlib import AsyncExitStack

import pytest

from tests.harness.loopback.confinement import MADE_UP
from tests.harness.loopback.server import loopback_discord
from tests.harness.loopback.world import INTERACTION_TOKEN_PREFIX
from tests.process.rig import Rig


@pytest.fixture
async def rig(tmp_path):
    """Whatever a test does, no process may print a token or a traceback."""
    async with loopback_discord() as discord, AsyncExitStack() as stack:
        rig = Rig(discord, tmp_path, stack)
        yield rig
    for process in rig.processes:
        print(process.log)  # shown if the test fails
        for unwanted in (MADE_UP, INTERACTION_TOKEN_PREFIX, "Traceback"):
            assert unwanted not in process.log
        for error in (line for line in process.lines if " ERROR " in line):
            assert any(expected in error for expected in rig.expected_errors), error


def pytest_collection_modifyitems(items):
    # Players wait for their hands for ever, so a stuck game has to be failed from outside.
    def with_time_limit(test):
        @functools.wraps(test)
        async def limited(**fixtures):
            async with asyncio.timeout(240):
                await test(**fixtures)

        return limited

    for item in items:
        if "rig" in getattr(item, "fixturenames", ()) and inspect.iscoroutinefunction(item.obj):
            item.obj = with_time_limit(item.obj)
