"""Watches which way Discord sends presses, and whether they get through, for the games' clocks."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from math import inf

from bot.errors import StorageError
from bot.startup.application import FAILURES, why_unreachable
from bot.startup.client import Birdtable
from bot.storage.cluster import ENDPOINT
from bot.storage.notes import read_note, write_note
from bot.tasks import Tasks

log = logging.getLogger(__name__)

_CHECK_EVERY, _ASK_DISCORD_EVERY, _DISCORD_ANSWERS_WITHIN = 5.0, 30.0, 5.0
_REACHED = "endpoint reached"


class RouteWatch:
    def __init__(self, client: Birdtable) -> None:
        assert client.application
        self._client, self._cluster = client, client.services.cluster
        self._url = client.application.interactions_endpoint_url
        self._asked_at, self._heard_at = time.monotonic(), -inf
        self._discord_answers = True
        self._is_up: bool | None = None
        self._reached: str | None = None  # This URL is known to have answered the bot's own call.

    def heard_from_discord(self) -> None:
        self._heard_at = time.monotonic()

    @property
    def _is_silent(self) -> bool:
        return time.monotonic() >= self._heard_at + _CHECK_EVERY

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        tasks = Tasks()
        if not self._url:
            log.warning("the application has no Interactions Endpoint URL, so the gateway is used")
        await self._check()
        tasks.spawn(self._keep_checking())
        try:
            yield
        finally:
            await tasks.cancel()

    async def _keep_checking(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY)
            await self._ask_discord()
            await self._check()

    async def _ask_discord(self) -> None:
        """Discord drops a URL that fails its checks, and tells the bot nothing."""
        is_due = time.monotonic() > self._asked_at + _ASK_DISCORD_EVERY
        if not (is_due or (self._url and self._is_silent)) or self._cluster.outages.is_blocked:
            return
        self._asked_at, self._discord_answers = time.monotonic(), False
        with suppress(*FAILURES):
            async with asyncio.timeout(_DISCORD_ANSWERS_WITHIN):
                self._url = (await self._client.application_info()).interactions_endpoint_url
            self._discord_answers = True
        if self._url and not self._cluster.by_endpoint:
            log.info("Discord now sends presses to the Interactions Endpoint URL")
        elif self._cluster.by_endpoint and not self._url:
            log.warning("the Interactions Endpoint URL is gone, so the gateway is used")

    async def _check(self) -> None:
        self._cluster.route_presses(by_endpoint=bool(self._url))
        if self._client.services.settings.interactions_port is None:
            return
        fault = None
        with suppress(StorageError):  # That is an outage of its own.
            fault = await self._fault()
        if self._is_up == (fault is None):
            return
        if fault:
            log.warning("clocks are stopped, as %s", fault)
            await self._cluster.shard_down(ENDPOINT)
        else:
            await self._cluster.shard_up(ENDPOINT)
            if self._is_up is not None:
                log.info("presses can get through again")
                self._client.dispatch("endpoint_ready")
        self._is_up = fault is None

    async def _fault(self) -> str | None:
        """Silence may mean that Discord or the balancer is down."""
        if not self._url:
            return None
        if not self._is_silent:
            if self._reached != self._url:  # A busy bot too must learn whether its call can work.
                await self._try_own_url(self._url)
            return None
        if not self._discord_answers or self._client.has_lost_its_shards:
            return "Discord cannot be reached"
        return await self._try_own_url(self._url)

    async def _try_own_url(self, url: str) -> str | None:
        """A failure counts only after a success, as some networks never allow such a call."""
        database, fault = self._client.services.database, await why_unreachable(url)
        if self._reached != url:
            if fault is None:
                await write_note(database, _REACHED, url)
            self._reached = await read_note(database, _REACHED)
        return f"the Interactions Endpoint URL {fault}" if fault and self._reached == url else None
