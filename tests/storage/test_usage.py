from datetime import UTC, datetime

import pytest

from bot.errors import SetupError
from bot.settings import Settings
from bot.times import DAY
from bot.usage import report
from tests.harness.ladder import beat


async def weeks(club):
    headings, *lines = (await report(club.services.settings, club.services.now())).splitlines()
    assert headings.split()[2:] == ["game", "servers", "players", "begun", "finished", "abandoned"]
    rows = [line.split() for line in lines]
    assert all(datetime.fromisoformat(week).weekday() == 0 for week, *_ in rows)
    return [" ".join(rest) for _, *rest in rows]


async def test_each_week_counts_the_games_dealt_in_it(club, either_database):
    today = datetime.fromtimestamp(club.services.now(), UTC)
    await club.wait((7 - today.weekday()) * DAY - club.services.now() % DAY + 60)  # To a Monday.
    await club.ann.slash("play", club.guild.create_text_channel("lobby"), game="cubirds")
    assert (await report(club.services.settings, club.services.now())).startswith("No game has")
    for _ in range(2):
        await beat(club, club.ann, club.bob)
    await club.cat.dm_slash("play", game="astrobirdz", computers=1)
    await club.cat.dm_slash("stop")
    first = ["CuBirds 1 2 2 2 0", "Astrobirdz 0 1 1 0 1", "all 1 3 3 2 1"]
    assert await weeks(club) == first
    await club.wait(14 * DAY)
    await club.start("cubirds", pace="slow")
    assert await weeks(club) == [*first, "all 0 0 0 0 0", "CuBirds 1 2 1 0 0", "all 1 2 1 0 0"]
    await club.restart(keep_games_days=13)  # A week that has been partly pruned is left out.
    assert len(await weeks(club)) == 2


async def test_no_database_is_made_to_report_on(tmp_path):
    with pytest.raises(SetupError, match="There is no database"):
        await report(Settings(_env_file=None, database=str(tmp_path / "none.db")), 0)
    assert not list(tmp_path.iterdir())
