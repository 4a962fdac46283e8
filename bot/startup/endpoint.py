"""Takes interactions over HTTP, so that a load balancer can share them among processes."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import orjson
from aiohttp import web
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from bot.errors import StorageError
from bot.startup.client import Birdtable
from bot.startup.health import listening
from bot.startup.routing import RouteWatch
from bot.storage.cluster import ENDPOINT
from bot.times import MINUTE

log = logging.getLogger(__name__)
# aiohttp would log a traceback for any stranger's malformed request, and quote it.
_server_log = logging.getLogger(f"{__name__}.server")
_server_log.disabled = True

LARGEST_BODY = 512_000
_FRESH_FOR = 5 * MINUTE  # Discord drops a URL that refuses it, so this allows for a poor clock.
_READ_WITHIN, _ANSWER_WITHIN = 3.0, 2.5  # Discord waits three seconds for its reply.
_NOTICE = 5.0  # A balancer has this long to see the health check fail.
_PING = 1


@asynccontextmanager
async def taking_interactions(client: Birdtable) -> AsyncIterator[None]:
    """Serve `/interactions` for a client that has logged in. Leaving the block drops no press."""
    settings, cluster = client.services.settings, client.services.cluster
    route = RouteWatch(client)
    endpoint = _Endpoint(client, route)
    server = web.Server(endpoint.handle, access_log=None, logger=_server_log, auto_decompress=False)
    runner = web.ServerRunner(server, shutdown_timeout=_READ_WITHIN)
    host, port = settings.interactions_host, settings.interactions_port or 0
    async with listening(runner, host, port, "INTERACTIONS"):
        log.info("taking interactions at http://%s:%d/interactions", host, port)
        try:
            async with route.watching():
                client.dispatch("endpoint_ready")
                yield
        finally:
            if settings.uses_postgres:  # With SQLite, no other process could take over.
                log.info("stopping: presses are taken for %.0f s more", _NOTICE)
                await asyncio.sleep(_NOTICE)
            await cluster.shard_down(ENDPOINT)


class _Endpoint:
    def __init__(self, client: Birdtable, route: RouteWatch) -> None:
        assert client.application
        self._client, self._route, self._services = client, route, client.services
        self._key = VerifyKey(bytes.fromhex(client.application.verify_key))
        self._unanswered: dict[int, asyncio.Event] = {}
        client.answered.subscribe(self._answered)

    def _answered(self, interaction_id: int) -> None:
        if waiting := self._unanswered.get(interaction_id):
            waiting.set()

    async def handle(self, request: web.BaseRequest) -> web.Response:
        try:
            response = await self._route_request(request)
        except (TimeoutError, ConnectionError, web.RequestPayloadError):
            response = web.Response(status=400, text="the request did not arrive whole\n")
        except Exception as error:  # Its text could quote the interaction's token.
            log.error("an interaction could not be read (%s)", type(error).__name__)
            response = web.Response(status=500)
        if self._client.is_stopping or response.status >= 400:
            response.force_close()  # The balancer must not reuse a connection that is to be closed.
        return response

    async def _route_request(self, request: web.BaseRequest) -> web.Response:
        match request.method, request.path:
            case "POST", "/interactions":
                return await self._interaction(request)
            case "GET", "/healthz":
                return await self._health()
        return web.Response(status=404)

    async def _health(self) -> web.Response:
        """A balancer asks every second, so this makes no trial write."""
        if self._client.is_stopping:
            return web.Response(status=503, text="stopping\n")
        if self._services.cluster.outages.is_blocked:
            return web.Response(status=503, text="blocked from Discord\n")
        try:
            await self._services.cluster.ping()
        except StorageError:
            return web.Response(status=503, text="the database is failing\n")
        return web.Response(text="ok\n")

    async def _interaction(self, request: web.BaseRequest) -> web.Response:
        refused = web.Response(status=401, text="invalid request signature\n")
        try:
            signature = bytes.fromhex(request.headers["X-Signature-Ed25519"])
            stamp = request.headers["X-Signature-Timestamp"].encode("ascii")
            age = time.time() - int(stamp)
        except (KeyError, ValueError, OverflowError):
            return refused
        if abs(age) > _FRESH_FOR:
            return refused
        if (body := await _body_of(request)) is None:
            return web.Response(status=413, text=f"the limit is {LARGEST_BODY} bytes\n")
        try:
            self._key.verify(stamp + body, signature)
        except (BadSignatureError, ValueError):
            return refused
        self._route.heard_from_discord()
        payload = orjson.loads(body)
        if payload["type"] == _PING:
            return web.json_response({"type": _PING})
        interaction_id = int(payload["id"])
        if interaction_id not in self._unanswered:
            self._unanswered[interaction_id] = answered = asyncio.Event()
            try:
                self._client.take_interaction(payload)
                with suppress(TimeoutError):  # Discord does not say that the 202 may come first.
                    async with asyncio.timeout(_ANSWER_WITHIN):
                        await answered.wait()
            finally:
                del self._unanswered[interaction_id]
        return web.Response(status=202)


async def _body_of(request: web.BaseRequest) -> bytes | None:
    """Return None, having read no more than the limit, if it is too large."""
    if (request.content_length or 0) > LARGEST_BODY:
        return None
    async with asyncio.timeout(_READ_WITHIN):
        try:
            await request.content.readexactly(LARGEST_BODY + 1)
        except asyncio.IncompleteReadError as whole:
            return whole.partial
    return None
