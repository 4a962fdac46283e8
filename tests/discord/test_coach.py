from tests.harness.club import controls, labels, text
from tests.harness.positions import about_to_win, astrobirdz, cubirds


def marked(message):
    return [c["label"] for c in controls(message) if c.get("emoji", {}).get("name") == "💡"]


async def test_a_hint_appears_in_the_hand_marks_its_move_and_goes_with_the_turn(club):
    await club.start(cubirds(("2 robin 2 owl toucan", "2 duck parrot")), hints=True)
    assert "not your turn" in await club.bob.refused("hint")
    hand = club.ann.hand
    unmarked = club.pictures(hand)
    with club.advising("lay robin 3 right"):
        assert (await club.ann.tap(hand, "Hint")).id == hand.id
    await club.restart()
    assert "💡 **Lay your robins on the right of row 3.**" in text(hand)
    assert all(new != old for new, old in zip(club.pictures(hand), unmarked, strict=True))
    assert marked(hand) == ["2 robins"]
    assert marked(await club.ann.tap(hand, "1 toucan")) == []
    assert marked(await club.ann.tap(hand, "Back", "2 robins")) == ["Row 3 right +1"]
    await club.ann.tap(hand, "Row 3 right")
    assert "💡" not in text(hand)
    assert (club.ann.dms, "(1 hint)" in text(club.board())) == ([hand], True)


async def test_a_hint_gives_a_reason_and_counts_on_the_table_when_the_turn_ends(club):
    await club.start(about_to_win(), hints=True)
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    for hand in (await club.ann.tap(club.ann.hand, "Hint"), await club.ann.slash("hint")):
        assert "Flock your owls.** That completes your collection, and wins the game." in text(hand)
        assert marked(hand) == ["Flock 3 owls: win!"]
    assert hand.is_ephemeral
    assert "hint" not in text(club.board())
    await club.ann.tap(club.ann.hand, "Flock")
    assert "(2 hints)" in text(club.board())
    assert not await club.rows("SELECT * FROM ratings")


async def test_later_hints_keep_to_the_plan_for_as_long_as_the_player_does(club):
    await club.start(cubirds(("2 robin 3 owl toucan", "2 duck parrot")), hints=True)
    hand = club.ann.hand
    with club.advising("lay robin 2 left", "no-draw", "flock owl"):
        assert "You can then flock 3 owls" in text(await club.ann.tap(hand, "Hint"))
        await club.ann.tap(hand, "2 robins", "Row 2 left")
    await club.restart()
    with club.advising("draw") as search:
        assert marked(await club.ann.tap(hand, "Hint")) == ["Don't draw"]
        assert "Flock your owls" in text(await club.ann.tap(hand, "Don't draw", "Hint"))
        await club.ann.tap(hand, "Take back", "2 robins", "Row 2 left", "Don't draw", "Hint")
        assert ("Flock your owls" in text(hand), search.call_count) == (True, 0)
        await club.ann.tap(hand, "Take back", "1 toucan", "Row 2 left", "Hint")
        assert (marked(hand), search.call_count) == (["Draw 2 cards"], 1)


async def test_a_plan_made_after_a_lay_goes_when_that_lay_is_taken_back(club):
    await club.start(cubirds(("2 robin 3 owl toucan", "2 duck parrot")), hints=True)
    hand = await club.ann.tap(club.ann.hand, "1 toucan", "Row 2 left")
    with club.advising("no-draw", "flock owl"):
        await club.ann.tap(hand, "Hint", "Take back", "3 owls", "Row 2 left")
    with club.advising("draw"):
        assert marked(await club.ann.tap(hand, "Hint")) == ["Draw 2 cards"]


async def test_a_hinted_exchange_gets_a_button_as_a_menu_cannot_be_marked(club):
    await club.start(astrobirdz(), hints=True)
    with club.advising("exchange blue 1, pink 2"):
        hand = await club.ann.tap(club.ann.hand, "Hint")
    assert marked(hand) == ["Exchange blue 1 and pink 2"]
    assert marked(await club.ann.tap(hand, "Exchange blue")) == ["Exchange"]
    await club.ann.tap(hand, "Exchange")
    assert (await club.table()).match.moves == ("exchange blue 1, pink 2",)


async def test_the_host_turns_hints_off(club):
    lobby = await club.ann.slash("play", game="cubirds", hints=True)
    await club.bob.tap(lobby, "Join")
    assert "Only the host" in text(await club.bob.tap(lobby, "Turn hints off"))
    await club.bob.tap(await club.ann.tap(lobby, "Turn hints off"), "Confirm")
    with club.dealing(cubirds()):
        await club.ann.tap(lobby, "Start")
    assert "Hint" not in labels(club.ann.hand)
    assert "rated, so it has no hints" in await club.ann.refused("hint")


async def test_hints_can_be_turned_off_and_on_in_a_casual_game(club):
    await club.start(cubirds(), rated=False)
    await club.ann.slash("hint", allow=False)
    assert "Hint" not in labels(club.ann.hand)
    assert "Hints are off" in await club.ann.refused("hint")
    await club.ann.slash("hint", allow=True)
    assert "Hint" in labels(club.ann.hand)
