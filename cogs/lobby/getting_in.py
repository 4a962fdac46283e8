"""Starting or finding a game by taps. Anyone may press these, on any message, and it stays."""

from dataclasses import dataclass
from typing import Any

import discord

from bot.tables.model import Table
from bot.tables.store import TableStore
from cogs.core.answer import Answer
from cogs.core.cog import Cog, pressed
from cogs.delivery.venues import lacking, venue_for_table
from cogs.game_ui.ui import GameUIs
from cogs.lobby.messages import open_tables_draft, opponents_draft
from cogs.lobby.opening import Openings
from cogs.messages.address import numbered
from cogs.tables.status import hand_button
from games.computers import LEVELS
from games.words import tr


@dataclass(eq=False)
class GettingIn(Cog):
    store: TableStore
    uis: GameUIs
    openings: Openings

    @pressed("play")
    async def choose_opponents(self, answer: Answer, game: int) -> None:
        await answer.private(opponents_draft(self.uis.numbered(game), answer.venue.is_shared))

    @pressed("play-friends")
    async def play_friends(self, answer: Answer, game: int) -> None:
        await self._open(answer, game)

    @pressed("play-computer")
    async def play_computer(self, answer: Answer, game: int, level: int) -> None:
        await self._open(answer, game, computers=1, level=numbered(LEVELS, level))

    async def _open(self, answer: Answer, game: int, **options: Any) -> None:
        """A button has no `thread` option, so in a channel that is taken it opens one if it can."""
        rules, venue = self.uis.numbered(game).rules, answer.venue
        taken = await self.store.open_in(venue.channel_id) if venue.is_shared else None
        if taken is None:
            await self.openings.play(answer, rules.id, **options)
        elif taken.seat_of(answer.user_id) is not None:
            await answer.say(
                tr("You already have a seat in this channel. Play on, or `/leave` that table."),
                hand_button(taken.id) if taken.match else None,
            )
        elif _may_open_thread(answer.interaction):
            await self.openings.play(answer, rules.id, thread=True, **options)
        else:
            await answer.say(
                tr("This channel already has a table, which `/table` shows. Join it, or wait.")
                if taken.match is None
                else tr("A game is going on in this channel. Play in another, or once it ends.")
            )

    @pressed("open-tables")
    async def open_tables(self, answer: Answer) -> None:
        user_id, guild_id = answer.user_id, answer.venue.guild_id
        here = await self.store.readable_in(answer.venue.channel_id)
        near = await self.store.open_in_guild(guild_id) if guild_id else filter(None, [here])
        others = [
            table
            for table in near
            if table.seat_of(user_id) is None and _may_see(answer.interaction, table)
        ]
        own = await self.store.seated(user_id)
        await answer.private(open_tables_draft(own, others, user_id, self.uis))


def _may_open_thread(interaction: discord.Interaction) -> bool:
    missing = lacking(interaction.app_permissions, True, "create_public_threads")
    can_post = venue_for_table(interaction).bot_can_post
    return isinstance(interaction.channel, discord.TextChannel) and can_post and not missing


def _may_see(interaction: discord.Interaction, table: Table) -> bool:
    if table.channel_id == interaction.channel_id:
        return True
    guild, member = interaction.guild, interaction.user
    channel = guild.get_channel_or_thread(table.channel_id) if guild else None
    if isinstance(channel, discord.Thread):  # who is in a private one is not known
        channel = None if channel.is_private() else channel.parent
    if channel is None or not isinstance(member, discord.Member):
        return False
    return channel.permissions_for(member).view_channel
