import os

import pytest

from benchmarks.tournament.kills import Findings, one_tournament

pytestmark = pytest.mark.long


@pytest.mark.parametrize(("processes", "night"), [(1, False), (2, False), (1, True)])
async def test_kills_make_no_round_or_table_twice_and_miss_none(tmp_path, processes, night):
    server_url = os.environ.get("TEST_POSTGRES") if processes == 2 else None
    if processes == 2 and not server_url:
        pytest.skip("there is no PostgreSQL to test on: set TEST_POSTGRES to a server's URL")
    found = Findings()
    await one_tournament(tmp_path, 3, 2, server_url, found, night)
    assert found.faults == []
    assert found.kills >= 1
    assert found.tables == (6 if night else 12)
