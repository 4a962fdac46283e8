"""The loopback Discord's socket: authorising, limiting, counting and decoding requests."""

import re
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import orjson
from aiohttp import web

from tests.harness.loopback.calls import Call
from tests.harness.loopback.confinement import TOKEN
from tests.harness.loopback.faults import Fault, Kind
from tests.harness.loopback.limits import Limits
from tests.harness.loopback.model import Files
from tests.harness.loopback.payloads import Json
from tests.harness.loopback.refusals import Headers, RefusedError
from tests.harness.loopback.routes import Routes
from tests.harness.loopback.world import World

_FILENAME = re.compile(rb'filename="([^"]*)"')


class Discord:
    def __init__(self) -> None:
        self.world = World()
        self.routes = Routes(self.world)
        self.port = 0
        self.calls = self.counted_calls = self.global_429s = 0
        self.refusals: Counter[tuple[int, int]] = Counter()  # by status and code
        self.faults: list[Fault] = []
        self.call_log: list[Call] = []
        self.limits = Limits(lambda: self.world.now())

    def inject(self, kind: Kind, pattern: str, times: float = 1, **details: float) -> Fault:
        """`details` are the fault's `retry_after`, or its `status` and `code`."""
        self.faults.append(Fault(kind, pattern, times, **details))
        return self.faults[-1]

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if not request.path.startswith("/api/v10/"):
            return await self.world.gateway.serve(request)
        path = request.path.removeprefix("/api/v10")
        self.calls += 1
        try:
            content = await request.content.read()
        except ConnectionError:  # the bot died in mid-request
            return web.Response(status=400)
        parts = path.split("/")[1:]
        call = Call.of(request.method, parts, self.world)
        self.call_log.append(call)
        fault = next((f for f in self.faults if f.strikes(f"{request.method} {path}")), None)
        if fault and fault.kind == "drop":
            return _hang_up(request)
        try:
            if fault:
                await fault.before_the_deed()
            headers = self._admit(request, parts, call)
            reply = self.routes.call(request.method, parts, *_decode(request, content))
            if fault:
                fault.after_the_deed()
        except RefusedError as error:
            self.refusals[error.status, error.code] += 1
            self.global_429s += "X-RateLimit-Global" in error.headers
            call.status = error.status
            return _refuse(error)
        if fault and fault.kind == "drop-reply":
            return _hang_up(request)
        unasked = call.route == "callback" and "with_response" not in request.query
        response = _respond(200, None if unasked else reply, headers)
        call.status = response.status
        return response

    def _admit(self, request: web.BaseRequest, parts: list[str], call: Call) -> Headers:
        if call.route == "callback":
            return {}
        if call.route in ("follow-up", "token"):
            follow_up_in = call.channel_id if call.route == "follow-up" else None
            return self.limits.spend_token(parts[2], follow_up_in)
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            raise RefusedError(401, 0, "401: Unauthorized")
        self.counted_calls += 1
        self.limits.spend_global()
        return self.limits.spend_in(call.channel_id) if call.channel_id else {}


@asynccontextmanager
async def loopback_discord() -> AsyncIterator[Discord]:
    discord = Discord()
    runner = web.ServerRunner(web.Server(discord.handle, access_log=None), shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
        discord.port = runner.addresses[0][1]
        discord.world.gateway.url = f"ws://127.0.0.1:{discord.port}/"
        yield discord
    finally:
        for fault in discord.faults:
            fault.lifted.set()
        await discord.world.endpoint.close()
        await runner.cleanup()


def _decode(request: web.BaseRequest, content: bytes) -> tuple[Json, Files]:
    """By hand, as aiohttp's multipart reader would cost more than all the rest."""
    boundary = request.headers.get("Content-Type", "").partition("boundary=")[2]
    files: Files = {}
    for part in content.split(b"--" + boundary.encode())[1:-1] if boundary else ():
        head, _, data = part.partition(b"\r\n\r\n")
        if named := _FILENAME.search(head):
            files[named[1].decode()] = data[:-2]
        else:
            content = data
    body = orjson.loads(content) if content else {}
    return body if isinstance(body, dict) else {"items": body}, files


def _respond(status: int, reply: object, headers: Headers) -> web.Response:
    if reply is None:
        return web.Response(status=204, headers=headers)
    headers["Content-Type"] = "application/json"  # discord.py allows no charset after it
    return web.Response(status=status, body=orjson.dumps(reply), headers=headers)


def _refuse(error: RefusedError) -> web.Response:
    if error.page is None:
        return _respond(error.status, error.body, error.headers)
    return web.Response(
        status=error.status, text=error.page, content_type="text/html", headers=error.headers
    )


def _hang_up(request: web.BaseRequest) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response()
