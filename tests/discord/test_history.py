"""`/history`: every finished game, newest first, and no way round a secret."""

import json

from bot.times import DAY
from games.records import read_record
from tests.harness import daily
from tests.harness.club import controls, labels, text
from tests.harness.finding import matched, strangers
from tests.harness.ladder import beat, forget, resign
from tests.harness.positions import about_to_win


def headings(message):
    return [line for line in text(message).replace("**", "").splitlines() if ". CuBirds" in line]


async def prune(club):
    await club.wait(DAY)
    await club.restart(3 * DAY, keep_games_days=1)
    await club.wait(DAY)
    assert not await club.rows("SELECT id FROM tables")


async def test_games_are_paged_newest_first_each_with_its_way_back(club, either_database):
    assert "not finished a game yet" in text(await club.ann.slash("history"))
    await beat(club, club.bob, club.ann)
    oldest = await club.table()
    for _ in range(3):
        await beat(club, club.ann, club.cat)
    await beat(club, club.cat, club.bob, club.ann)
    await club.start()
    page = await club.ann.slash("history")
    assert page.is_ephemeral
    assert headings(page) == [
        "1. CuBirds · Place 2 of 3",
        *(f"{n}. CuBirds · Won" for n in (2, 3, 4)),
    ]
    assert all(words in text(page) for words in ("Against Cat and Bob", "Page 1 of 2 · 5 games"))
    assert headings(await club.ann.tap(page, "Older")) == ["5. CuBirds · Lost"]
    assert "replay · the deal" in text(await club.ann.tap(page, "5. Replay"))
    (file,) = (await club.ann.tap(page, "5. Record")).attachments
    assert read_record(club.env.backend.cdn.get(file["url"])).moves == oldest.match.moves
    assert "Your review" in text(await club.ann.tap(page, "5. Review"))
    assert len(headings(await club.ann.press(page, "bt:history:0:999999999999:0"))) == 1
    assert headings(await club.ann.dm_slash("history"))[0] == "1. CuBirds · Place 2 of 3"


async def test_with_a_member_it_has_the_games_together_and_their_score(club, either_database):
    for winner, *losers in ("ab", "ab", "ba", "ac", "cab", "ab"):
        await beat(club, *(club.people["abc".index(each)] for each in (winner, *losers)))
    admin = club.person("Admin", manage_guild=True)
    await admin.slash("moderate void", result=str((await club.table()).id))
    page = await club.ann.slash("history", member=club.bob.member)
    assert page.content == f"You **2**, <@{club.bob.id}> **1**\nYou tied 1 game."
    assert (headings(page)[0], page.ping_user_ids) == ("1. CuBirds · Voided", [])
    assert "5 games" in text(await club.ann.tap(page, "Oldest"))
    assert "6 games" in text(await club.ann.slash("history", member=club.ann.member))
    assert "not finished a game with" in text(await admin.slash("history", member=club.ann.member))
    await forget(club.bob)
    assert "not finished" in text(await club.ann.slash("history", member=club.bob.member))
    assert "Bob" not in text(await club.ann.slash("history"))


async def test_a_pruned_game_shows_its_result_alone(club):
    await club.start()
    await resign(club.ann)
    await prune(club)
    page = await club.ann.slash("history")
    assert headings(page) == ["1. CuBirds · Lost by leaving or being away"]
    assert ("Only its result" in text(page), controls(page)) == (True, [])


async def test_a_daily_attempt_opens_only_when_its_deal_has_closed(club):
    await daily.store_deal(club)
    day, (table, _) = daily.today(club), await daily.finish(club, club.ann)
    await daily.until_closed(club, day, early=5)
    page = await club.ann.slash("history")
    assert ("Daily Astrobirdz** · Won" in text(page), controls(page)) == (True, [])
    refusal = await club.ann.press(page, f"bt:record:{table.id}")
    assert ("still be playing" in text(refusal), refusal.attachments) == (True, [])
    await club.wait(6)
    assert labels(await club.ann.slash("history")) == ["1. Review", "1. Replay", "1. Record"]


async def test_a_stranger_keeps_their_birds_name_and_cannot_be_found_by_asking(club):
    people = await strangers(club, "Xiomara", "Yevgeny")
    table = await matched(people, about_to_win(), anywhere=True)
    winner, loser = (club.at(table, seat) for seat in (0, 1))
    await club.win_at_once(winner)
    page = await winner.dm_slash("history")
    assert f"Against {table.seats[1].name}" in text(page)
    (file,) = (await winner.tap(page, "1. Record")).attachments
    players = json.loads(club.env.backend.cdn.get(file["url"]))["players"]
    assert players == [seat.name for seat in table.seats]
    for _ in ("kept", "pruned"):
        asked = await winner.dm_slash("history", member=loser.user)
        assert "not finished a game with" in text(asked)
        await prune(club)


async def test_a_record_is_only_for_its_players_once_it_has_ended(club):
    table = await club.start(about_to_win())
    record, page = f"bt:record:{table.id}", await club.cat.slash("history")
    assert not (await club.ann.press(await club.ann.slash("history"), record)).attachments
    await club.win_at_once(club.ann)
    assert not (await club.cat.press(page, record)).attachments
