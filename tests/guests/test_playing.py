"""Whole games in chats that only interaction tokens reach."""

from unittest.mock import patch

import pytest

from bot.publishing import amendments
from bot.times import DAY, MINUTE
from cogs.delivery.sender import Sender
from tests.harness.club import labels, text
from tests.harness.guests import button, guest_chat, panel, play_as_guests
from tests.harness.positions import about_to_win, astrobirdz, cubirds


async def open_hand(club, person):
    return await person.press(club.board(), button(club.board(), "hand"))


async def pass_the_turn(club, person):
    return await person.tap(await open_hand(club, person), "Go first", "green 5")


@pytest.mark.parametrize(
    ("game", "players", "where"), [("cubirds", 3, "group DM"), ("astrobirdz", 3, "server")]
)
@pytest.mark.long
async def test_a_game_survives_a_silence_and_a_restart(club, game, players, where):
    with guest_chat(club, where):
        table = await club.start(game, club.people[:players])
        assert table.pace == "none"
        await play_as_guests(club, 3)
        await club.wait(20 * MINUTE)
        await play_as_guests(club, 2)
        await club.restart()
        table = await play_as_guests(club)
        assert table.result.ending == "played"
        assert "game over" in text(club.board())
        assert [seat.rating for seat in table.seats] == [None] * players
        assert "Review" in labels(club.board())
        for action in ("review", "replay"):
            assert (await club.bob.press(club.board(), button(club.board(), action))).embeds
    assert await club.rows(f"SELECT * FROM guilds WHERE id != {club.guild.id}") == []


