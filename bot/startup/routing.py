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

_CHECK_EVERY, _ASK_DISCORD_EVERY = 5.0, 30.0
_REACHED = "endpoint reached"


class RouteWatch:
    def __init__(self, client: Birdtable) -> None:
        assert client.application
        self._client, self._cluster = client, client.services.cluster
        self._url = client.application.interactions_endpoint_url
        self._asked_at, self._heard_at = time.monotonic(), -inf
        self._is_up: bool | None = None

    def heard_from_discord(self) -> None:
        self._heard_at = time.monotonic()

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
        if not is_due or self._cluster.outages.is_blocked:
            return
        self._asked_at = time.monotonic()
        with suppress(*FAILURES):
            self._url = (await self._client.application_info()).interactions_endpoint_url
        if self._url and not self._cluster.by_endpoint:
            log.info("Discord now sends presses to the Interactions Endpoint URL")
        elif self._cluster.by_endpoint and not self._url:
            log.warning("the Interactions Endpoint URL is gone, so the gateway is used")

    async def _check(self) -> None:
        self._cluster.route_presses(by_endpoint=bool(self._url))
        fault = None
        with suppress(StorageError):  # That is an outage of its own.
            fault = await self._fault()
        if self._is_up == (fault is None):
            return
        if fault:
            log.warning("clocks are stopped, as the Interactions Endpoint URL %s", fault)
            await self._cluster.shard_down(ENDPOINT)
        else:
            await self._cluster.shard_up(ENDPOINT)
            if self._is_up is not None:
                log.info("the Interactions Endpoint URL answers again")
                self._client.dispatch("endpoint_ready")
        self._is_up = fault is None

    async def _fault(self) -> str | None:
        """Silence may mean that the balancer is down, so the bot then tries its own URL."""
        if not self._url or time.monotonic() < self._heard_at + _CHECK_EVERY:
            return None
        database = self._client.services.database
        fault = await why_unreachable(self._url)
        # Some networks never let a machine reach its own public address.
        if await read_note(database, _REACHED) == self._url:
            return fault
        if fault is None:
            await write_note(database, _REACHED, self._url)
        return None
