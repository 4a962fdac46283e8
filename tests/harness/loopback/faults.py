"""Misbehaviour to order, for the requests that match."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Literal

from tests.harness.loopback import refusals
from tests.harness.loopback.refusals import RefusedError

Kind = Literal[
    "429",
    "global-429",
    "cloudflare-429",
    "503",
    "refuse",  # with the fault's status and code
    "hang",  # until lifted
    "drop",  # closes the connection unheard
    "drop-reply",  # does the deed, and then closes the connection
    "502-after",  # does the deed, and then answers 502
]


@dataclass
class Fault:
    kind: Kind
    pattern: str  # searched for in "METHOD /path"
    times: float = 1
    retry_after: float = 0.3  # of any 429
    status: int = 500
    code: int = 0
    hits: int = 0
    lifted: asyncio.Event = field(default_factory=asyncio.Event)

    def strikes(self, call: str) -> bool:
        if self.hits >= self.times or self.lifted.is_set() or not re.search(self.pattern, call):
            return False
        self.hits += 1
        return True

    async def before_the_deed(self) -> None:
        match self.kind:
            case "hang":
                await self.lifted.wait()
            case "503":
                raise RefusedError(503, 0, "Service Unavailable")
            case "refuse":
                raise RefusedError(self.status, self.code, "Refused")
            case "429" | "global-429":
                raise refusals.rate_limited(self.retry_after, is_global=self.kind == "global-429")
            case "cloudflare-429":
                raise refusals.blocked_by_cloudflare(self.retry_after)

    def after_the_deed(self) -> None:
        if self.kind == "502-after":
            raise refusals.bad_gateway()
