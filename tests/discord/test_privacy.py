from pathlib import Path
from types import SimpleNamespace

import sqlalchemy as sa

from bot.storage.schema import guilds, metadata
from bot.times import DAY
from tests.harness.club import labels, text
from tests.harness.ladder import assert_ratings_follow_from_results, beat
from tests.harness.positions import cubirds


async def everything(club):
    """As plain objects, since the text of SQLAlchemy's rows leaves out the middle of a value."""
    tables = {name: await club.rows(f"SELECT * FROM {name}") for name in metadata.tables}
    return {name: [SimpleNamespace(**r._mapping) for r in rows] for name, rows in tables.items()}


async def test_the_search_sees_into_the_middle_of_a_long_value(club, either_database):
    value = f"{'x' * 2000} Zedekiah {'x' * 2000}"
    await club.services.database.write(sa.insert(guilds).values(id=1, settings=f'"{value}"'))
    assert value in str(await everything(club))


async def test_forget_me_asks_once_erases_the_person_and_keeps_others_whole(club, either_database):
    ann, bob, zed = club.ann, club.bob, club.person("Zedekiah")
    lobby, solo = (club.guild.create_text_channel(name) for name in ("lobby", "solo"))
    await beat(club, zed, ann)
    await beat(club, ann, zed, bob)
    await zed.dm_slash("play", game="astrobirdz")
    await club.play(channel=zed.dm)
    await zed.dm_slash("play", game="cubirds")
    await zed.slash("play", solo, game="cubirds", computers=1)
    await zed.slash("play", lobby, game="cubirds")
    await club.start(cubirds(("robin owl", "duck owl", "parrot owl")), [zed, ann, bob])
    anns_stats, posted = text(await ann.slash("stats")), len(club.messages())

    await zed.tap(await zed.slash("forget-me"), "Cancel")
    question = await zed.slash("forget-me")
    assert "leave 4 open tables" in question.content
    assert "Zedekiah" in str(await everything(club))
    await club.restart()
    await zed.tap(question, "Forget me")

    traces = ("Zedekiah", str(zed.id), str(zed.dm.id))
    stored = str(await everything(club))
    assert [trace for trace in traces if trace in stored] == []
    if not club.services.database.is_postgres:
        files = Path(either_database).parent.glob("birdtable.db*")
        assert not any(b"Zedekiah" in path.read_bytes() for path in files)
    assert text(await ann.slash("stats")) == anns_stats
    assert "Zedekiah" not in text(await ann.slash("leaderboard", game="cubirds"))
    assert len(club.messages()) == posted, "old games do not resurface"
    assert "A former player" in text(club.board())
    assert (await club.play()).status == "finished"
    for person in (ann, bob):
        await person.tap(club.board(), "Rematch")
    assert (await club.table()).user_ids == [ann.id, bob.id]
    await assert_ratings_follow_from_results(club)
    assert str(zed.id) not in str(await everything(club))


async def test_finished_games_are_pruned_and_their_results_stay(club):
    await club.restart(keep_games_days=3)
    await club.cat.slash("preferences")
    await beat(club, club.ann, club.bob)
    await club.wait(2 * DAY)
    assert labels(await club.ann.tap(club.board(), "Replay"))
    await club.wait(2.1 * DAY)
    assert "kept for 3 days" in text(await club.ann.tap(club.board(), "Replay"))
    assert "1 game, 1 win" in text(await club.ann.slash("stats"))
    stored = await everything(club)
    assert (stored["tables"], stored["seats"]) == ([], [])
    assert {person.name for person in stored["people"]} == {"Ann", "Bob"}


async def test_a_departed_server_is_pruned(club):
    await club.restart(keep_servers_days=2)
    await beat(club, club.ann, club.bob)
    club.env.backend.remove_guild(club.guild.id)
    await club.wait(DAY)
    assert str(club.guild.id) in str(await everything(club))
    await club.wait(2.1 * DAY)
    assert str(club.guild.id) not in str(await everything(club))
