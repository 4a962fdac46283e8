"""A channel that is taken: a lone player makes way, and anyone else is offered a thread."""

import asyncio
from unittest.mock import patch

import pytest

from cogs.lobby.threads import TableThreads
from tests.harness.club import labels, text
from tests.harness.faults import deny
from tests.harness.guests import guest_chat
from tests.harness.ladder import resign
from tests.harness.positions import about_to_win, cubirds


@pytest.mark.parametrize("hands", ["dm", "channel"])
async def test_a_lone_players_game_goes_on_privately_when_others_want_the_channel(club, hands):
    await club.ann.slash("preferences", hands=hands)
    with club.dealing(about_to_win()):
        await club.ann.slash("play", game="cubirds", computers=1)
    lone = await club.table()
    await club.ann.slash("pause")
    await club.start(cubirds(), [club.bob, club.cat])
    assert "made way for another table" in text(club.messages()[0])
    hand = await club.ann.slash("hand")
    assert "Another table needed the channel" in text(hand)
    await club.ann.tap(hand, "Resume", "2 robins", "Row 1 left", "Flock 3 owls")
    assert (await club.services.store.load(lone.id)).result.winners == (0,)
    assert (await club.table()).is_open


async def test_stop_frees_the_channel_and_leaves_a_lone_player_their_game(club):
    await club.ann.slash("play", game="cubirds", computers=1)
    assert "already has" in await club.ann.refused("play", game="cubirds", computers=1)
    assert "The channel is free" in text(await club.bob.slash("stop"))
    assert (await club.play(2)).is_open
    assert "You stopped" in text(await club.ann.slash("stop"))


async def test_a_tap_that_a_restart_cut_short_can_soon_be_made_again(club):
    await club.start(cubirds())
    offer = await club.cat.slash("play", game="astrobirdz")

    async def cut_short(threads, answer, *_):
        await answer.say("One moment.")
        raise asyncio.CancelledError

    with patch.object(TableThreads, "open", cut_short):
        await club.cat.tap(offer, "Open in a thread")
    await club.restart(10)
    await club.cat.tap(offer, "Open in a thread")
    assert len(club.channel.threads) == 1


async def test_play_offers_a_thread_with_the_same_options_and_opens_only_one(club):
    await club.start(cubirds())
    options = {"computers": 2, "level": "easy", "pace": "slow", "hints": False, "hands": 3}
    offer = await club.cat.slash("play", game="astrobirdz", **options)
    await club.restart()
    await club.cat.tap(offer, "Open in a thread")
    assert "That table is open" in text(await club.cat.tap(offer, "Open in a thread"))
    (thread,) = club.channel.threads
    table = await club.table(thread)
    assert [seat.level for seat in table.seats] == [None, "easy", "easy"]
    assert (table.pace, table.has_hints, table.options.game) == ("slow", False, {"hands": 3})


async def test_a_challenge_goes_to_a_thread_even_from_another_thread(club):
    await club.ann.slash("play", game="cubirds", thread=True)
    (first,) = club.channel.threads
    offer = await club.bob.slash("challenge", first, member=club.cat.member, game="cubirds")
    await club.bob.tap(offer, "Open in a thread")
    _, second = club.channel.threads
    await club.cat.tap(club.board(second), "Accept")
    assert (await club.table(second)).match


async def test_join_at_a_full_table_offers_one_like_it(club):
    lobby = await club.ann.slash("play", game="cubirds", pace="slow", rated=False)
    for _ in range(4):
        await club.ann.tap(lobby, "Add computer", "Easy")
    await club.bob.tap(lobby, "Join", "Open in a thread")
    table = await club.table(club.channel.threads[0])
    assert (table.user_ids, table.options) == ([club.bob.id], (await club.table()).options)


async def test_no_thread_is_offered_where_none_can_be_opened(club):
    await club.start(cubirds())
    deny(club, "create_public_threads")
    await club.env.settle()
    assert labels(await club.cat.slash("play", game="cubirds")) == []


async def left_alone_with_a_computer(club):
    """Ann resigns, which leaves Bob."""
    await club.ann.slash("play", game="cubirds")
    await club.bob.tap(club.board(), "Join")
    await club.ann.tap(club.board(), "Add computer", "Easy")
    with club.dealing(cubirds(("robin owl", "duck owl", "parrot owl"))):
        await club.ann.tap(club.board(), "Start")
    await resign(club.ann)


async def test_stop_means_the_channels_table_and_not_ones_own_that_made_way(club):
    await club.ann.slash("play", game="cubirds", computers=1)
    own = await club.table()
    await club.bob.slash("play", game="cubirds", computers=1)
    assert "The channel is free" in text(await club.ann.slash("stop"))
    assert (await club.services.store.load(own.id)).is_open


async def test_a_lone_player_makes_way_for_someone_who_left_their_game(club):
    await left_alone_with_a_computer(club)
    await club.ann.slash("play", game="cubirds", computers=1)
    assert (await club.table()).user_ids == [club.ann.id]
    assert "Your game goes on" in text(club.bob.hand)
    assert not any("Your game goes on" in text(each) for each in club.ann.dms)


async def test_a_guest_whose_game_makes_way_keeps_the_buttons_for_commands(club):
    with guest_chat(club):
        await left_alone_with_a_computer(club)
        await club.ann.slash("play", game="astrobirdz")
        hand = await club.bob.tap(club.messages()[0], "My hand")
        assert ("More" in labels(hand), "`/hand`" in text(hand)) == (True, False)
        assert not any("You left" in text(each) for each in club.ann.dms)


async def test_a_second_tap_of_start_offers_no_thread_to_a_player(club):
    table = await club.start(cubirds())
    assert labels(await club.ann.press(club.board(), f"bt:start:{table.id}")) == []
