"""Discord's gateway: shards, sessions and resuming. Events with no server go to shard 0."""

import asyncio
import secrets
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

import orjson
from aiohttp import WSMsgType, web

from tests.harness.loopback import payloads
from tests.harness.loopback.payloads import Json

_HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 1, 2, 6, 9, 10, 11
_KEPT_FOR_RESUMING = 2000

Outbox = asyncio.Queue[bytes]


class _Session:
    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.sequence = 0
        self.sent: deque[tuple[int, str, bytes]] = deque(maxlen=_KEPT_FOR_RESUMING)
        self.outbox: Outbox | None = None
        self.connection: asyncio.BaseTransport | None = None
        self.repeats = False

    def send(self, event: str, data: Json) -> None:
        self.sequence += 1
        frame = orjson.dumps({"op": 0, "t": event, "s": self.sequence, "d": data})
        self.sent.append((self.sequence, event, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, guilds: Mapping[int, list[int]]) -> None:
        self._guilds = guilds
        self._sessions: dict[int, _Session] = {}
        self.url = ""
        self.shard_count = 1
        self.identifies = self.resumes = 0

    def connected(self, shard: int = 0) -> bool:
        return shard in self._sessions and self._sessions[shard].outbox is not None

    def shard_of(self, guild_id: int | None) -> int:
        return (guild_id >> 22) % self.shard_count if guild_id else 0

    def dispatch(self, guild_id: int | None, event: str, data: Json) -> None:
        """While the shard is away, the event is lost unless its session is resumed."""
        if session := self._sessions.get(self.shard_of(guild_id)):
            session.send(event, data)

    def cut(self, shard: int = 0, repeat_interactions: bool = False) -> None:
        """Break the connection. Its resume may also replay interactions already delivered."""
        session = self._sessions[shard]
        session.outbox, session.repeats = None, repeat_interactions
        if session.connection:
            session.connection.close()

    async def serve(self, request: web.BaseRequest) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        outbox, session = Outbox(), None
        writer = asyncio.create_task(_write(socket, outbox))
        outbox.put_nowait(orjson.dumps({"op": _HELLO, "d": {"heartbeat_interval": 41250}}))
        try:
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    break
                said = orjson.loads(frame.data)
                if said["op"] == _HEARTBEAT:
                    # discord.py times an instant ack against the previous beat, and warns.
                    ack = orjson.dumps({"op": _HEARTBEAT_ACK})
                    asyncio.get_running_loop().call_later(0.5, outbox.put_nowait, ack)
                elif said["op"] in (_IDENTIFY, _RESUME):
                    begin = self._identify if said["op"] == _IDENTIFY else self._resume
                    if session := begin(said["d"], outbox):
                        session.connection = request.transport
        finally:
            writer.cancel()
            if session and session.outbox is outbox:
                session.outbox = None
        return socket

    def _identify(self, data: Json, outbox: Outbox) -> _Session | None:
        self.identifies += 1
        shard, self.shard_count = data.get("shard") or (0, 1)
        session = self._sessions[shard] = _Session()
        session.outbox = outbox
        guild_ids = [guild_id for guild_id in self._guilds if self.shard_of(guild_id) == shard]
        ready = {
            "user": payloads.BOT_USER,
            "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in guild_ids],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shard_count],
            "application": {"id": str(payloads.APPLICATION_ID), "flags": 0},
        }
        session.send("READY", ready)
        for guild_id in guild_ids:
            session.send("GUILD_CREATE", payloads.guild(guild_id, self._guilds[guild_id]))
        return session

    def _resume(self, data: Json, outbox: Outbox) -> _Session | None:
        session = next((s for s in self._sessions.values() if s.id == data["session_id"]), None)
        if session is None or session.sent[0][0] > data["seq"] + 1:
            outbox.put_nowait(orjson.dumps({"op": _INVALID_SESSION, "d": False}))
            return None
        self.resumes += 1
        for sequence, event, frame in session.sent:
            if sequence > data["seq"] or (session.repeats and event == "INTERACTION_CREATE"):
                outbox.put_nowait(frame)
        session.outbox = outbox
        session.send("RESUMED", {})
        return session


async def _write(socket: web.WebSocketResponse, outbox: Outbox) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_frame(await outbox.get(), WSMsgType.TEXT)
