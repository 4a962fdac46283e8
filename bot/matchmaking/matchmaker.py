"""The two jobs that take requests to a table: looking for opponents, and settling a match."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bot.matchmaking import matching, ready_check
from bot.matchmaking.blocks import Blocks
from bot.matchmaking.dealing import Dealer, NoAnswerError, Place
from bot.matchmaking.incidents import Incidents
from bot.matchmaking.model import Ending, Pairing, Request, end, release
from bot.matchmaking.seats import MatchChangedError
from bot.matchmaking.store import RequestStore
from bot.people.store import PeopleStore
from bot.publishing.posts import MessageStates, dm
from bot.tables.parts import Venue
from bot.tables.service import NoRoomError, TableService
from bot.tables.store import opened_at

_RETRY = 20.0


@dataclass(frozen=True)
class Matchmaker:
    requests: RequestStore
    blocks: Blocks
    incidents: Incidents
    tables: TableService
    people: PeopleStore
    dealer: Dealer
    now: Callable[[], float]
    # In a rush, all would otherwise choose the same opponent, and all but one would start again.
    _choosing: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def look(self, request_id: int) -> float | None:
        """Match a request that waits, or let it lapse. Return when to look again."""
        async with self._choosing:
            request, now = await self.requests.load(request_id), self.now()
            if request is None or not request.is_waiting:
                return None
            if now >= request.lapses_at:
                lapsed = end(await self._as_preferred(request), "lapsed")
                await self.requests.swap([request], [lapsed])
                return now
            near = _unlapsed(await self.requests.candidates_in_server(request), now)
            blocked = await self._blocked(request, near, anywhere=False)
            in_server = matching.in_server(request, near, blocked, now)
            if group := in_server or await self._group_anywhere(request, now):
                pairing = Pairing(await self.tables.store.new_id(), anywhere=not in_server)
                await self.requests.swap(group, [replace(each, pairing=pairing) for each in group])
                return now
        # With too few others, only a new request can help, and that one does its own looking.
        if len(near) + 1 < request.wanted.players:
            return request.lapses_at
        return min(request.lapses_at, matching.widens_at(request, now))

    async def _group_anywhere(self, request: Request, now: float) -> list[Request]:
        far = _unlapsed(await self.requests.candidates_anywhere(request), now)
        return matching.anywhere(request, far, await self._blocked(request, far, anywhere=True))

    async def _blocked(
        self, request: Request, others: Sequence[Request], anywhere: bool
    ) -> matching.Blocked:
        """The candidates have no block with this request's owner, but may with each other."""
        if request.wanted.players == 2 or not others:
            return ()
        return await self.blocks.among({each.user_id for each in others}, anywhere)

    async def settle(self, match_id: int) -> float | None:
        """Take a match one step on. Any change to its requests asks for this job again."""
        stored = await self.requests.in_match(match_id)
        group, posts = [each for each, _ in stored], {each.id: states for each, states in stored}
        if not group:
            return None
        if len(group) < group[0].wanted.players:
            return await self._fall_through(group)
        # All this is checked before anyone is asked to be ready, and again before the deal.
        unfit = {e.id: why for e in group if (why := await self._why_unfit(e, posts[e.id]))}
        if unfit or await self.blocks.among(
            [each.user_id for each in group], group[0].meets_strangers
        ):
            return await self._fall_through(group, unfit)
        if group[0].is_asked:
            # Ready is tapped in a DM, or else in the channel of the request.
            where = {None, *(each.guild_id for each in group)}
            outages = [each for place in where for each in self.tables.cluster.outages_in(place)]
            verdict = ready_check.verdict(group, posts, outages, self.now())
            if not verdict.all_ready:
                return verdict.wait_until or await self._fall_through(group, verdict.endings)
        try:
            return await self._ask_or_deal(group)
        except NoAnswerError:
            return self.now() + max(_RETRY, (self.now() - opened_at(match_id)) / 10)

    async def _ask_or_deal(self, group: list[Request]) -> float:
        place = await self.dealer.place_for(group)
        if not isinstance(place, Place):
            await self.requests.swap(group, place)
        elif not await self._has_room(place.venue):
            await self._fall_through(group, {each.id: "server_full" for each in group})
        elif ready_check.is_needed(group[0]) and not group[0].is_asked:
            current = [await self._as_preferred(each) for each in group]
            await self.requests.swap(group, [ready_check.ask(each, self.now()) for each in current])
        else:
            with suppress(MatchChangedError, NoRoomError):  # The next step finds out what changed.
                await self.dealer.deal(group, place)
        return self.now()

    async def _as_preferred(self, request: Request) -> Request:
        """Its owner is about to be told something, and may have changed how or in what language."""
        return replace(request, seat=await self.people.as_preferred(request.seat))

    async def _why_unfit(self, request: Request, posts: MessageStates) -> Ending | None:
        user_id, tables = request.user_id, self.tables
        if self.now() >= request.lapses_at and not request.is_asked:
            return "lapsed"
        if await tables.members.barred_among(request.guild_id, [user_id]):
            return "barred"
        if await tables.store.count_seated(user_id) >= tables.settings.tables_per_person:
            return "too_many_tables"
        if await self.incidents.must_wait(user_id, request.wanted.is_live):
            return "must_wait"
        if not request.meets_strangers:
            return None
        if not tables.settings.find_anywhere:
            return "turned_off"
        return "no_dms" if posts[dm(user_id)].refused_at else None

    async def _has_room(self, venue: Venue) -> bool:
        with suppress(NoRoomError):
            await self.tables.require_room(venue, ())
            return True
        return False

    async def _fall_through(
        self, group: Sequence[Request], endings: Mapping[int, Ending] | None = None
    ) -> float:
        """End the requests that are named. The rest keep their place."""
        endings = endings or {}
        after = [end(e, endings[e.id]) if e.id in endings else release(e) for e in group]
        if await self.requests.swap(group, after):
            for absent in (each for each in after if each.ending == "not_ready"):
                await self.incidents.note(absent.user_id, "not_ready")
        return self.now()


def _unlapsed(requests: Sequence[Request], now: float) -> list[Request]:
    """After an outage, a request's own job may not yet have let it lapse."""
    return [each for each in requests if now < each.lapses_at]
