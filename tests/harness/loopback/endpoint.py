"""Discord's side of an Interactions Endpoint URL: each interaction is signed, and posted once."""

import asyncio
import time
from collections import Counter

import aiohttp
import orjson
from nacl.signing import SigningKey

from tests.harness.loopback.payloads import Json


class Endpoint:
    def __init__(self) -> None:
        self.url: str | None = None
        self.key = SigningKey(bytes(32))
        self.statuses: Counter[int] = Counter()  # 0 stands for no reply
        self.last_sent = b""
        self._session: aiohttp.ClientSession | None = None
        self._posting: set[asyncio.Task[int]] = set()

    @property
    def application_fields(self) -> Json:
        verify_key = self.key.verify_key.encode().hex()
        return {"verify_key": verify_key, "interactions_endpoint_url": self.url}

    def signed(self, body: bytes, age: float = 0) -> dict[str, str]:
        stamp = str(int(time.time() - age))
        signature = self.key.sign(stamp.encode() + body).signature.hex()
        return {"X-Signature-Ed25519": signature, "X-Signature-Timestamp": stamp}

    def deliver(self, event: Json) -> None:
        self.last_sent = orjson.dumps(event)
        task = asyncio.create_task(self.post(self.last_sent))
        self._posting.add(task)
        task.add_done_callback(self._posting.discard)

    async def post(self, body: bytes, url: str | None = None) -> int:
        if self._session is None:
            self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        try:
            posting = self._session.post(
                url or self.url or "", data=body, headers=self.signed(body)
            )
            async with posting as reply:
                status = reply.status
        except aiohttp.ClientError:
            status = 0
        self.statuses[status] += 1
        return status

    async def close(self) -> None:
        for task in self._posting:
            task.cancel()
        if self._session:
            await self._session.close()
