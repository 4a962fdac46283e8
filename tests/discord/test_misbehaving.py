"""Closed DMs, deleted messages, missing permissions, and Discord's other refusals."""

from unittest.mock import patch

import pytest

from bot.times import HOUR
from tests.harness.club import labels, text
from tests.harness.contract import counted
from tests.harness.faults import deny
from tests.harness.positions import about_to_win, astrobirdz, cubirds

EXPLANATION = "I can't DM you"
PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
}


def calls_since(club, start):
    return [request for request in club.env.http_requests[start:] if counted(request)]


def explanations(club):
    return sum(EXPLANATION in str(request.json) for request in club.env.http_requests)


async def play_from_pings(club, person, turns):
    for _ in range(turns):
        table = await club.table()
        if table.seat_of(person.id) != table.to_act:
            assert not club.pings()
            await club.play(1)
            continue
        (ping,) = club.pings()
        assert ping.mention_user_ids == [person.id]
        panel = await person.tap(ping, "My hand")
        assert panel.is_ephemeral
        while (latest := await club.table()).turns == table.turns:
            await club.move_by_taps(latest, club.good_move(latest), panel)


async def test_dms_closed_at_the_deal_fall_back_with_one_explanation(club):
    club.bob.close_dms()
    await club.start("cubirds")
    await play_from_pings(club, club.bob, 4)
    await club.restart()
    await play_from_pings(club, club.bob, 4)
    tries = [r for r in club.env.http_requests if str(club.bob.dm.id) in r.path]
    assert (explanations(club), len(tries), club.bob.dms) == (1, 1, [])


async def test_dms_closed_on_turn_three_and_opened_again(club):
    table = await club.start("cubirds", pace="slow")
    await club.play(1)
    person = club.at(table, table.to_act)
    person.close_dms()
    await play_from_pings(club, person, 5)
    person.open_dms()
    await person.slash("preferences", hands="dm")
    assert (explanations(club), club.pings()) == (1, [])
    assert (await club.play()).status == "finished"


async def test_closed_dms_are_tried_again_after_an_hour(club):
    club.bob.close_dms()
    await club.start(cubirds(), pace="slow")
    assert not club.bob.dms
    club.bob.open_dms()
    await club.wait(HOUR)
    await club.play(1)
    assert "Your turn" in club.bob.hand.content
    assert not club.pings()


async def test_hands_in_the_channel_by_choice_need_no_explanation(club):
    await club.ann.slash("preferences", hands="channel")
    await club.start(cubirds())
    (first,) = club.pings()
    await club.wait(130)
    (reminder,) = club.pings()
    assert (reminder.id != first.id, "⏰" in reminder.content) == (True, True)
    await play_from_pings(club, club.ann, 4)
    assert (explanations(club), club.ann.dms) == (0, [])


async def test_alone_in_the_channel_there_is_one_panel_and_no_ping(club):
    await club.ann.slash("preferences", hands="channel")
    panel = await club.ann.slash("play", game="astrobirdz", computers=1)
    while (table := await club.table()).is_open:
        await club.move_by_taps(table, club.good_move(table), panel)
    assert "🏆" in text(panel)
    assert len(club.messages()) == 1


async def test_a_deleted_table_or_hand_is_posted_again(club):
    await club.start(cubirds())
    club.env.backend.delete_message(club.channel.id, club.board().id)
    club.env.backend.delete_message(club.ann.hand.channel_id, club.ann.hand.id)
    await club.env.settle()
    assert "turn 1" in text(club.board())
    await club.ann.slash("cubirds lay", species="robin", row=2, side="left")
    assert "Draw 2 cards" in labels(club.ann.hand)


@pytest.mark.parametrize("while_stopped", [False, True])
async def test_a_lost_server_closes_the_table(club, while_stopped):
    table = await club.start(cubirds(), rated=False)

    def lose():
        return club.env.backend.remove_guild(club.guild.id)

    await (club.restart(60, lose) if while_stopped else club.env.settle(lose()))
    assert (await club.services.store.load(table.id)).result.ending == "gone"
    assert "channel is gone" in text(club.ann.hand)
    assert not any(labels(message) for message in club.ann.dms)


