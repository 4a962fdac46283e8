"""`/moderate`, and who is on a leaderboard under what name."""

import csv
import json

from bot.times import DAY
from tests.harness.club import text
from tests.harness.ladder import assert_ratings_follow_from_results, beat, call, press, resign
from tests.harness.positions import cubirds


def download(club, message):
    return club.env.backend.cdn.get(message.attachments[0]["url"]).decode("utf-8-sig")


async def board(club):
    return text(await club.cat.slash("leaderboard", game="cubirds"))


async def test_moderating_takes_its_permissions(club):
    await beat(club, club.ann, club.bob)
    result, sweeper = str((await club.table()).id), club.person("Mod", manage_messages=True)
    assert "Manage Messages" in await club.ann.refused("moderate tables")
    assert "no open tables" in await sweeper.refused("moderate tables")
    assert await sweeper.suggestions("moderate void", "result") == []
    for command, options in {
        "bar": {"member": club.bob.member},
        "unbar": {"member": club.bob.member},
        "void": {"result": result},
        "record": {"result": result},
        "export": {},
    }.items():
        assert "Manage Server" in await sweeper.refused(f"moderate {command}", **options)


async def test_a_moderator_closes_any_table_but_a_rated_one_of_their_own(club):
    mod, other = club.person("Mod", manage_messages=True), club.guild.create_text_channel("other")
    own = await club.start(cubirds(), [mod, club.cat])
    theirs = await club.start(cubirds(), channel=other)
    panel = await mod.slash("moderate tables")
    assert "Manage Messages" in text(await press(club.ann, panel, "mod-close", [str(theirs.id)]))
    assert "You sat in" in text(await press(mod, panel, "mod-close", [str(own.id)]))
    await press(mod, panel, "mod-close", [str(theirs.id)])
    assert "Mod stopped" in text(club.board(other))
    assert sorted(call(club, other).ping_user_ids) == [club.ann.id, club.bob.id]
    assert (await club.table()).is_open


async def test_a_bar_keeps_a_member_from_tables_and_off_the_leaderboard(club, either_database):
    admin, other = club.person("Admin", manage_guild=True), club.guild.create_text_channel("other")
    await beat(club, club.ann, club.bob)
    lobby = await club.cat.slash("play", other, game="cubirds")
    await press(club.ann, lobby, "join")
    await admin.slash("moderate bar", member=club.ann.member)
    assert "Ann" not in text(lobby) + await board(club)
    assert "barred" in text(await press(club.ann, lobby, "join"))
    assert "barred" in text(await press(club.ann, club.board(), "rematch"))
    assert "barred" in await club.bob.refused("challenge", member=club.ann.member, game="cubirds")
    await admin.slash("moderate unbar", member=club.ann.member)
    assert "Ann" in await board(club)
    await admin.slash("moderate bar", member=club.ann.member)
    await press(club.ann, await club.ann.slash("forget-me"), "forget")
    assert "barred" in await club.ann.refused("play", game="cubirds", computers=1)


async def test_a_void_recomputes_what_came_after_and_is_announced(club, either_database):
    admin, ids = club.person("Admin", manage_guild=True), []
    for players in (
        (club.ann, club.bob),
        (club.cat, club.ann),
        (club.cat, admin),
        (admin, club.bob),
    ):
        await beat(club, *players)
        ids.append(str((await club.table()).id))
    assert await admin.suggestions("moderate void", "result", "ann") == [ids[1], ids[0]]
    assert "did not win" in await admin.refused("moderate void", result=ids[2])
    assert "no such result" in await admin.refused("moderate void", result="9" * 30)
    for table_id in (ids[3], ids[0]):
        await admin.slash("moderate void", result=table_id)
        assert "Admin voided" in call(club).content
        await assert_ratings_follow_from_results(club)
    assert "already void" in await admin.refused("moderate void", result=ids[0])
    assert ("Ann · **1395**" in await board(club), "Bob" in await board(club)) == (True, False)
    assert "has not finished" in text(await club.bob.slash("stats"))
    await press(admin, await admin.slash("forget-me"), "forget")
    assert "forgotten" in await admin.refused("moderate void", result=ids[2])
    assert "Admin" not in str([[*row] for row in await club.rows("SELECT * FROM tables")])


async def test_nobody_who_sat_in_a_stopped_game_can_void_its_leavers_loss(club):
    admin = club.person("Admin", manage_guild=True)
    table = await club.start("cubirds", [admin, club.ann, club.bob])
    await resign(club.bob)
    for person in (admin, club.ann):
        await person.slash("stop")
    assert "did not win" in await admin.refused("moderate void", result=str(table.id))
    assert [row.user_id for row in await club.rows("SELECT * FROM ratings")] == [club.bob.id]


async def test_a_pruned_game_can_be_voided_and_a_kept_one_downloaded(club):
    admin = club.person("Admin", manage_guild=True)
    await club.restart(keep_games_days=1)
    await beat(club, club.ann, club.bob)
    result = str((await club.table()).id)
    record = json.loads(download(club, await admin.slash("moderate record", result=result)))
    assert record["players"] == ["Ann", "Bob"]
    playing = await club.start(cubirds(), rated=False)  # the autopilot may finish it below
    assert "no such result" in await admin.refused("moderate record", result=str(playing.id))
    await club.wait(2.1 * DAY)
    assert "no longer exists" in await admin.refused("moderate record", result=result)
    news = await admin.slash("moderate void", result=result)
    assert ("Admin voided" in news.content, news.is_ephemeral) == (True, False)
    assert not await club.rows("SELECT * FROM ratings")


async def test_the_export_holds_no_formula(club):
    admin, names = club.person("Admin", manage_guild=True), ('=1+"x"', "@SUM(A1)", "-2", "Zoë,\n+1")
    await beat(club, *map(club.person, names))
    rows = list(csv.DictReader(download(club, await admin.slash("moderate export")).splitlines()))
    assert [row["name"] for row in rows] == ['\'=1+"x"', "'@SUM(A1)", "'-2", "Zoë,+1"]
    assert [row["place"] for row in rows] == ["1", "2", "2", "2"]


async def test_names_belong_to_their_server_and_follow_renames(club):
    await beat(club, club.ann, club.bob)
    assert "Ann" in await board(club)
    elsewhere = club.env.create_guild()
    channel, disguised = (
        elsewhere.create_text_channel("x"),
        elsewhere.add_member(club.ann.user, nick="Rude"),
    )
    await disguised.slash(channel, "play", game="cubirds")
    assert "Rude" not in await board(club)
    for person, nick in ((club.ann, "Sam"), (club.bob, "Sam")):
        club.env.backend.edit_member(club.guild.id, person.id, {"nick": nick})
    await club.wait(DAY)
    shown = await board(club)
    assert ("Sam (Ann)" in shown, "Sam (Bob)" in shown) == (True, True)
    club.env.backend.edit_member(club.guild.id, club.ann.id, {"nick": "\u3164"})
    assert "**1.** Ann" in text(await club.ann.slash("leaderboard", game="cubirds"))


async def test_a_member_who_has_gone_is_off_the_leaderboard_and_gets_no_rematch(club):
    await beat(club, club.ann, club.bob)
    await press(club.bob, club.board(), "rematch")
    club.guild.remove_member(club.ann.member)
    for _ in range(3):
        assert "**1.** Bob" in await board(club)
    assert sum("/members/" in request.path for request in club.env.http_requests) == 2
    assert "no longer in that server" in text(await press(club.ann, club.ann.hand, "rematch"))
    club.guild.add_member(club.ann.user)
    await club.wait(DAY)
    assert "**1.** Ann" in await board(club)
