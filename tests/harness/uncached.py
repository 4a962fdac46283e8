"""Makes the bot a process that holds no server's shard, though it still hears their events."""

from contextlib import contextmanager
from unittest.mock import patch

import discord
from discord.state import ConnectionState

from bot.startup.client import Birdtable


@contextmanager
def servers_uncached():
    def partial_guild(state, guild_id, *, data=None):
        return discord.Guild._create_unavailable(state=state, guild_id=guild_id, data=data)

    with (
        patch.object(Birdtable, "get_guild", lambda *_: None),
        patch.object(Birdtable, "get_channel", lambda *_: None),
        patch.object(Birdtable, "is_watching", lambda *_: False),
        patch.object(ConnectionState, "_get_or_create_unavailable_guild", partial_guild),
        patch.object(
            discord.Interaction, "guild", property(lambda i: getattr(i.user, "guild", None))
        ),
    ):
        yield
