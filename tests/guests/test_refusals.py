"""Guests are told by true replies, and get their hands whatever happens to the table."""

import asyncio
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

import discord
import pytest

from bot.times import MINUTE
from cogs.delivery.renderer import Renderer
from cogs.delivery.transport import EPHEMERAL, REPLY, Transport
from tests.harness import daily, simulator
from tests.harness.club import control, labels, text
from tests.harness.guests import guest_chat, panel
from tests.harness.positions import astrobirdz
from tests.harness.refusing import NAME, kinds_of_call, refusing

SLOWMODE, AUTOMOD = 4, 14


@contextmanager
def forced_private(reason, when=lambda message: True):
    usual = Transport.callback

    async def hidden(self, interaction, kind, message, flags=0):
        if kind != REPLY or flags or not when(message):
            return await usual(self, interaction, kind, message, flags)
        sent = await usual(self, interaction, kind, message, EPHEMERAL)
        return sent._replace(why_private=reason)

    with patch.object(Transport, "callback", hidden):
        yield


def private(club):
    return [m for m in club.env.backend.messages[club.channel.id].values() if m.is_ephemeral]


async def about_to_hand_over(club, **options):
    """Return Ann's panel. Her next card makes it Bob's turn."""
    await club.start(astrobirdz(), pace="live", **options)
    return await club.ann.tap(club.board(), "My hand", "Go first")


@pytest.mark.parametrize("known", [False, True], ids=["first", "lately"])
async def test_with_slow_uploads_the_mention_is_a_true_reply_and_the_picture_follows(club, known):
    with guest_chat(club):
        hand = await about_to_hand_over(club)
        if known:
            with simulator.as_bot(club.env):
                club.deps.transport.uploads.took(2.5)
        with simulator.interfering(club.env, kinds_of_call(club)["upload"], seconds=8):
            await simulator.deliver(club.env, club.ann.event(hand, control(hand, "green 5")))
            await club.wait(2)
            assert (club.board().ping_user_ids, club.board().attachments) == ([club.bob.id], [])
            await club.wait(40)
        assert club.board().attachments
        assert (await club.table()).clock.deadline


async def test_an_open_panel_starts_no_clock_until_its_player_taps_or_is_mentioned(club):
    with guest_chat(club):
        hand = await about_to_hand_over(club)
        await club.bob.tap(club.board(), "My hand")
        with forced_private(SLOWMODE):
            await club.ann.tap(hand, "green 5")
        assert "green 8" in labels(panel(club, club.bob))
        assert (await club.table()).clock.deadline is None
        await club.bob.tap(club.board(), "My hand")
        assert (await club.table()).clock.deadline


@pytest.mark.parametrize("call", ["upload", "update", "name"])
async def test_my_hand_is_answered_though_the_tables_update_is_refused(club, call):
    with guest_chat(club):
        club.env.backend.get_user(club.ann.id).global_name = NAME
        await club.start(astrobirdz())
        await club.wait(20 * MINUTE)
        with refusing(club, call, 200000, 400) as refused:
            hand = await club.ann.tap(club.board(), "My hand")
        assert refused and "Go first" in labels(hand)


async def test_where_members_may_not_attach_files_the_table_is_in_words(club):
    denied = discord.Permissions(attach_files=True).value
    with guest_chat(club, "server", denied), forced_private(11, lambda message: message.uploads):
        hand = await about_to_hand_over(club)
        await club.ann.tap(hand, "green 5")
        board = club.board()
        assert (board.attachments, board.ping_user_ids) == ([], [club.bob.id])
        assert "green" in board.content and panel(club, club.ann).attachments


@pytest.mark.parametrize(
    ("reason", "words"), [(SLOWMODE, "slowmode"), (AUTOMOD, "AutoMod"), (None, "did not say")]
)
async def test_a_hidden_lobby_gives_the_true_reason_and_can_be_shown_again(club, reason, words):
    with guest_chat(club, "server"):
        with forced_private(reason):
            reply = await club.ann.slash("play", game="cubirds")
        assert words in text(reply) and "External Apps" not in text(reply)
        await club.ann.tap(reply, "Show the table")
        await club.bob.tap(club.board(), "Join")
        assert len((await club.table()).seats) == 2


