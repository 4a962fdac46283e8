"""Misbehaviour to order, for the requests that match."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Literal

from benchmarks.loopback.refusals import RefusedError, rate_limited

# "drop" closes the connection unheard; "drop-reply" does the deed first.
Kind = Literal["429", "global-429", "503", "drop", "drop-reply", "hang"]


@dataclass
class Fault:
    kind: Kind
    pattern: str  # searched for in "METHOD /path"
    times: float = 1
    hits: int = 0
    lifted: asyncio.Event = field(default_factory=asyncio.Event)

    def strikes(self, call: str) -> bool:
        if self.hits >= self.times or self.lifted.is_set() or not re.search(self.pattern, call):
            return False
        self.hits += 1
        return True

    async def before_the_deed(self) -> None:
        if self.kind == "hang":
            await self.lifted.wait()
        elif self.kind == "503":
            raise RefusedError(503, 0, "Service Unavailable")
        elif self.kind in ("429", "global-429"):
            raise rate_limited(0.3, is_global=self.kind == "global-429")
