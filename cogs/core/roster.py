"""Who people are: their name in a server, and whether they still belong to it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

import discord

from bot.people.store import PeopleStore
from bot.servers.store import MemberStore
from bot.tables.model import Seat
from bot.tables.parts import Person
from cogs.core.answer import Answer
from cogs.delivery.dms import DmOpener
from cogs.delivery.refusals import NO_SUCH_MEMBER
from cogs.delivery.servers import Servers
from cogs.delivery.transport import FAILURES, Transport
from cogs.delivery.venues import can_be_dmed
from cogs.messages.text import plain

_ROUNDS_OF_ASKING = 3  # Each departure brings someone new into the ranking.
Names = tuple[str, str]  # These are the display name and the username.


class Ranking(Protocol):
    @property
    def unchecked(self) -> list[int]: ...


RankingT = TypeVar("RankingT", bound=Ranking)


def name_of(user: discord.abc.User) -> str:
    """Their username stands in for a name that shows as blank."""
    return plain(user.display_name) or plain(user.name)


def caller(answer: Answer) -> Person:
    return Person(answer.user_id, name_of(answer.interaction.user))


@dataclass(frozen=True)
class Roster:
    transport: Transport
    servers: Servers
    people: PeopleStore
    members: MemberStore
    dms: DmOpener

    async def seat_for(self, answer: Answer) -> Seat:
        user = answer.interaction.user
        seat = await self.people.seat_for(user.id, name_of(user), answer.language)
        if answer.venue.ladder is not None:
            await self.members.sat_down(answer.venue.ladder, user.id, seat.name, user.name)
        by_dm = seat.by_dm and can_be_dmed(answer.interaction)
        return replace(seat, handle=user.name, by_dm=by_dm)

    async def sign_up(self, answer: Answer) -> Seat:
        """Make a seat for a game that may send DMs, and start on opening theirs."""
        seat = await self.seat_for(answer)
        if seat.by_dm and answer.venue.kind == "server":
            await self.dms.prepare(answer.user_id)
        return seat

    async def note_caller(self, answer: Answer, guild_id: int) -> None:
        user = answer.interaction.user
        await self.members.seen(guild_id, user.id, name_of(user), user.name)

    async def check(self, guild_id: int, user_ids: Iterable[int]) -> dict[int, Names | None]:
        """Fetch and store their names. A leaver gets None, and a failed look-up is left out."""
        found: dict[int, Names | None] = {}
        await asyncio.gather(*(self._ask(guild_id, user_id, found) for user_id in user_ids))
        for user_id, names in found.items():
            await self.members.checked(guild_id, user_id, names)
        return found

    async def checked(self, guild_id: int, read: Callable[[], Awaitable[RankingT]]) -> RankingT:
        """No event tells of a member's leaving or renaming, so ask about those who are shown."""
        ranking = await read()
        for _ in range(_ROUNDS_OF_ASKING):
            if not await self.check(guild_id, ranking.unchecked):
                break
            ranking = await read()
        return ranking

    async def _ask(self, guild_id: int, user_id: int, found: dict[int, Names | None]) -> None:
        try:
            member = await self.transport.member(await self.servers.get(guild_id), user_id)
            found[user_id] = name_of(member), member.name
        except FAILURES as error:
            if isinstance(error, discord.NotFound) and error.code in NO_SUCH_MEMBER:
                found[user_id] = None
