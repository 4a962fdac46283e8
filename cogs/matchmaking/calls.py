"""**Call players**, which mentions the role that a server has named."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from discord import ButtonStyle

from bot.errors import RefusalError
from bot.matchmaking.incidents import Incidents, TooSoonToCallError
from bot.matchmaking.model import Request
from bot.matchmaking.store import RequestStore
from bot.servers.store import GuildStore
from bot.tables import lobby
from bot.tables.model import Table
from bot.tables.parts import Venue
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, pressed
from cogs.core.server_rules import public_language, require_may_share, why_role_is_silent
from cogs.delivery.sender import Sender
from cogs.matchmaking.messages import wanted_text
from cogs.messages.draft import Draft, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import countdown, escape, given_name, lines, seat_name
from cogs.tables.board import terms_text
from games.words import in_language, tr


@dataclass(eq=False)
class Calls(TableCog):
    requests: RequestStore
    incidents: Incidents
    guilds: GuildStore
    sender: Sender

    @pressed("call-to-table")
    async def to_table(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        lobby.require_lobby(table)
        seat = table.require_seat(answer.user_id)
        if lobby.seats_for_anyone(table) <= 0:
            raise RefusalError(tr("This table has no seat that just anyone could take."))
        await self._call(answer, table.venue, partial(_table_draft, table, seat))

    @pressed("call-to-request", private=True)
    async def to_request(self, answer: Answer, request_id: int) -> None:
        request = await self.requests.load(request_id)
        if not (
            request and request.venue and request.user_id == answer.user_id and request.is_open
        ):
            raise RefusalError(tr("That request is no longer open."))
        await self._call(answer, request.venue, partial(_request_draft, request))

    async def _call(self, answer: Answer, venue: Venue, draft: Callable[[int], Draft]) -> None:
        if answer.venue.channel_id != venue.channel_id or venue.ladder is None:
            # Only a press there says whether the caller, and the bot, may mention anyone.
            raise RefusalError(
                tr("Use `/find` in {channel} to call.", channel=f"<#{venue.channel_id}>")
            )
        server = await self.guilds.settings(venue.ladder)
        if server.call_role is None:
            raise RefusalError(tr("This server names no role to call. `/settings call_role` does."))
        require_may_share(answer)
        guild = await self.runner.servers.get(venue.ladder)
        if obstacle := why_role_is_silent(answer, guild, server.call_role):
            raise RefusalError(obstacle)
        with in_language(public_language(server, answer)):
            call = draft(server.call_role)
        try:
            async with self.incidents.calling(venue.ladder, answer.user_id):
                await self.sender.post(venue.channel_id, call, answer.interaction.id)
        except TooSoonToCallError as refusal:
            when = countdown(refusal.until)
            raise RefusalError(
                tr("You have called twice within a day. You can call again {when}.", when=when)
                if refusal.own_limit
                else tr(
                    "Players were called here not long ago. The next call can go {when}.", when=when
                )
            ) from None
        await answer.defer()


def _call_draft(role: int, name: str, game: str, join: str) -> Draft:
    text = tr("{role} {name} is looking for players.", role=f"<@&{role}>", name=escape(name))
    return Draft(
        lines(text, game), rows=[[button(tr("Join"), join, ButtonStyle.success)]], role=role
    )


@shows_names
def _table_draft(table: Table, seat: int, role: int) -> Draft:
    game = f"**{table.rules.name}** · {terms_text(table)}"
    return _call_draft(role, seat_name(table, seat), game, address("join", table.id))


@shows_names
def _request_draft(request: Request, role: int) -> Draft:
    name, game = given_name(request.seat.name), wanted_text(request.wanted)
    return _call_draft(role, name, game, address("find-join", request.id))
