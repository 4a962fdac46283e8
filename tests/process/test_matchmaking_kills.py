import os

import pytest

from benchmarks.matchmaking.kills import Findings, rush

pytestmark = pytest.mark.long


async def test_two_hundred_people_looking_at_once_are_each_seated_once_through_kills(tmp_path):
    if not (server_url := os.environ.get("TEST_POSTGRES")):
        pytest.skip("there is no PostgreSQL to test on: set TEST_POSTGRES to a server's URL")
    found = Findings()
    await rush(tmp_path, 200, 3, server_url, found)
    assert found.faults == []
    assert (found.kills, found.tables) == (3, 80)
