"""Five levels, the step from one to the next, and the highest that someone has beaten."""

import pytest

from games.computers import LEVELS
from tests.harness.club import controls, labels, text
from tests.harness.ladder import resign
from tests.harness.positions import about_to_win

HIGHEST = "Highest level beaten without hints: "


async def against(club, level, computers=1, **options):
    with club.dealing(about_to_win(1 + computers)):
        await club.ann.slash("play", game="cubirds", computers=computers, level=level, **options)
    return await club.table()


async def levels_at(club):
    return [seat.level for seat in (await club.table()).seats[1:]]


async def test_the_levels_are_offered_in_order_and_old_buttons_keep_their_meaning(club):
    offer = await club.ann.tap(await club.ann.slash("help"), "Play CuBirds")
    assert labels(offer)[1:] == ["Beginner", "Easy", "Medium", "Strong", "Hard"]
    numbers = [part["custom_id"].rpartition(":")[2] for part in controls(offer)[1:]]
    assert numbers == ["3", "0", "1", "4", "2"]
    with club.dealing(about_to_win()):
        await club.ann.tap(offer, "Strong")
    assert await levels_at(club) == ["strong"]


async def test_each_win_offers_the_next_level_at_the_same_table(club, either_database):
    await against(club, "beginner", computers=2, pace="slow")
    for level in LEVELS[1:]:
        hand = await club.win_at_once(club.ann)
        assert "Wins after" not in text(hand)
        with club.dealing(about_to_win(3)):
            await club.ann.tap(hand, f"Next level: {level.title()}")
        assert (await levels_at(club), (await club.table()).pace) == ([level] * 2, "slow")
    assert labels(await club.win_at_once(club.ann)) == ["Rematch", "Review", "Replay"]
    assert f"{HIGHEST}**Hard**" in text(await club.ann.slash("stats"))


async def test_only_the_winner_steps_up_and_only_once(club):
    table = await against(club, "easy")
    hand, step_up = await club.win_at_once(club.ann), f"bt:next-level:{table.id}"
    assert "don't have a seat" in text(await club.bob.press(club.board(), step_up))
    with club.dealing(about_to_win()):
        await club.ann.press(hand, step_up)
    assert "no longer on offer" in text(await club.ann.press(hand, step_up))


async def test_a_loss_offers_no_step_up(club):
    with club.dealing():
        await club.ann.slash("play", game="cubirds", level="easy")
    table = await club.play(4)
    await resign(club.ann)
    assert labels(club.board()) == ["Rematch", "Review", "Replay"]
    await club.ann.press(club.board(), f"bt:next-level:{table.id}")
    assert (await club.table()).id == table.id


@pytest.mark.parametrize("helper", ["hint", "autopilot"])
async def test_a_win_with_help_is_a_win_but_beats_no_level(club, helper):
    await against(club, "beginner")
    await club.win_at_once(club.ann)
    await against(club, "medium", pace="live")
    if helper == "hint":
        with club.advising("lay robin 1 left"):
            await club.ann.tap(club.ann.hand, "Hint")
        await club.win_at_once(club.ann)
    else:
        await club.wait(200)
    stats = text(await club.ann.slash("stats"))
    assert "Against medium: won 1 of 1." in stats
    assert f"{HIGHEST}**Beginner**" in stats