@pytest.mark.parametrize(
    ("reason", "words"), [(SLOWMODE, "slowmode"), (AUTOMOD, "AutoMod"), (None, "did not say")]
)
async def test_a_hidden_share_gives_the_true_reason_and_can_be_tried_again(club, reason, words):
    await daily.morning(club)
    with guest_chat(club, "server"):
        _, attempt = await daily.finish(club, club.ann)
        with forced_private(reason):
            reply = await club.ann.tap(attempt, "Share")
        assert words in text(reply) and "External Apps" not in text(reply)
        await club.ann.tap(attempt, "Share")
        assert "Ann" in text(club.messages()[-1])


@pytest.mark.parametrize("also", ["look-up", "edit by token", "deferral"])
async def test_a_table_whose_reply_is_refused_fills_a_placeholder_and_no_hand_does(club, also):
    with guest_chat(club), refusing(club, "public reply", status=400):
        with refusing(club, also, 600002, 400):
            await club.ann.slash("play", game="cubirds", computers=1)
        assert "Your hand" in text(panel(club, club.ann))
        public = "".join(map(text, club.messages()))
        assert "Your hand" not in public and ("Ann" in public) == (also == "look-up")
        told = "".join(map(text, (*club.messages(), *private(club))))
        assert ("error 600001" in told) == (also != "look-up")


async def test_show_the_table_works_on_a_public_placeholder(club):
    with guest_chat(club):
        with (
            refusing(club, "public reply", status=400),
            refusing(club, "edit by token", status=400),
        ):
            await club.ann.slash("play", game="cubirds")
        await club.wait(3 * MINUTE)
        assert "Join" in labels(await club.ann.tap(club.messages()[-1], "Show the table"))


@pytest.mark.parametrize("guest", [False, True])
@pytest.mark.parametrize("seconds", [0.4, 0.6, 0.8, 0.95, 1.1])
async def test_a_slowly_refused_reply_is_answered_in_time_and_the_lobby_follows(
    club, seconds, guest
):
    with (
        guest_chat(club) if guest else nullcontext(),
        refusing(club, "public reply", seconds=seconds, status=400),
    ):
        for name, options in [("play", {"game": "cubirds"}), *[("table", {})] * 3]:
            event = simulator.command_event(club.env, club.ann.id, club.channel.id, name, **options)
            (result,) = await simulator.deliver(club.env, event)
            for _ in range(20):
                await club.wait(0.25)
            assert result.acknowledged
        assert any("Join" in labels(message) for message in club.messages())


@pytest.mark.parametrize("guest", [False, True])
async def test_a_refused_share_goes_by_another_way(club, guest):
    await daily.morning(club)
    with guest_chat(club) if guest else nullcontext():
        _, attempt = await daily.finish(club, club.ann)
        with refusing(club, "public reply", status=400):
            await club.ann.tap(attempt, "Share")
        assert "Ann" in text(club.messages()[-1])


@pytest.mark.parametrize("guest", [False, True])
async def test_a_share_that_gets_through_in_no_way_posts_once_at_most(club, guest):
    await daily.morning(club)
    with guest_chat(club) if guest else nullcontext():
        _, attempt = await daily.finish(club, club.ann)
        with (
            refusing(club, "public reply", status=400),
            refusing(club, "edit by token" if guest else "post", status=400),
        ):
            said = [text(await club.ann.tap(attempt, "Share")) for _ in range(3)]
    assert "error 600001" in said[0]
    assert len(club.messages()) == guest


async def test_a_slow_drawing_and_a_slow_upload_together_cost_no_mention(club):
    usual = Renderer.render

    async def slowly(self, draft):
        await asyncio.sleep(0.6 * any(embed.picture for embed in draft.embeds))
        return await usual(self, draft)

    with guest_chat(club):
        hand = await about_to_hand_over(club)
        uploads = simulator.interfering(club.env, kinds_of_call(club)["upload"], seconds=8)
        with uploads, patch.object(Renderer, "render", slowly):
            await simulator.deliver(club.env, club.ann.event(hand, control(hand, "green 5")))
            await club.wait(40)
        assert club.board().ping_user_ids == [club.bob.id]


