"""A waiting player previews a species, which changes nothing."""

import pytest

from tests.harness import simulator
from tests.harness.club import control, controls, text
from tests.harness.guests import guest_chat
from tests.harness.positions import astrobirdz, cubirds

HANDS = ("2 robin toucan", "2 duck parrot flamingo", "2 warbler magpie")


def actions(message):
    return {part["custom_id"].split(":")[1] for part in controls(message)}


async def test_a_waiting_player_sees_what_their_own_turn_would_show(club):
    await club.start(cubirds(HANDS))
    hand, versions = club.bob.hand, await club.versions()
    plain = club.pictures(hand)
    assert [each["label"] for each in controls(hand)] == [
        "1 flamingo",
        "2 ducks",
        "1 parrot",
        "Details",
    ]
    assert (await club.bob.tap(hand, "2 ducks")).id == hand.id
    assert all(new != old for new, old in zip(club.pictures(hand), plain, strict=True))
    assert "If you laid 2 ducks now" in text(hand)
    assert actions(hand) == {"look", "details"}
    assert "would take nothing" in text(await club.bob.tap(hand, "1 flamingo"))
    assert await club.versions() == versions


async def test_in_words_it_names_each_take(club):
    await club.bob.slash("preferences", text_only=True)
    await club.start(cubirds(HANDS))
    hand = await club.bob.tap(club.bob.hand, "2 ducks")
    takes = [line for line in text(hand).splitlines() if ": take " in line]
    assert takes == [
        "Row 1 left: take 1 owl",
        "Row 1 right: take 1 robin",
        "Row 3 left: take 1 toucan, 1 robin",
    ]
    assert "Other flocks: owl 3/4, toucan 3/4, magpie 5/7, warbler 6/9, robin 6/9." in text(hand)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("hands", ["dm", "channel"])
async def test_it_makes_no_move_when_the_turn_arrives_just_then(
    club, either_database, order, hands
):
    await club.bob.slash("preferences", hands=hands)
    await club.start(cubirds(HANDS))
    hand = club.bob.hand if hands == "dm" else await club.bob.slash("hand")
    look, turn = control(hand, "2 ducks"), await club.ann.tap(club.ann.hand, "2 robins")
    events = [club.ann.event(turn, control(turn, "Row 1 left")), club.bob.event(hand, look)]
    await simulator.deliver(club.env, *events[::order])
    hand = club.bob.hand if hands == "dm" else hand
    assert actions(hand) == {"pick", "details"}
    assert actions(await club.bob.press(hand, look)) == {"pick", "details"}
    table = await club.table()
    assert table.match.moves == ("lay robin 1 left",)
    assert club.deps.planner.heard(table, await club.deps.publisher.posts(table.id)) == "told"
    assert hand.content.startswith("**Your turn**")


async def test_in_a_slow_game_it_brings_the_board_up_to_date(club):
    await club.start(cubirds(HANDS), pace="slow")
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    hand = club.cat.hand
    assert "As it stood at turn 1" in text(hand)
    await club.cat.tap(hand, "1 magpie")
    assert all(words in text(hand) for words in ("As it stood at turn 2", "Ann laid 2 robins"))
    await club.wait(60)
    assert "If you laid 1 magpie" in text(hand)


async def test_a_species_that_has_gone_and_a_forged_press_show_nothing_more(club):
    table = await club.start(cubirds(HANDS))
    hand, board = club.bob.hand, text(club.board())
    assert "Look ahead" in text(await club.bob.press(hand, f"bt:look:{table.id}:7"))
    for person, message, number in ((club.bob, hand, 8), (club.bob, club.board(), 3)):
        refusal = await person.press(message, f"bt:look:{table.id}:{number}")
        assert (refusal.is_ephemeral, refusal.embeds) == (True, [])
    details = await (dan := club.person("Dan")).tap(club.board(), "Details")
    assert "don't have a seat" in text(await dan.press(details, f"bt:look:{table.id}:3"))
    assert text(club.board()) == board


async def test_it_posts_nothing_at_a_guest_table_that_has_fallen_behind(club):
    with guest_chat(club):
        table = await club.start(cubirds(HANDS))
        hand = await club.cat.tap(club.board(), "My hand")
        await club.wait(20 * 60)
        with simulator.as_bot(club.env):  # The table has news, and no token to show it with.
            await club.services.tables.change(table.id, lambda t, _: t.with_seat(0, name="Anne"))
        await club.env.settle()
        shown = [(m.id, m.edited_timestamp) for m in club.messages()]
        assert "If you laid" in text(await club.cat.tap(hand, "1 magpie"))
        assert [(m.id, m.edited_timestamp) for m in club.messages()] == shown
        await club.cat.tap(hand, "Details")
        assert [(m.id, m.edited_timestamp) for m in club.messages()] != shown


async def test_astrobirdz_has_nothing_to_look_at(club):
    table = await club.start(astrobirdz())
    assert actions(club.bob.hand) == {"details"}
    assert (await club.bob.press(club.bob.hand, f"bt:look:{table.id}:0")).embeds == []
