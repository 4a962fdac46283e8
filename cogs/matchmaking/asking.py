"""Leaving a request: whether this person may, what they are offered first, and storing it."""

from collections.abc import Callable
from dataclasses import dataclass

import discord

from bot.errors import RefusalError
from bot.matchmaking.blocks import Blocks
from bot.matchmaking.incidents import Incidents
from bot.matchmaking.model import Request, Wanted, renew
from bot.matchmaking.seats import require_anywhere
from bot.matchmaking.store import RequestStore, already_asked
from bot.ratings.standings import Standings
from bot.servers.store import GuildStore
from bot.tables import lobby
from bot.tables.model import Seat, Table
from bot.tables.parts import TIMINGS, Venue
from bot.tables.service import TableService
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.roster import Roster
from cogs.core.server_rules import require_capacity, require_games_allowed, require_permissions
from cogs.delivery.refusals import is_lasting
from cogs.delivery.sender import Sender
from cogs.delivery.venues import caller_may_send, can_be_dmed, venue_for_table
from cogs.matchmaking.messages import strangers_text
from cogs.messages.draft import Draft
from cogs.messages.text import countdown
from games.registry import GAMES
from games.words import tr


def server_venue(answer: Answer) -> Venue | None:
    """Return the caller's channel, if it is a server's in which they and the bot can post."""
    venue = venue_for_table(answer.interaction)
    return venue if venue.ladder and caller_may_send(answer.interaction) else None


@dataclass(frozen=True)
class Asking:
    requests: RequestStore
    blocks: Blocks
    incidents: Incidents
    tables: TableService
    guilds: GuildStore
    standings: Standings
    roster: Roster
    access: Access
    sender: Sender

    async def require_may_ask(self, answer: Answer, wanted: Wanted, anywhere: bool) -> None:
        venue = server_venue(answer)
        self._require_possible(wanted, venue is not None, anywhere)
        await self.require_may_play(answer, wanted)
        if venue:
            channel = answer.interaction.channel
            server = await self.guilds.settings(venue.guild_id)
            await require_games_allowed(self.access.servers, server, venue, channel)
            require_permissions(answer, isinstance(channel, discord.Thread))

    async def require_may_play(self, answer: Answer, wanted: Wanted) -> None:
        require_capacity(self.sender.overload)
        await self.tables.require_room(answer.venue, [Seat(user_id=answer.user_id)])
        if waiting := await self.incidents.must_wait(answer.user_id, wanted.is_live):
            kind, when = waiting[0], countdown(waiting[1])
            raise RefusalError(
                tr(
                    "You have abandoned several matched games. You can look again {when}.",
                    when=when,
                )
                if kind == "abandoned"
                else tr("You have let several matches down. You can look again {when}.", when=when)
            )

    def _require_possible(self, wanted: Wanted, in_server: bool, anywhere: bool) -> None:
        rules = GAMES[wanted.game]
        if not rules.min_players <= wanted.players <= rules.max_players:
            sizes = {"fewest": rules.min_players, "most": rules.max_players}
            raise RefusalError(
                tr("{game} is for {fewest} to {most} players.", game=rules.name, **sizes)
            )
        if anywhere or not in_server:
            require_anywhere(self.tables.settings.find_anywhere)
        if not (anywhere or in_server):
            raise RefusalError(
                tr(
                    "From here I can only look anywhere, for a game by DM. "
                    "Use `anywhere:True`, or ask in a server's channel where we can both write."
                )
            )
        if anywhere and wanted.pace not in TIMINGS:
            raise RefusalError(tr("A game with strangers always has a clock. Choose another pace."))

    async def fitting_lobby(self, answer: Answer, fits: Callable[[Table], bool]) -> Table | None:
        """Return the fullest lobby in this server that fits, and that the caller could join."""
        guild_id, user_id = answer.venue.ladder, answer.user_id
        tables = await self.tables.store.open_in_guild(guild_id) if guild_id else []
        for table in sorted(filter(fits, tables), key=lambda each: -len(each.seats)):
            blocked = await self.blocks.among([user_id, *table.user_ids])
            shunned = any(user_id in pair for pair in blocked)
            if not shunned and await self.may_join(answer, table):
                return table
        return None

    async def may_join(self, answer: Answer, table: Table) -> bool:
        try:
            lobby.join(table, Seat(user_id=answer.user_id), 0.0)
        except RefusalError:
            return False
        here = table.venue.ladder is not None and table.venue.ladder == answer.venue.ladder
        return here and await self.access.can_view(answer.interaction, table.venue.audience_id)

    async def leave_request(
        self, answer: Answer, wanted: Wanted, anywhere: bool, joins: Request | None = None
    ) -> Request:
        """Return the new request, or renew the one that the caller has for the same thing."""
        # Open tables can be read in a channel where nobody may play.
        user_id, venue = answer.user_id, joins.venue if joins else server_venue(answer)
        guild_id = venue.guild_id if venue else None
        server = await self.guilds.settings(guild_id)
        rating = await self.standings.rating(user_id, wanted.game, guild_id, server.season)
        seat = await self.roster.sign_up(answer)
        new_id, now = await self.tables.store.new_id(), self.tables.now()
        more = server.call_role is not None, joins.id if joins else None
        request = Request(new_id, seat, wanted, venue, anywhere, rating.shown, now, *more)
        if same := already_asked(request, await self.requests.open_where(user_id=user_id)):
            await self.requests.change(same.id, lambda latest: renew(latest, request))
            return same
        if anywhere:
            await self._require_dms(answer)
        if guild_id:
            await self.guilds.enrol(guild_id)
        return await self.requests.insert(request)

    async def _require_dms(self, answer: Answer) -> None:
        """Only a message shows whether DMs get through, so this one explains the game."""
        closed = RefusalError(
            tr(
                "I can't DM you, and a game from anywhere is played by DM, so I am not looking. "
                "Allow DMs from a server that we share, and try again."
            )
        )
        if not can_be_dmed(answer.interaction):
            raise closed
        if answer.venue.is_personal:
            await self.roster.people.set_dm_channel(answer.user_id, answer.venue.channel_id)
        try:
            channel_id = await self.roster.dms.channel_of(answer.user_id)
            await self.sender.post(channel_id, Draft(strangers_text()), answer.interaction.id)
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
            raise closed from None