@pytest.mark.parametrize("permission", PERMISSIONS)
async def test_a_missing_permission_is_named_before_the_game(club, permission):
    deny(club, permission)
    assert f"the {PERMISSIONS[permission]} permission" in await club.ann.refused(
        "play", game="cubirds"
    )


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("create_public_threads", "Create Public Threads"),
        ("send_messages_in_threads", "Send Messages in Threads"),
    ],
)
async def test_a_missing_thread_permission_is_named(club, permission, name):
    deny(club, permission)
    assert name in await club.ann.refused("play", game="cubirds", thread=True)
    assert not club.channel.threads


@pytest.mark.parametrize("permission", ["embed_links", "attach_files"])
async def test_without_pictures_allowed_the_table_goes_on_in_words(club, permission):
    await club.start(cubirds())
    deny(club, permission)
    await club.play(1)
    assert (club.board().embeds, club.board().attachments) == ([], [])
    assert all(words in club.board().content for words in ("turn 2", "Row 1:"))
    deny(club, None)
    await club.play(1)
    assert club.board().attachments


@pytest.mark.parametrize("permission", ["view_channel", "send_messages"])
async def test_a_permission_lost_in_play_leaves_the_game_to_go_on_by_dm(club, permission):
    await club.start(cubirds())
    deny(club, permission)
    await club.env.settle()
    assert f"the {PERMISSIONS[permission]} permission" in club.ann.hand.content
    await club.play(1)
    sent = len(club.env.http_requests)
    await club.wait(100)
    assert calls_since(club, sent) == []
    deny(club, None)
    await club.env.settle()
    (board,) = club.messages()
    assert "turn 2" in text(board)
    assert "⚠️" not in club.bob.hand.content
    assert (await club.table()).clock.deadline == pytest.approx(club.services.now() + 80, abs=1)


async def test_an_unexplained_refusal_is_not_looped_on(club):
    await club.start(cubirds(), pace="slow")
    await club.wait(900)
    club.env.inject_error("*", f"/channels/{club.channel.id}/*", status=403, code=50001, times=None)
    sent = len(club.env.http_requests)
    await club.play(1)
    await club.wait(HOUR)
    assert len([r for r in calls_since(club, sent) if str(club.channel.id) in r.path]) <= 4
    club.env.backend.faults.clear()
    await club.wait(HOUR)
    assert "turn 2" in text(club.board())
    assert (await club.table()).obstacles == ()


@pytest.mark.parametrize("code", [30046, 50083, 10008], ids=["edit cap", "archived", "unknown"])
async def test_a_table_that_cannot_be_edited_is_reposted(club, code):
    await club.start(cubirds())
    first = club.board()
    for path in ("/webhooks/*/@original", f"/channels/{club.channel.id}/messages/*"):
        club.env.inject_error("PATCH", path, status=400, code=code)
    await club.play(1)
    (board,) = club.messages()
    assert (board.id != first.id, "turn 2" in text(board)) == (True, True)


@pytest.mark.parametrize(("code", "times"), [(30046, 2), (600001, 4)])
async def test_a_waiting_hand_is_edited_once_a_refusal_has_passed(club, code, times):
    await club.start(cubirds())
    club.env.inject_error(
        "PATCH", f"/channels/{club.ann.dm.id}/*", status=400, code=code, times=times
    )
    await club.wait(220)
    assert "Waiting for your turn" in club.ann.hand.content


async def test_a_locked_thread_is_explained_and_stops_no_clock(club):
    await club.ann.slash("play", game="cubirds", thread=True)
    (thread,) = club.channel.threads
    await club.bob.tap(club.board(thread), "Join")
    await club.ann.tap(club.board(thread), "Start")
    for locked in (True, False):
        club.env.backend.faults.clear()
        if locked:
            club.env.inject_error("*", f"/channels/{thread.id}/*", status=403, code=160005, times=9)
        metadata = {"locked": locked, "archived": locked}
        club.env.backend.edit_channel(thread.id, {}, thread_metadata=metadata)
        await club.env.settle()
        assert ("thread is locked" in club.ann.hand.content) == locked
        assert (await club.table(thread)).clock.deadline


