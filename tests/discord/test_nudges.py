"""**Nudge** and **Play on without them**."""

import pytest

from bot.times import DAY, MINUTE
from tests.harness.club import labels, text
from tests.harness.guests import guest_chat, play_as_guests
from tests.harness.positions import about_to_win, cubirds


async def test_four_guests_nudge_a_friend_and_play_on_until_she_is_back(club):
    ann, bob, cat, _ = *club.people, club.person("Dev")
    with guest_chat(club):
        await club.start(about_to_win(4))
        assert "a little longer" in text(await bob.tap(club.board(), "Nudge"))
        await club.wait(20 * MINUTE)
        assert "your own turn" in text(await ann.tap(club.board(), "Nudge"))
        await bob.tap(club.board(), "Nudge")
        assert "Bob is waiting for your move" in text(club.board())
        assert ann.id in club.board().ping_user_ids
        assert "a little longer" in text(await bob.tap(club.board(), "Play on"))
        await club.wait(10 * MINUTE)
        for _ in range(2):
            await bob.tap(club.board(), "Play on")
        assert "One player has asked" in text(club.board())
        await cat.tap(club.board(), "Play on")
        assert (await club.table()).seats[0].presence == "away"


async def test_a_guest_takes_her_seat_back_from_the_autopilot(club):
    with guest_chat(club):
        await club.start(cubirds(("robin owl", "duck owl", "parrot owl")))
        await club.wait(10 * MINUTE)
        await club.bob.tap(club.board(), "Nudge")
        await club.wait(DAY)
        await club.bob.tap(club.board(), "Play on")
        assert (await play_as_guests(club, 2)).turns >= 3
        await club.ann.tap(club.board(), "I'm back")
        assert (await club.table()).active == [0, 1, 2]


async def test_one_player_nudges_once_a_turn_and_waits_a_day(club):
    table = await club.start(cubirds(), pace="none", rated=False)
    await club.wait(10 * MINUTE)
    await club.bob.tap(club.bob.hand, "Nudge")
    again = await club.bob.press(club.board(), f"bt:nudge:{table.id}:0")
    assert "already been nudged" in text(again)
    assert "seat at this table" in text(await club.cat.tap(club.board(), "Play on"))
    assert sum("Bob is waiting" in text(message) for message in club.ann.dms) == 1
    await club.wait(DAY - MINUTE)
    assert "a little longer" in text(await club.bob.tap(club.board(), "Play on"))
    await club.wait(MINUTE)
    await club.bob.tap(club.board(), "Play on")
    assert "The others played on" in text(club.ann.hand)


async def test_a_move_ends_a_nudge(club):
    table = await club.start(cubirds(), pace="none", rated=False)
    await club.wait(10 * MINUTE)
    await club.bob.tap(club.board(), "Nudge")
    await club.play(2)
    await club.wait(DAY)
    late = await club.bob.press(club.board(), f"bt:play-on:{table.id}:0")
    assert "Nobody is holding up" in text(late)
    assert "Nudge" in labels(club.board())


@pytest.mark.parametrize("options", [{"pace": "none"}, {"pace": "slow", "rated": False}])
async def test_a_rated_or_timed_game_has_no_nudge(club, options):
    table = await club.start(cubirds(), **options)
    await club.wait(10 * MINUTE)
    assert "Nudge" not in labels(club.board())
    forged = await club.bob.press(club.board(), f"bt:nudge:{table.id}:0")
    assert "Nobody is holding up" in text(forged)
