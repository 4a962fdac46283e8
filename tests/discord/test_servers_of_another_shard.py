"""The bot as a process that takes a server's presses, but does not have that server in its cache.

The tests that are imported here run a second time, in such a process.
"""

import asyncio
from contextlib import nullcontext
from unittest.mock import AsyncMock, Mock, patch

import discord
import pytest
from discord.state import ConnectionState

from bot.startup.client import Birdtable
from bot.times import HOUR
from cogs.delivery.servers import Servers
from cogs.delivery.venues import BOT_IN_GUILD
from cogs.servers.cog import Membership
from tests.discord.test_choosing import (  # noqa: F401
    test_a_challenge_holds_its_seat_and_dms_nobody_until_accepted,
    test_a_rematch_whose_channel_is_taken_tells_everyone_or_opens_a_thread,
)
from tests.discord.test_club import (  # noqa: F401
    test_ratings_show_on_the_table_and_follow_from_the_results,
    test_settings_shape_new_tables,
)
from tests.discord.test_kept_private import (  # noqa: F401
    test_a_lobby_deals_nobody_who_has_lost_sight_of_its_channel,
    test_a_result_is_hidden_from_a_moderator_who_cannot_view_its_channel,
)
from tests.guests.test_opening import in_a
from tests.harness.club import text
from tests.harness.faults import deny, hide
from tests.harness.positions import about_to_win, cubirds
from tests.matchmaking.test_in_a_server import (  # noqa: F401
    test_a_request_in_a_private_channel_is_hidden_and_is_played_where_all_can_view,
    test_two_requests_become_a_rated_game_once_both_are_ready,
)
from tests.tournaments.test_running import (  # noqa: F401
    test_a_tournament_runs_from_sign_up_to_title,
)


@pytest.fixture(autouse=True)
def no_server_is_cached():
    def partial_guild(state, guild_id, *, data=None):
        return discord.Guild._create_unavailable(state=state, guild_id=guild_id, data=data)

    def is_installed(interaction, stated=discord.Interaction.is_guild_integration):
        """Discord says who installed the bot, but simcord does only for a guest."""
        return stated(interaction) or not interaction.is_user_integration()

    async def leave_it_to_the_shard(cog):
        pass

    users_guild = property(lambda interaction: getattr(interaction.user, "guild", None))
    with (
        patch.object(Birdtable, "get_guild", lambda *_: None),
        patch.object(Birdtable, "get_channel", lambda *_: None),
        patch.object(Birdtable, "is_watching", lambda *_: False),
        patch.object(Membership, "on_ready", leave_it_to_the_shard),
        patch.object(ConnectionState, "_get_or_create_unavailable_guild", partial_guild),
        patch.object(discord.Interaction, "guild", users_guild),
        patch.object(discord.Interaction, "is_guild_integration", is_installed),
    ):
        yield


async def test_a_hidden_channel_counts_within_five_seconds(club):
    private = club.guild.create_text_channel("members")
    await club.start(about_to_win(3), channel=private)
    await club.win_at_once(club.ann)
    await hide(club, private, club.cat)
    await club.wait(5)
    assert "can't view" in text(await club.cat.tap(club.cat.hand, "Rematch"))


async def test_a_refused_table_names_the_missing_permission(club):
    await club.start(cubirds(), pace="slow")
    await club.wait(2 * HOUR)
    deny(club, "send_messages")
    await club.play(1)
    assert "the Send Messages permission" in club.bob.hand.content


async def test_a_table_whose_picture_is_refused_goes_on_in_words(club):
    await club.start(cubirds(), pace="slow")
    await club.wait(2 * HOUR)
    # simcord checks Attach Files only for a reply, so the refusal is made by hand.
    club.env.inject_error("*", f"/channels/{club.channel.id}/messages*", status=403, code=50013)
    await club.play(1)
    assert "turn 2" in text(club.board()) and not club.board().attachments
    assert not (await club.table()).obstacles


async def test_a_private_thread_is_never_guessed_at_and_a_mention_soon_counts(club):
    async def play(error):
        asking = patch.object(discord.Thread, "fetch_member", AsyncMock(side_effect=error))
        with in_a(club, "private thread"), asking:
            return text(await club.ann.slash("play", game="astrobirdz"))

    assert "please try again" in await play(ConnectionResetError())
    assert "mention me" in await play(discord.NotFound(Mock(status=404), {"code": 10007}))
    await club.ann.slash("stop")
    await club.wait(5)
    await play(None)
    assert (await club.table()).venue.kind == "server"


async def test_taps_that_arrive_together_share_one_lookup():
    async def slowly(*_, **__):
        await asyncio.sleep(0)

    client = Mock(get_guild=Mock(return_value=None), fetch_guild=AsyncMock(side_effect=slowly))
    servers = Servers(client, Mock(counted=nullcontext), is_watched=lambda _: False)
    taps = [Mock(guild_id=1, extras={}) for _ in range(3)]
    await asyncio.gather(*map(servers.place, taps))
    assert client.fetch_guild.await_count == 1
    assert all(tap.extras == {BOT_IN_GUILD: True} for tap in taps)
