"""Stepping through a finished game."""

import json

from tests.harness.club import controls, text
from tests.harness.positions import about_to_win


def ids(message):
    return [part.get("custom_id") for part in controls(message)]


async def test_a_replay_steps_and_jumps(club):
    await club.start("astrobirdz")
    ann, table = club.ann, await club.play()
    await club.restart()
    page = await ann.press(club.board(), f"bt:replay:{table.id}")
    assert (page.is_ephemeral, len(page.attachments)) == (True, 2)
    for place, turn in ((2, 1), (2, 2), (1, 1), (5, 11)):  # next, next, previous, last
        page = await ann.press(page, ids(page)[place])
        assert f"turn {turn} of 11" in text(page)
        assert table.seats[table.match.turn_ends()[turn - 1].state.to_act].name in text(page, False)
    assert "🏆" in text(page)
    for typed, shown in (("7", "turn 7 of 11"), ("999", "turn 11 of 11"), ("x", "whole number")):
        await ann.press(page, f"bt:replay-ask:{table.id}")
        assert ann.last_result.modal["components"][0]["type"] == 18
        result = await ann.member.submit_modal(ann.last_result, {"line": typed})
        assert shown in (result.response.content or result.response.embeds[0].title)


async def test_only_those_who_played_see_the_hands(club):
    await club.start("astrobirdz")
    ann, cat, table = club.ann, club.cat, await club.play()
    mine, theirs = [await each.press(club.board(), f"bt:replay:{table.id}") for each in (ann, cat)]
    menu = f"bt:replay-hand:{table.id}:0"
    assert (menu in ids(mine), menu in ids(theirs)) == (True, False)
    for seat, hand in enumerate(table.match.start.hands):
        mine = await ann.press(mine, menu, [str(seat)])
        theirs = await cat.press(theirs, menu, [str(seat)])
        assert all(str(card) in text(mine) and str(card) not in text(theirs) for card in hand)
        assert f"{table.seats[seat].name}'s hand" in text(await ann.press(mine, ids(mine)[2]))
    assert not (await ann.press(mine, menu, ["2"])).embeds


async def test_the_record_leads_to_a_replay_which_honours_text_only(club):
    await club.start(about_to_win())
    ann, table = club.ann, await club.play()
    await ann.slash("preferences", text_only=True)
    record = await ann.slash("record")
    assert "birdtable replay" not in text(record)
    (file,) = record.attachments
    assert json.loads(club.env.backend.cdn.get(file["url"]))["players"] == ["Ann", "Bob"]
    page = await ann.press(record, ids(record)[0])
    for turn in (0, 1):
        page = await ann.press(page, f"bt:replay-at:{table.id}:{turn}:2:1")
        assert all(words in text(page) for words in ("Ann", "Bob's hand", "2 ducks", "Row 1"))
        assert not any(mark in text(page) for mark in ("<:", "🏆", "🔴"))
        assert not page.attachments
        assert not any("emoji" in part for part in controls(page))
