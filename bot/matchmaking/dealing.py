"""Where a match is played, and opening its table there."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from bot.matchmaking.model import Request, end, release
from bot.matchmaking.policy import MatchedPolicy, under_bird_names
from bot.matchmaking.seats import MatchChangedError
from bot.matchmaking.store import RequestStore
from bot.people.store import PeopleStore
from bot.servers.store import GuildStore
from bot.tables.model import Options
from bot.tables.parts import Venue
from bot.tables.service import ChannelTakenError, Opening, TableService
from games.registry import GAMES


class NoAnswerError(Exception):
    """Discord could not say just now who may play where."""


class Place(NamedTuple):
    venue: Venue
    thread_parent: int | None = None  # The bot may open a thread in this channel.


class Places(Protocol):
    async def survey(self, group: Sequence[Request]) -> Mapping[Place, set[int]]:
        """Return the places that a server's match could use, and who may play in each.

        They are its players' own channels, oldest request first, and then those kept for games.
        """

    async def make_thread(self, parent_id: int, opening: Opening) -> int | None: ...


@dataclass(frozen=True)
class Dealer:
    requests: RequestStore
    tables: TableService
    guilds: GuildStore
    people: PeopleStore
    places: Places

    async def place_for(self, group: Sequence[Request]) -> Place | list[Request]:
        """Return where all can play, or else the requests as they go back to the queue."""
        assert group[0].pairing
        if group[0].meets_strangers:
            return Place(Venue("anywhere", -group[0].pairing.match_id))
        places = await self.places.survey(group)
        everyone = {each.user_id for each in group}
        shared = next((place for place, able in places.items() if able >= everyone), None)
        return shared or _without_a_place(group, {p.venue: able for p, able in places.items()})

    async def deal(self, group: Sequence[Request], place: Place) -> None:
        first, rng = group[0], random.SystemRandom()
        assert first.pairing
        anywhere, server = first.meets_strangers, await self.guilds.settings(place.venue.guild_id)
        seats = [await self.people.as_preferred(e.seat) for e in rng.sample(group, len(group))]
        opening = Opening(
            GAMES[first.wanted.game],
            place.venue,
            tuple(under_bird_names(seats, rng) if anywhere else seats),
            Options(first.wanted.pace, server_hints=server.hints),
            server.language or seats[0].language,
            deal=True,
            policy=MatchedPolicy(anywhere, first.pairing.match_id),
        )
        wants_thread = server.threads and place.thread_parent == place.venue.channel_id
        if not (wants_thread or first.pairing.thread):
            with suppress(ChannelTakenError):
                await self.tables.open(opening)
                return
        if anywhere:  # Its stand-in for a channel is taken only if it has been dealt already.
            raise MatchChangedError
        await self._open_aside(first, place, opening)

    async def _open_aside(self, first: Request, place: Place, opening: Opening) -> None:
        """Open it in a thread. If there can be none, it goes by DM, with pings in the channel."""
        assert first.pairing
        thread, parent_id = first.pairing.thread, place.thread_parent
        if not thread and parent_id and (made := await self.places.make_thread(parent_id, opening)):
            thread = replace(place.venue, channel_id=made, parent_id=parent_id)
            noted = replace(first, pairing=replace(first.pairing, thread=thread))
            await self.requests.swap([first], [noted])
        if thread:
            with suppress(ChannelTakenError):
                await self.tables.open(replace(opening, venue=thread))
                return
        threadless = replace(place.venue, channel_lost="no_thread")
        await self.tables.open(replace(opening, venue=threadless))


def _without_a_place(group: Sequence[Request], able: Mapping[Venue, set[int]]) -> list[Request]:
    """Change the requests so that the same match is not made again."""

    def able_beside(request: Request) -> set[int]:
        return able.get(request.venue, set()) if request.venue else set()

    if lost := [each for each in group if each.user_id not in able_beside(each)]:
        return [end(each, "no_channel") if each in lost else release(each) for each in group]
    first, *rest = map(release, group)
    outside = (each.key for each in rest if each.user_id not in able_beside(first))
    return [replace(first, apart_from=(*first.apart_from, *outside)), *rest]
