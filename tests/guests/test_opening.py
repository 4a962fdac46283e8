"""Where `/play` opens a guest table, and where it still refuses."""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

import discord
import pytest

from bot.tables.service import TableService
from cogs.delivery.renderer import Renderer
from cogs.delivery.transport import EPHEMERAL, REPLY, Transport
from tests.harness import simulator
from tests.harness.club import labels, text
from tests.harness.guests import guest_chat, play_as_guests


@contextmanager
def in_a(club, place, **denied):
    """The channel is a private thread that the bot has not joined, or a voice channel's chat."""

    def disguise(payload):
        permissions = discord.Permissions(int(payload["app_permissions"]))
        permissions.update(manage_threads=False, connect=False, **denied)
        payload["app_permissions"] = str(permissions.value)
        payload["channel"] |= {"type": 2, "bitrate": 64000, "user_limit": 0}
        if place == "private thread":
            metadata = {
                "archived": False,
                "auto_archive_duration": 60,
                "archive_timestamp": "2026-01-01T00:00:00+00:00",
            }
            payload["channel"] |= {"type": 12, "parent_id": "1", "owner_id": "1"}
            payload["channel"] |= {"message_count": 0, "member_count": 2}
            payload["channel"]["thread_metadata"] = metadata

    start = len(club.env.http_requests)
    with (
        simulator.payloads_changed(disguise),
        patch.object(discord.Guild, "_resolve_channel", return_value=None),
    ):
        yield
    paths = [request.path for request in club.env.http_requests[start:]]
    assert not any(path.startswith(f"/channels/{club.channel.id}") for path in paths)


@pytest.mark.parametrize(
    ("place", "remedy"), [("private thread", "mention me"), ("voice", "give me Connect")]
)
async def test_where_a_member_bot_cannot_post_it_plays_as_a_guest(club, place, remedy):
    with in_a(club, place):
        note = await club.ann.slash("play", game="astrobirdz")
        assert note.is_ephemeral
        assert remedy in text(note)
        await club.bob.tap(club.board(), "Join")
        await club.ann.tap(club.board(), "Start")
        await club.restart(outage=20 * 60)
        table = await play_as_guests(club, 3)
        assert (table.status, table.obstacles) == ("playing", ())
    everything = club.env.backend.messages[club.channel.id].values()
    assert [message for message in everything if remedy in text(message)] == [note]


async def test_a_commands_only_install_is_given_the_invite_and_outlives_a_restart(club):
    with guest_chat(club, "commands only"):
        assert "scope=bot" in text(await club.ann.slash("play", game="cubirds"))
        await club.restart()
        assert (await club.table()).is_open


async def test_it_is_no_way_round_moderators(club):
    with in_a(club, "voice", send_messages=False):
        assert "Send Messages" in await club.ann.refused("play", game="cubirds")
    with in_a(club, "private thread", send_messages_in_threads=False):
        assert "Send Messages in Threads" in await club.ann.refused("play", game="cubirds")
    await club.services.guilds.enrol(club.guild.id)
    await club.services.members.set_barred(club.guild.id, club.bob.id, True)
    with in_a(club, "voice"):
        assert "barred" in await club.bob.refused("play", game="cubirds")
    only = {"channels": (club.guild.create_text_channel("cards").id,)}
    await club.services.guilds.change(club.guild.id, **only)
    with in_a(club, "voice"):
        assert "certain channels" in await club.ann.refused("play", game="cubirds")


@pytest.mark.parametrize("where", ["group DM", "server"])
async def test_what_needs_a_server_explains_itself(club, where):
    with guest_chat(club, where):
        assert "no ratings" in await club.ann.refused("play", game="cubirds", rated=True)
        assert "thread" in await club.ann.refused("play", game="cubirds", thread=True)
        assert "server" in await club.ann.refused("leaderboard", game="cubirds")


async def test_the_limits_on_open_tables_hold(club):
    await club.restart(tables_per_person=1)
    await club.bob.dm_slash("play", game="cubirds")
    with guest_chat(club):
        await club.ann.slash("play", game="cubirds")
        assert "at most" in text(await club.bob.tap(club.board(), "Join"))
        assert "already has an open table" in await club.cat.refused("play", game="cubirds")


async def test_a_challenge_mentions_the_friend(club):
    with guest_chat(club):
        await club.ann.slash("challenge", member=club.bob.user, game="astrobirdz")
        assert club.board().ping_user_ids == [club.bob.id]
        assert (await club.bob.tap(club.board(), "Accept")).is_ephemeral
        assert (await club.table()).status == "playing"


async def test_a_lobby_that_discord_hides_is_closed_and_a_computer_is_offered(club):
    usual = Transport.callback

    def hidden(self, interaction, kind, message, flags=0):
        return usual(self, interaction, kind, message, EPHEMERAL if kind == REPLY else flags)

    denied = discord.Permissions(use_external_apps=True).value
    with guest_chat(club, "server", denied), patch.object(Transport, "callback", hidden):
        offer = await club.ann.slash("play", game="astrobirdz")
        assert "Use External Apps" in text(offer)
        assert not (await club.table()).is_open
        hand = await club.ann.tap(offer, labels(offer)[0])
        table = await club.table()
        while table.is_open:
            hand = await club.move_by_taps(table, club.good_move(table), hand)
            table = await club.table()
        assert table.result.ending == "played"
        assert club.messages() == []
        assert len(club.env.backend.messages[club.channel.id]) == 4, "no copy at each tap"


@pytest.mark.parametrize("slow", [Renderer.render, TableService.open], ids=["drawing", "storing"])
async def test_a_slow_start_still_ends_in_a_public_lobby(club, slow):
    async def slowly(*args):
        await asyncio.sleep(0 if getattr(args[1], "plain", False) else 2)  # Words need no drawing.
        return await slow(*args)

    with guest_chat(club), simulator.publisher_may_wait(club.env):
        with patch(f"{slow.__module__}.{slow.__qualname__}", slowly):
            play = simulator.command_event(
                club.env, club.ann.id, club.channel.id, "play", game="cubirds"
            )
            await simulator.deliver(club.env, play)
            await club.wait(5)
        (first,) = club.env.backend.messages[club.channel.id].values()
        assert first.is_ephemeral == (slow is TableService.open)
        if first.is_ephemeral:
            await club.ann.tap(first, "Show the table")
        assert "Join" in labels(club.board())
