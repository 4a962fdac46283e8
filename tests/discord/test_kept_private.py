"""What is forgotten stays forgotten, what is private stays private, and nothing open is pruned."""

from unittest.mock import patch

import pytest

from bot.times import DAY, MINUTE
from tests.harness import daily
from tests.harness.club import controls, text
from tests.harness.cup import Cup
from tests.harness.faults import hide
from tests.harness.guests import guest_chat
from tests.harness.ladder import forget, press, resign
from tests.harness.positions import about_to_win, astrobirdz

DIGEST = '"digests":["'


async def stored(club, table):
    return "".join(row.details for row in await club.rows(f"SELECT details FROM {table}"))


@pytest.mark.parametrize("pace", ["live", "slow"])
async def test_no_later_request_names_someone_forgotten_and_the_winner_is_told(club, pace):
    zed = club.person("Zedekiah")
    await club.start(about_to_win(), [zed, club.bob], pace=pace)
    question, sent = await zed.slash("forget-me"), len(club.env.http_requests)
    club.env.inject_error("POST", f"/channels/{club.bob.dm.id}/messages", status=503)
    await zed.tap(question, "Forget me")
    await club.wait(3 * MINUTE)
    assert "Zedekiah" not in str([request.json for request in club.env.http_requests[sent:]])
    assert "Zedekiah" not in str(list(map(text, [*club.messages(), *club.bob.dms, *zed.dms])))
    assert "You won" in text(club.bob.hand)


async def test_forget_me_does_not_undo_a_removal_from_a_lobby(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.bob.tap(lobby, "Join")
    await press(club.ann, await club.ann.tap(lobby, "Manage"), "remove", [str(club.bob.id)])
    await forget(club.bob)
    await club.restart()
    assert "can't sit" in text(await club.bob.tap(lobby, "Join"))
    assert str(club.bob.id) not in await stored(club, "tables")
    await club.cat.tap(lobby, "Join")
    assert DIGEST in await stored(club, "tables")
    await club.ann.slash("stop")
    assert DIGEST not in await stored(club, "tables")


async def test_forget_me_does_not_undo_a_removal_from_a_tournament(club):
    cup = await Cup(club).create()
    panel = await cup.press(cup.organiser, "manage")
    await press(cup.organiser, panel, "cup-remove", [str(club.ann.id)])
    await club.restart()
    assert [ping.ping_user_ids for ping in club.pings()] == [[club.ann.id]]
    await forget(club.ann)
    assert "removed you" in text(await cup.press(club.ann, "enter"))
    assert str(club.ann.id) not in await stored(club, "tournaments")
    assert DIGEST in await stored(club, "tournaments")
    await club.wait(30 * DAY)
    assert DIGEST not in await stored(club, "tournaments")


async def test_a_tournament_is_hidden_from_those_who_cannot_view_its_channel(club):
    cup = await Cup(club, club.guild.create_text_channel("members")).create()
    eve = club.person("Eve", manage_events=True)
    seen_earlier = await eve.slash("tournament standings")
    assert "Ann" in text(seen_earlier)
    await hide(club, cup.channel, eve)
    for command in ("standings", "cancel"):
        assert "no tournament here" in text(await eve.slash(f"tournament {command}"))
    for label in ("Enter", "Manage", "Begin"):
        assert "can't view" in text(await eve.tap(seen_earlier, label))
    await cup.begin()
    await cup.play_out()
    assert "no tournament here" in text(await eve.slash("tournament standings"))
    assert "Final standings" in text(await club.ann.slash("tournament standings"))


async def test_a_table_is_hidden_from_a_moderator_who_cannot_view_its_channel(club):
    private, eve = club.guild.create_text_channel("members"), club.person("Eve", manage_guild=True)
    await hide(club, private, eve)
    table = await club.start(astrobirdz(), channel=private)
    assert not controls(await eve.slash("moderate tables"))
    await resign(club.ann, private)
    assert "can't view" in await eve.refused("moderate record", result=str(table.id))
    assert "Ann" in text(await eve.slash("leaderboard", game="astrobirdz"))


async def test_pruning_a_server_that_the_bot_left_spares_a_guest_game(club):
    await club.restart()  # This sets pruning by the simulated clock.
    with guest_chat(club, "server"):
        table, guilds = await club.start(astrobirdz()), club.services.guilds
        await guilds.enrol(table.guild_id)
        with patch.object(guilds, "_now", lambda: club.services.now() - 30 * DAY):
            await guilds.set_member(table.guild_id, False)
        await club.wait(11 * MINUTE)
        assert not await club.rows(f"SELECT * FROM guilds WHERE id = {table.guild_id}")
        assert "Your turn" in text(await club.ann.tap(club.board(), "My hand"))


async def test_a_daily_result_goes_with_its_attempt(club):
    await club.restart(keep_games_days=1)
    await daily.morning(club)
    await daily.finish(club, club.ann)
    assert await club.rows("SELECT * FROM results")
    await club.wait(4 * DAY)
    assert await club.rows("SELECT day FROM daily_attempts UNION SELECT id FROM results") == []
