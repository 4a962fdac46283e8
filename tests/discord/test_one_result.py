"""A result reads the same in the leaderboard, the statistics, the export and the pictures."""

import csv
import io

import pytest

from bot.tables import ending
from cogs.tables.board import board_draft
from tests.harness.club import Person, text
from tests.harness.cup import Cup
from tests.harness.ladder import beat, press, resign
from tests.harness.positions import astrobirdz, cubirds

HANDS = ("2 robin owl", "2 duck parrot", "2 warbler toucan", "2 magpie robin", "2 parrot duck")


async def exported(club, admin):
    (file,) = (await admin.slash("moderate export")).attachments
    content = club.env.backend.cdn.get(file["url"]).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


async def test_a_first_game_resigned_at_once_is_counted_for_both(club):
    await club.start(astrobirdz())
    await resign(club.bob)
    board = text(await club.cat.slash("leaderboard", game="astrobirdz"))
    assert "**1.** Ann · **1500** · 1 game" in board
    assert "**2.** Bob · **1395** · 1 game" in board


async def test_the_export_has_a_row_and_a_true_place_for_each_seat(club, either_database):
    collections = ("3 duck 2 owl", "magpie", "3 magpie", "2 magpie 2 parrot", "2 toucan")
    match = cubirds(("2 robin 2 owl toucan", *HANDS[1:]), collections=collections)
    await club.ann.slash("play", game="cubirds")
    await club.bob.tap(club.board(), "Join")
    for _ in range(3):
        await club.ann.tap(club.board(), "Add computer", "Easy")
    with club.dealing(match):
        await club.ann.tap(club.board(), "Start")
    await club.win_at_once(club.ann)
    admin = club.person("Admin", manage_guild=True)
    rows = [(row["name"], row["computer"], row["place"]) for row in await exported(club, admin)]
    computers = [("", "easy", place) for place in "324"]
    assert rows == [("Ann", "", "1"), ("Bob", "", "5"), *computers]
    (table_id,) = await admin.suggestions("moderate void", "result", "easy computer")
    assert "Easy computer 3" in text(await admin.slash("moderate void", result=table_id))


async def test_exported_ids_stay_text_and_can_be_pasted_back(club):
    await beat(club, club.ann, club.bob)
    admin, table = club.person("Admin", manage_guild=True), await club.table()
    row = (await exported(club, admin))[0]
    assert (row["table"], row["player"]) == (f"'{table.id}", f"'{club.ann.id}")
    for pasted in (row["table"], f' "{table.id}"\u200b'):
        assert (await admin.slash("moderate record", result=pasted)).attachments
    assert "has rounded" in await admin.refused("moderate record", result="1,45607E+18")


async def test_the_closing_picture_follows_the_result_and_marks_a_leaver(club):
    await club.start("astrobirdz", club.people)
    await resign(club.ann)
    table = await club.play(by_taps=False)
    ranking = board_draft(table, club.deps.uis).embeds[0].picture.draw.args[-1]
    places = ending.places(table)
    assert [places[seat] for seat, _ in ranking] == sorted(places.values())
    assert ranking[-1] == (0, "left")


@pytest.mark.parametrize(("turns", "loses"), [(1, False), (3, True)])
async def test_resigning_against_a_computer_is_a_loss_once_the_game_is_on(club, turns, loses):
    with club.dealing(cubirds()):
        await club.ann.slash("play", game="cubirds", computers=1, level="easy")
    await club.play(turns)
    reply = await club.ann.slash("leave")
    if loses:
        assert "You resigned" in text(await press(club.ann, reply, "resign"))
    assert not (await club.table()).is_open
    assert ("Against easy: won 0 of 1" in text(await club.ann.slash("stats"))) == loses


async def test_finishing_above_a_computer_is_a_win_against_it(club, either_database):
    collections = ("3 duck 2 owl", "3 magpie", "magpie")
    await club.ann.slash("play", game="cubirds")
    await club.bob.tap(club.board(), "Join")
    await club.ann.tap(club.board(), "Add computer", "Hard")
    with club.dealing(cubirds(("2 robin 2 owl toucan", *HANDS[1:3]), collections=collections)):
        await club.ann.tap(club.board(), "Start")
    await club.win_at_once(club.ann)
    stats = text(await club.bob.slash("stats"))
    assert "1 game, 0 wins" in stats
    assert "Against hard: won 1 of 1" in stats


async def test_namesakes_are_told_apart_throughout_a_tournament(club):
    kims = [Person(club, name) for name in ("kim1", "kim2", "kim3")]
    club.people += kims
    for kim in kims:
        club.env.backend.get_member(club.guild.id, kim.id).nick = "Kim"
    cup = await Cup(club).create(kims, rounds=1)
    await cup.begin()
    assert cup.threads[0].name.count("Kim (kim") == 2
    await cup.play_out()
    for post in cup.posts:
        shown = text(post, alt=False).replace("\\", "")
        assert all(f"Kim ({kim.name})" in shown for kim in kims)
    admin = club.person("Admin", manage_guild=True)
    found = await admin.member.autocomplete(club.channel, "moderate void", "result", "")
    assert found[0]["name"].count("Kim (kim") == 2
