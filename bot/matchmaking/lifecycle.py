"""What the lifecycle's events do to requests, blocks and incidents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.lifecycle import Lifecycle
from bot.matchmaking.blocks import Blocks
from bot.matchmaking.incidents import Incidents
from bot.matchmaking.model import Ending, Request, end, release
from bot.matchmaking.store import RequestStore


@dataclass(frozen=True)
class MatchmakingLifecycle(Lifecycle):
    requests: RequestStore
    blocks: Blocks
    incidents: Incidents
    anywhere_is_on: bool

    async def _end(self, ending: Ending, **columns: object) -> None:
        for request in await self.requests.open_where(**columns):
            await self.requests.change(request.id, partial(end, ending=ending))

    async def withdraw_person(self, user_id: int, alias: int) -> None:
        await self._end("stopped", user_id=user_id)

    async def forget_person(self, user_id: int, alias: int) -> None:
        await self.requests.erase(user_id)
        await self.blocks.forget(user_id)

    async def person_barred(self, guild_id: int, user_id: int) -> None:
        await self._end("barred", guild_id=guild_id, user_id=user_id)

    async def bot_removed(self, guild_id: int) -> None:
        await self._end("no_channel", guild_id=guild_id)

    async def backup_restored(self) -> None:
        """Any of them may have been stopped or seated since, and must not be dealt in again."""
        await self._end("restored")

    async def outage_ended(self) -> None:
        """A ready check allows for outages by itself. A start may bring a new setting, though."""
        for request in () if self.anywhere_is_on else await self.requests.open_where(anywhere=True):
            await self.requests.change(request.id, _kept_to_its_server)

    async def prune(self, ended_before: float, departed: Sequence[int]) -> None:
        await self.requests.prune(departed)
        await self.incidents.prune(departed)


def _kept_to_its_server(request: Request) -> Request:
    return (
        replace(release(request), anywhere=False) if request.venue else end(request, "turned_off")
    )
