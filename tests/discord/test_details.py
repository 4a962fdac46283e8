"""The Details button: what each reader may know, in words."""

import re

import pytest

from tests.harness.club import Person, controls, text
from tests.harness.positions import cubirds


async def test_a_player_gets_their_own_view_and_anyone_else_the_public_one(club):
    await club.start(cubirds(("2 robin 2 owl toucan", "2 duck parrot")))
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    for message in (club.ann.hand, club.board()):
        own = await club.ann.tap(message, "Details")
        assert own.is_ephemeral
        assert "3 owls · **can flock**" in text(own)
        assert "turned up new cards" in text(own), "why there is no Take back"
    for other, cards in ((club.bob, True), (club.cat, False)):
        theirs = text(await other.tap(club.board(), "Details"))
        assert re.search(r"Row 1:\*\* \S+ owl, \S+ duck, \S+ robin", theirs)
        assert ("Your hand" in theirs, "can flock" in theirs) == (cards, False)


@pytest.mark.parametrize("game", ["cubirds", "astrobirdz"])
async def test_the_cards_seen_the_whole_log_and_the_rules(club, game):
    await club.start(game, club.people, **({"hands": 3} if game == "astrobirdz" else {}))
    table = await club.play(24)
    match, who = table.match, ["🔴 Ann", "🟦 Bob", "🔶 Cat"]
    for reader, seat in ((club.bob, 1), (Person(club, "Dev"), None)):
        page = await reader.tap(club.board(), "Details", "Cards seen")
        assert page.embeds[0]["description"] == match.seen(seat, who)
        page = await reader.tap(page, "Log")
        assert f"**{table.turns}** · " in text(page), "it opens at the latest turn"
        log = text(await reader.tap(page, "First"))
        while not controls(page)[2]["disabled"]:
            log += text(await reader.tap(page, "Next"))
        assert re.findall(r"\*\*(\d+)\*\* · ", log) == [str(n) for n in range(1, table.turns + 1)]
        for event in match.events:
            assert (match.game.narrate(event, who) in log) == event.seen_by(seat)
        assert "Page 1 of" in text(await reader.tap(page, "Rules"))


async def test_one_who_has_left_no_longer_sees_the_seats_cards(club):
    await club.start("cubirds", club.people)
    await club.services.tables.change(
        (await club.table()).id, lambda table, _: table.with_seat(2, presence="left")
    )
    assert "Your hand" not in text(await club.cat.tap(club.board(), "Details"))


async def test_forged_details_are_refused(club):
    table = await club.start(cubirds())
    board, page = text(club.board()), await club.ann.tap(club.board(), "Details")
    elsewhere = await club.cat.slash("play", club.guild.create_text_channel("b"), game="cubirds")
    for person, message, forged in (
        (club.ann, club.board(), f"details-at:{table.id}:0:0:0"),
        (club.ann, page, f"details-at:{table.id}:9:0:0"),
        (club.cat, elsewhere, f"details:{table.id}"),
    ):
        assert not (await person.press(message, f"bt:{forged}")).embeds
    assert text(club.board()) == board


@pytest.mark.parametrize("where", ["hand", "board"])
async def test_the_rules_lead_back_to_the_details_that_they_came_from(club, where):
    await club.start()
    details = await club.ann.tap(club.ann.hand if where == "hand" else club.board(), "Details")
    before = text(details)
    assert "lay and take" in text(await club.ann.tap(details, "Rules", "Next"))
    assert text(await club.ann.tap(details, "Back")) == before