async def test_one_persons_hidden_shares_cost_others_no_name_or_picture(club):
    await daily.morning(club)
    with guest_chat(club, "server"):
        _, attempt = await daily.finish(club, club.ann)
        with forced_private(AUTOMOD):
            said = [text(await club.ann.tap(attempt, "Share")) for _ in range(3)]
        assert ["plainer" in each for each in said] == [True, True, False]
        _, attempt = await daily.finish(club, club.bob)
        assert "Bob" in text(await club.bob.tap(attempt, "Share"))
        await club.ann.slash("play", game="cubirds")
        assert club.board().attachments


async def test_a_hidden_mention_is_explained_once_and_goes_with_a_later_tap(club):
    with guest_chat(club, "server"):
        hand = await about_to_hand_over(club)
        with forced_private(SLOWMODE):
            await club.ann.tap(hand, "green 5")
            for _ in range(3):
                await club.ann.tap(club.board(), "My hand")
                await club.wait(MINUTE)
        assert sum("slowmode" in text(each) for each in private(club)) == 1
        assert not any("it's your turn" in text(each) for each in private(club))
        await club.ann.tap(club.board(), "My hand")
        assert club.board().ping_user_ids == [club.bob.id]


async def test_with_no_context_a_chat_is_the_bots_own_only_on_proof(club):
    await club.start(astrobirdz())
    with simulator.payloads_changed(lambda payload: payload.pop("context")):
        await club.cat.dm_slash("play", game="astrobirdz", computers=1)
        assert club.cat.dms and not any("Your hand" in text(each) for each in club.cat.dms)
        assert "green 5" in labels(await club.ann.tap(club.ann.hand, "Go first"))


@contextmanager
def reply_lands_and(mishap):
    """The first public reply is posted, but Discord's answer is slow or never comes."""
    usual, hit = Transport.callback, []

    async def unheard(self, interaction, kind, message, flags=0):
        sent = await usual(self, interaction, kind, message, flags)
        if kind == REPLY and not flags and not hit:
            hit.append(kind)
            if mishap == "lost":
                raise ConnectionResetError
            await asyncio.sleep(2)
        return sent

    with patch.object(Transport, "callback", unheard):
        yield


@pytest.mark.parametrize("mishap", ["lost", "slow"])
async def test_no_hand_is_edited_into_a_reply_that_may_have_been_posted(club, mishap):
    with guest_chat(club), simulator.publisher_may_wait(club.env):
        hand = await about_to_hand_over(club)
        club.env.inject_error("PATCH", "/webhooks/*", status=503, times=2)
        with reply_lands_and(mishap):
            await simulator.deliver(club.env, club.ann.event(hand, control(hand, "green 5")))
            await club.wait(3)
        assert not any("Your hand" in text(each) for each in club.messages())
        assert panel(club, club.ann).id != hand.id


async def test_a_hidden_reply_tells_nobody_though_its_answer_is_slow(club):
    with guest_chat(club, "server"), simulator.publisher_may_wait(club.env):
        hand, board = await about_to_hand_over(club), club.board()
        with forced_private(SLOWMODE), reply_lands_and("slow"):
            await simulator.deliver(club.env, club.ann.event(hand, control(hand, "green 5")))
            await club.wait(3)
        assert (club.board().id, (await club.table()).clock.deadline) == (board.id, None)


async def test_slow_refusals_leave_time_for_an_answer(club):
    with guest_chat(club):
        await club.start(astrobirdz())
        await club.wait(20 * MINUTE)
        with refusing(club, "update", 200000, 400, seconds=1.1):
            await simulator.deliver(
                club.env, club.ann.event(club.board(), control(club.board(), "My hand"))
            )
            await club.wait(10)
        assert "Go first" in labels(panel(club, club.ann))


async def test_after_automod_the_next_reply_is_plainer_however_late(club):
    with guest_chat(club, "server"):
        hand = await about_to_hand_over(club)
        with forced_private(AUTOMOD, lambda message: message.uploads):
            await club.ann.tap(hand, "green 5")
            await club.wait(600 * MINUTE)
            await club.ann.tap(club.board(), "My hand")
        assert club.board().ping_user_ids == [club.bob.id]