async def test_the_table_says_when_it_may_be_behind_and_a_tap_catches_it_up(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        assert "may fall behind" in club.board().content
        hand = await open_hand(club, club.ann)
        await club.wait(20 * MINUTE)
        hand = await club.ann.tap(hand, "Go first")
        assert hand.is_ephemeral
        await club.ann.tap(hand, "green 5")
        assert "green 5" in text(club.board())
        assert club.board().ping_user_ids == [club.bob.id]


async def test_one_who_is_at_their_panel_is_told_there_and_nothing_is_posted(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        hand, board = await open_hand(club, club.bob), club.board()
        await pass_the_turn(club, club.ann)
        assert hand.content.startswith("**Your turn**")
        assert club.messages() == [board]


async def test_the_installer_is_told_by_a_dm_that_holds_no_hand(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        await pass_the_turn(club, club.ann)
        await club.wait(5 * MINUTE)
        while (await club.table()).to_act == 1:
            await play_as_guests(club, 1)
        assert "your turn" in club.ann.dms[-1].content
        assert not any(message.embeds for message in club.ann.dms)


async def test_a_clock_runs_only_for_someone_who_was_told(club):
    with guest_chat(club):
        await club.start(cubirds(), pace="live")
        await open_hand(club, club.bob)
        await open_hand(club, club.ann)
        assert (await club.table()).clock.deadline is not None
        await club.wait(16 * MINUTE)  # Ann's turn is played for her, long after Bob last looked
        table = await club.table()
        assert (table.seats[0].misses, table.to_act) == (1, 1)
        await club.wait(DAY)
        table = await club.table()
        assert (table.seats[1].misses, table.clock.deadline) == (0, None)
        await open_hand(club, club.bob)
        assert (await club.table()).clock.deadline is not None


async def test_a_computer_plays_and_a_hint_is_given(club):
    with guest_chat(club):
        with club.dealing(cubirds()):
            hand = await club.ann.slash("play", game="cubirds", computers=1, level="easy")
        assert hand.is_ephemeral
        with club.advising("lay robin 2 left"):
            assert "Lay your robins" in text(await club.ann.tap(hand, "Hint"))
        table = await play_as_guests(club, 4)
        assert f"turn {table.turns + 1}" in text(club.board())
        assert len(club.messages()) == 1


async def test_a_rematch_keeps_the_score(club):
    with guest_chat(club):
        await club.start(about_to_win())
        await club.ann.tap(await open_hand(club, club.ann), "2 robins", "Row 1 left", "Flock 3")
        await club.wait(20 * MINUTE)
        await club.ann.tap(club.board(), "Rematch")
        assert club.bob.id in club.board().ping_user_ids
        await club.bob.press(club.board(), button(club.board(), "rematch"))
        table = await club.table()
        assert table.status == "playing"
        assert {seat.name: seat.wins for seat in table.seats} == {"Ann": 1, "Bob": 0}
        assert button(club.board(), "hand").split(":")[2] == str(table.id)
        await play_as_guests(club, 3)


async def test_more_stands_in_for_the_commands_that_a_friend_lacks(club):
    with guest_chat(club):
        await club.start("cubirds", club.people)
        buried = club.board()
        more = await club.bob.tap(await open_hand(club, club.bob), "More")
        await club.bob.tap(more, "Show the table")
        assert [message.id > buried.id for message in club.messages()] == [True]
        assert "CuBirds" in text(await club.bob.tap(more, "My games"))
        await club.bob.tap(more, "Preferences", "Text only", "Hands in the channel", "Hands by DM")
        assert not panel(club, club.bob).attachments
        await play_as_guests(club, 4)
        await club.cat.tap(club.board(), "More", "Forget me", "Forget me")
        await club.bob.tap(more, "Stop the game")
        assert club.ann.id in club.board().ping_user_ids
        await club.ann.tap(club.board(), "More", "Stop the game")
        assert (await club.table()).result.ending == "stopped"
        assert "Cat" not in text(club.board())
        assert "over" in text(await club.bob.tap(more, "Leave"))


async def test_a_stranger_sees_no_hand_and_changes_nothing(club):
    with guest_chat(club):
        await club.start(cubirds())
        before = await club.versions()
        for reply in (
            await open_hand(club, club.cat),
            await club.cat.tap(club.board(), "More", "Stop the game"),
            await club.cat.tap(club.board(), "More", "Leave"),
        ):
            assert reply.is_ephemeral
            assert not reply.embeds
        assert await club.versions() == before


async def test_a_forwarded_table_does_nothing(club):
    elsewhere = club.guild.create_text_channel("elsewhere")
    with guest_chat(club):
        await club.ann.slash("play", game="cubirds")
        before = await club.versions()
        copy = await club.cat.slash("help", elsewhere)
        reply = await club.cat.press(copy, button(club.board(), "join"))
        assert reply.is_ephemeral
        assert not reply.embeds
        assert await club.versions() == before


async def test_a_press_after_a_week_is_told_that_the_table_closed(club):
    with guest_chat(club):
        await club.start(cubirds())
        board = club.board()
        hand = button(board, "hand")
        await club.wait(8 * DAY)
        assert (await club.bob.press(board, hand)).is_ephemeral
        assert (await club.table()).result.ending == "expired"
        assert "your turn" not in text(club.board())
        assert "My hand" not in labels(club.board())


async def test_the_game_goes_on_when_the_installer_can_no_longer_be_dmed(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        await pass_the_turn(club, club.ann)
        club.ann.close_dms()
        for _ in range(3):
            await club.wait(5 * MINUTE)
            await play_as_guests(club, 1)
        while (await club.table()).to_act == 0:
            await play_as_guests(club, 1)
        await club.wait(5 * MINUTE)
        while (await club.table()).to_act == 1:
            await play_as_guests(club, 1)
        assert club.board().ping_user_ids == [club.ann.id]


async def test_the_game_goes_on_when_the_installer_leaves_by_the_button(club):
    with guest_chat(club):
        await club.start("astrobirdz", club.people)
        await club.wait(20 * MINUTE)
        question = await club.ann.tap(club.board(), "More", "Leave")
        await club.ann.tap(question, labels(question)[0])
        table = await club.table()
        assert table.seat_of(club.ann.id) not in table.active
        assert (await play_as_guests(club, 4)).turns >= table.turns + 4


async def test_an_old_game_calls_its_winner_no_more_but_a_rematch_still_does(club):
    with guest_chat(club):
        await club.start("cubirds", club.people)
        for leaver in (club.cat, club.ann):
            question = await leaver.tap(club.board(), "More", "Leave")
            await leaver.tap(question, labels(question)[0])
        await club.ann.press(club.board(), button(club.board(), "review"))
        assert club.board().ping_user_ids == [club.bob.id]
        told = club.board().id
        await club.wait(DAY)
        await club.cat.tap(await club.cat.slash("forget-me"), "Forget me")
        for _ in range(2):
            await club.ann.press(club.board(), button(club.board(), "review"))
            assert [each for each in club.messages() if each.id > told and each.ping_user_ids] == []
        await club.ann.press(club.board(), button(club.board(), "rematch"))
        assert club.board().ping_user_ids == [club.bob.id]


async def test_a_tap_on_a_new_table_that_is_not_yet_noted_keeps_that_table(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        hand = await open_hand(club, club.ann)
        # Another process may not have stored its note yet, and a killed one never will.
        unnoted = patch.object(amendments, "answered", return_value=lambda post: post)
        with unnoted, patch.object(Sender, "remove"):
            board = await club.ann.slash("table")
        await open_hand(club, club.bob)
        assert "My hand" in labels(board)
        await club.ann.tap(hand, "Go first", "green 5")
        assert "green 5" in text(board)
        assert club.messages() == [board]
