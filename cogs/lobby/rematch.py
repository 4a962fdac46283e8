"""Offering, withdrawing and starting a rematch."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from bot.errors import RefusalError
from bot.servers.store import GuildStore, ServerSettings
from bot.tables import rematch
from bot.tables.model import Seat, Table
from bot.tables.service import ChannelTakenError, Opening
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.core.roster import Names, Roster
from cogs.core.server_rules import require_games_allowed
from cogs.delivery.transport import FAILURES, Transport
from cogs.delivery.venues import lacking
from cogs.lobby.opening import NoThreadError, open_in_thread
from games.words import tr


@dataclass(eq=False)
class Rematches(TableCog):
    client: discord.Client
    transport: Transport
    guilds: GuildStore
    roster: Roster

    @pressed("rematch")
    async def accept(self, answer: Answer, table_id: int) -> None:
        finished = await self.finder.pressed(answer, table_id)
        rematch.require_on_offer(finished, answer.user_id)
        server = await self.guilds.settings(finished.venue.ruled_by)
        channel = await self._channel_of(finished, answer)
        require_games_allowed(self.client, server, finished.venue, channel)
        await self._require_unbarred(finished)
        # A press in the server proves that they are a member.
        proven = [answer.user_id] if answer.venue.guild_id else []
        await self._members(finished, [] if proven else [answer.user_id])
        opened: list[Table] = []

        async def accept() -> Table:
            table = await self.tables.change(table_id, answer.does(rematch.accept))
            if len(table.rematch.votes) < len(table.people):
                return table
            if game := await self._open(await self._opening(table, server), channel):
                opened.append(game)
                return await self.tables.get(table_id)
            return await self.tables.change(table_id, lambda t, _: rematch.without_room(t))

        await self.presenter.respond(answer, finished, accept)
        for game in opened:
            if game.channel_id == answer.venue.channel_id:
                await self.presenter.offer_hand(answer, game)

    @pressed("no-rematch")
    async def withdraw(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        if table.require_seat(answer.user_id) not in table.rematch.votes:
            raise RefusalError(tr("You have made no offer. One that you ignore lapses by itself."))
        await self.presenter.change(answer, table, lambda t, _: rematch.withdraw(t, answer.user_id))

    async def _channel_of(self, table: Table, answer: Answer) -> object:
        """An archived thread is not in the cache, and nor is a channel of another process."""
        if channel := self.client.get_channel(table.channel_id):
            return channel
        if answer.venue.channel_id == table.channel_id:
            return answer.interaction.channel
        with suppress(*FAILURES):
            async with self.transport.counted():
                return await self.client.fetch_channel(table.channel_id)
        return None

    async def _require_unbarred(self, table: Table) -> None:
        if await self.roster.members.barred_among(table.venue.ruled_by, table.user_ids):
            raise RefusalError(
                tr("One of the players is barred from this server's games, so there is no rematch.")
            )

    async def _members(self, table: Table, user_ids: Sequence[int]) -> dict[int, Names]:
        """Return their current names. Discord is asked each time, as a ban may be minutes old."""
        guild_id = table.venue.ladder
        found = await self.roster.check(guild_id, user_ids) if guild_id else {}
        if None in found.values():
            raise RefusalError(
                tr("One of the players is no longer in that server, so there is no rematch.")
            )
        return {user_id: names for user_id, names in found.items() if names}

    async def _opening(self, table: Table, server: ServerSettings) -> Opening:
        names = await self._members(table, [] if table.solo else table.user_ids)

        async def again(seat: Seat) -> Seat:
            name, handle = names.get(seat.user_id or 0, (seat.name, seat.handle))
            seat = replace(rematch.seat_again(seat), name=name, handle=handle)
            preferred = await self.roster.people.as_preferred(seat)
            reachable = table.venue.bot_can_post or seat.by_dm
            return replace(preferred, by_dm=preferred.by_dm and reachable)

        seats = tuple([await again(seat) for seat in table.seats])
        options = replace(table.options, hints=table.options.hints and server.hints)
        language = server.language or seats[table.host].language
        opening = Opening(table.rules, table.venue, seats, options, language)
        return replace(opening, deal=True, host=table.host, rematch_of=table)

    async def _open(self, opening: Opening, channel: object) -> Table | None:
        """Open the rematch in its channel, or else in a thread. Return None if both fail."""
        try:
            return await self.tables.open(opening)
        except ChannelTakenError:
            assert opening.rematch_of
            latest = await self.tables.get(opening.rematch_of.id)
            # Another tap or a withdrawal came first.
            if latest.version != opening.rematch_of.version:
                raise RefusalError(tr("That offer has just changed. Look at the table.")) from None
            if not opening.venue.is_shared:
                raise
        if not opening.venue.bot_can_post:
            return None
        parent = channel.parent if isinstance(channel, discord.Thread) else channel
        if not isinstance(parent, discord.TextChannel) or parent.guild.unavailable:
            return None  # The bot's permissions are known only in its own process's servers.
        if not lacking(parent.permissions_for(parent.guild.me), True, "create_public_threads"):
            with suppress(NoThreadError):
                return await open_in_thread(self.tables, self.transport, parent, opening)
        return None
