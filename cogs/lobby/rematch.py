"""Offering, withdrawing and starting a rematch."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from bot.errors import RefusalError, UnknownButtonError
from bot.servers.store import GuildStore, ServerSettings
from bot.tables import rematch
from bot.tables.model import Seat, Table
from bot.tables.service import ChannelTakenError, Opening
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.core.roster import Names, Roster
from cogs.core.server_rules import require_games_allowed
from cogs.delivery.transport import FAILURES, Transport
from cogs.delivery.venues import lacking
from cogs.lobby.threads import NoThreadError, TableThreads
from games.computers import Level
from games.words import tr


class _NotAMemberError(RefusalError):
    def __init__(self) -> None:
        super().__init__(
            tr("One of the players is no longer in that server, so there is no rematch.")
        )


@dataclass(eq=False)
class Rematches(TableCog):
    transport: Transport
    guilds: GuildStore
    roster: Roster
    access: Access
    threads: TableThreads

    @pressed("rematch")
    async def accept(self, answer: Answer, table_id: int) -> None:
        await self._accept(answer, await self.finder.pressed(answer, table_id), rematch.all_ready)

    @pressed("rematch-now")
    async def start_without_the_rest(self, answer: Answer, table_id: int) -> None:
        finished = await self.finder.pressed(answer, table_id)
        rematch.require_may_start(finished, answer.user_id, self.tables.now())
        await self._accept(answer, finished, lambda _: True)

    @pressed("next-level")
    async def next_level(self, answer: Answer, table_id: int) -> None:
        finished = await self.finder.pressed(answer, table_id)
        if (level := rematch.next_level(finished)) is None:
            raise UnknownButtonError
        await self._accept(answer, finished, rematch.all_ready, level)

    async def _accept(
        self,
        answer: Answer,
        finished: Table,
        ready: Callable[[Table], bool],
        level: Level | None = None,
    ) -> None:
        """Count the caller in, and deal if the offer is then `ready` and has players enough."""
        rematch.require_on_offer(finished, answer.user_id)
        server = await self.guilds.settings(finished.venue.ruled_by)
        channel = await self._channel_of(finished, answer)
        await require_games_allowed(self.runner.servers, server, finished.venue, channel)
        without = await self._kept_out(finished, answer.user_id)
        # A press in the server proves that they are a member.
        unproven = [] if answer.venue.guild_id == finished.guild_id else [answer.user_id]
        if None in (await self._members(finished, unproven)).values():
            raise _NotAMemberError
        casual = await self.tables.why_casual(finished) is not None
        opened: list[Table] = []

        async def accept() -> Table:
            accepting = answer.does(rematch.accept, casual, without)
            table = await self.tables.change(finished.id, accepting)
            if not (ready(table) and rematch.may_start(table)):
                return table
            if game := await self._open(answer, await self._opening(table, server, level), channel):
                opened.append(game)
                return await self.tables.get(table.id)
            return await self.tables.change(table.id, lambda t, _: rematch.without_room(t))

        await self.presenter.respond(answer, finished, accept)
        for game in opened:
            if game.channel_id == answer.venue.channel_id or not game.venue.has_channel:
                await self.presenter.offer_hand(answer, game)

    @pressed("no-rematch")
    async def withdraw(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        if table.require_seat(answer.user_id) not in table.rematch.votes:
            raise RefusalError(tr("You have made no offer. One that you ignore lapses by itself."))
        await self.presenter.change(answer, table, lambda t, _: rematch.withdraw(t, answer.user_id))

    async def _channel_of(self, table: Table, answer: Answer) -> object:
        if table.venue.is_gone or not table.venue.began_in_channel:
            return None
        if answer.venue.channel_id == table.channel_id:
            return answer.interaction.channel
        with suppress(*FAILURES):
            return await self.transport.channel(table.channel_id)
        return None

    async def _kept_out(self, table: Table, user_id: int) -> set[int]:
        """Return who may not play here now, or refuse if that leaves no rematch for the caller."""
        barred = await self.roster.members.barred_among(table.venue.ruled_by, table.user_ids)
        if user_id in barred:
            raise RefusalError(tr("A moderator has barred you from playing in this server."))
        if not rematch.has_players(table, without=barred):
            raise RefusalError(
                tr("One of the players is barred from this server's games, so there is no rematch.")
            )
        guild_id, outsiders = table.venue.ladder, dict[int, bool]()
        if guild_id and table.venue.has_channel:
            outsiders = await self.access.outsiders(
                guild_id, table.venue.audience_id, table.user_ids
            )
        if user_id in outsiders:
            raise RefusalError(tr("That game was played in a channel that you can't view."))
        if not rematch.has_players(table, without={*barred, *outsiders}):
            raise RefusalError(
                tr("One of the players can no longer view that channel, so there is no rematch.")
            )
        return {*barred, *outsiders}

    async def _members(self, table: Table, user_ids: Sequence[int]) -> Mapping[int, Names | None]:
        """Return their current names. Discord is asked each time, as a ban may be minutes old."""
        return await self.roster.check(table.venue.ladder, user_ids) if table.venue.ladder else {}

    async def _opening(self, table: Table, server: ServerSettings, level: Level | None) -> Opening:
        ready = [table.seats[seat].user_id or 0 for seat in table.rematch.votes]
        names = await self._members(table, [] if table.solo else ready)
        if gone := [user_id for user_id, found in names.items() if found is None]:
            table = await self.tables.change(
                table.id, lambda t, _: reduce(rematch.withdraw, gone, t)
            )
            if not rematch.may_start(table):
                raise _NotAMemberError

        async def again(seat: Seat) -> Seat:
            name, handle = names.get(seat.user_id or 0) or (seat.name, seat.handle)
            seat = replace(rematch.seat_again(seat), name=name, handle=handle)
            preferred = await self.roster.people.as_preferred(seat)
            reachable = table.venue.bot_can_post or seat.by_dm
            return replace(preferred, by_dm=preferred.by_dm and reachable)

        players = rematch.players(table)
        seats = tuple([await again(table.seats[index]) for index in players])
        host = players.index(table.host if table.host in players else table.rematch.votes[0])
        options = replace(table.options, server_hints=server.hints)
        language = server.language or seats[host].language
        policy = table.policy.for_rematch()
        opening = Opening(table.rules, table.venue, seats, options, language, True, host, policy)
        opening = replace(opening, rematch_of=table, first=rematch.due_first(table, players))
        if level:
            return replace(opening, seats=tuple(rematch.at_level(each, level) for each in seats))
        return replace(opening, earlier_games=table.rematch.earlier_games + 1)

    async def _open(self, answer: Answer, opening: Opening, channel: object) -> Table | None:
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
        if (parent := await self.threads.parent_for(opening.venue, channel)) is None:
            return None
        guild = await self.runner.servers.get(parent.guild.id)
        mine = (await self.access.find(guild, parent.id)).permissions_for(guild.me)
        if not lacking(mine, True, "create_public_threads"):
            with suppress(NoThreadError):
                return await self.threads.open(answer, parent, opening, answer.table_id)
        return None