async def test_a_token_that_discord_no_longer_honours(club):
    await club.start("cubirds")
    await club.play(2)
    club.env.inject_error("*", "/webhooks/*", status=401, code=50027, times=None)
    table = await club.play(2)
    assert "turn 5" in text(club.board())
    assert "Your turn" in club.at(table, table.to_act).dms[-1].content


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_passing_faults_are_retried_with_backoff(club, status):
    await club.start(cubirds(), pace="slow")
    for path in ("/channels/*", "/webhooks/*"):
        club.env.inject_error("*", path, status=status, times=None)
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    sent = len(club.env.http_requests)
    await club.wait(600)
    assert 6 <= len(club.env.http_requests) - sent <= 60, "three messages, once a minute"
    club.env.backend.faults.clear()
    await club.wait(600)
    assert "turn 2" in text(club.board())
    assert "Your turn" in club.bob.hand.content
    assert not club.pings()


async def test_a_lost_connection_is_retried(club):
    await club.start(cubirds())
    with patch.object(club.env.bot.http, "send_message", side_effect=ConnectionResetError):
        await club.play(1)
    assert not labels(club.bob.hand)
    await club.wait(6)
    assert labels(club.bob.hand)


async def test_a_move_whose_answer_is_lost_is_still_shown(club):
    await club.start(cubirds())
    hand = await club.ann.tap(club.ann.hand, "2 robins")
    club.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=None)
    with pytest.raises(AssertionError):
        await club.ann.tap(hand, "Row 1 left")
    club.env.backend.interactions.popitem()
    assert (labels(hand), (await club.table()).turns) == ([], 1)


async def test_a_buried_table_returns_at_a_change_of_turn_at_most_once_a_minute(club):
    async def chat(messages):
        for _ in range(messages):
            await club.cat.member.send(club.channel, "chatter")

    await club.start("cubirds")
    await club.wait(60)
    await chat(9)
    await club.play(1)
    assert not club.messages()[-1].embeds
    await chat(1)
    assert not club.messages()[-1].embeds
    await club.play(1)
    assert [m for m in club.messages() if m.embeds] == [club.messages()[-1]]
    await chat(10)
    await club.play(1)
    assert not club.messages()[-1].embeds
    await club.wait(60)
    await club.play(1)
    assert club.messages()[-1].embeds


async def test_my_hand_renews_the_tables_token(club):
    await club.start(cubirds(), pace="slow")
    await club.wait(20 * 60)
    await club.bob.tap(club.board(), "My hand")
    sent = len(club.env.http_requests)
    await club.play(1)
    assert "turn 2" in text(club.board())
    assert not [r for r in calls_since(club, sent) if str(club.channel.id) in r.path]


async def test_nobody_times_out_on_a_turn_that_discord_never_told_them_of(club):
    await club.start(cubirds())
    for path in ("/channels/*", "/webhooks/*"):
        club.env.inject_error("*", path, status=503, times=None)
    await club.play(1)
    await club.wait(600)
    club.env.backend.faults.clear()
    await club.wait(60)
    table = await club.table()
    assert (table.turns, "Your turn" in club.bob.hand.content) == (1, True)
    assert table.clock.deadline - club.services.now() >= 60
    await club.wait(400)
    assert (await club.table()).seats[1].misses == 1


async def test_a_game_that_ends_while_its_channel_is_shut_is_shown_later(club):
    await club.start(about_to_win())
    deny(club, "send_messages")
    await club.env.settle()
    await club.win_at_once(club.ann)
    deny(club, None)
    await club.wait(2 * HOUR)
    assert "🏆" in text(club.board())


async def test_acting_again_after_a_reminder_brings_no_further_ping(club):
    await club.ann.slash("preferences", hands="channel")
    await club.start(astrobirdz())
    await club.wait(130)
    pings = club.pings()
    await club.ann.slash("astrobirdz first")
    assert club.pings() == pings
