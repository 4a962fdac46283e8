import asyncio
import sys

import pytest

from benchmarks.slow import play_slowly
from tests.harness.loopback.midlife import compile_search


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can hold a process to one core")
async def test_a_tenth_of_a_core_finishes_a_game_against_hard_with_its_pictures(tmp_path):
    compile_search()
    async with asyncio.timeout(1500):
        player, troubles = await play_slowly(tmp_path)
    assert troubles == []
    assert player.game.over
    assert (player.with_pictures > 5, player.without_pictures) == (True, 0)
