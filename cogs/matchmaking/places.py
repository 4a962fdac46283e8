"""Where a server's match can be played. Any process may ask, so nothing need be in the cache."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import discord

from bot.matchmaking.dealing import NoAnswerError, Place
from bot.matchmaking.model import Request
from bot.servers.store import GuildStore
from bot.tables.parts import Venue
from bot.tables.service import Opening
from cogs.core.access import Access
from cogs.core.server_rules import game_channels
from cogs.delivery.refusals import is_lasting
from cogs.delivery.threads import PATIENCE, ThreadMaker, idle_minutes_for
from cogs.delivery.transport import FAILURES, Transport
from cogs.delivery.venues import lacking


@contextmanager
def _unless_gone() -> Iterator[None]:
    """Pass over what Discord says is not there, or is closed to the bot."""
    try:
        yield
    except FAILURES as error:
        if not is_lasting(error):
            raise NoAnswerError from None


@dataclass(frozen=True)
class ServerPlaces:
    transport: Transport
    access: Access
    maker: ThreadMaker
    guilds: GuildStore

    async def survey(self, group: Sequence[Request]) -> Mapping[Place, set[int]]:
        with _unless_gone():
            return await self._survey(await self.access.servers.get(group[0].guild_id or 0), group)
        return {}

    async def _survey(
        self, guild: discord.Guild, group: Sequence[Request]
    ) -> Mapping[Place, set[int]]:
        kept = game_channels(guild, await self.guilds.settings(guild.id))
        members = []
        for request in group:
            with _unless_gone():
                members.append(await self.transport.member(guild, request.user_id))
        asked_in = [each.venue for each in group if each.venue]
        found = {}
        for venue in dict.fromkeys([*asked_in, *(Venue("server", id, guild.id) for id in kept)]):
            with _unless_gone():
                if place := await self._place(guild.me, venue, kept, venue in asked_in):
                    found[place] = await self._who_may_play(guild, members, venue)
            if any(len(able) == len(group) for able in found.values()):
                break
        return found

    async def _place(
        self, me: discord.Member, venue: Venue, kept: Sequence[int], was_asked_in: bool
    ) -> Place | None:
        """Return the place, if a game is allowed there and the bot could show it."""
        chat = await self.access.find(me.guild, venue.channel_id)
        channel, private = await self.access.channel(me.guild, venue.channel_id)
        mine, is_text = channel.permissions_for(me), isinstance(channel, discord.TextChannel)
        if (kept and channel.id not in kept) or not (was_asked_in or is_text):
            return None
        in_thread = isinstance(chat, discord.Thread)
        if lacking(mine, in_thread) or (isinstance(chat, discord.Thread) and chat.locked):
            return None
        may_thread = is_text and not private and not lacking(mine, True, "create_public_threads")
        return Place(venue, channel.id if may_thread else None)

    async def _who_may_play(
        self, guild: discord.Guild, members: Sequence[discord.Member], venue: Venue
    ) -> set[int]:
        """Nobody is put where they could only read, which also keeps to a moderator's timeout."""
        channel, private = await self.access.channel(guild, venue.channel_id)
        in_thread = channel.id != venue.channel_id
        is_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)

        def may_send(member: discord.Member) -> bool:
            held = channel.permissions_for(member)
            may_write = held.send_messages_in_threads if in_thread else held.send_messages
            return may_write and (held.connect or not is_voice)

        senders = filter(may_send, members)
        return {each.id for each in senders if await self.access.views(each, channel, private)}

    async def make_thread(self, parent_id: int, opening: Opening) -> int | None:
        idle = idle_minutes_for(opening.options.pace or "live")
        with suppress(*FAILURES):
            async with asyncio.timeout(PATIENCE):
                return await self.maker.make_for(parent_id, opening, idle)
        return None
