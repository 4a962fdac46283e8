"""What the publisher holds in memory for one subject. It is dropped once nothing is under way."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.publishing.amendments import Amendment
from bot.publishing.posts import AnySlot, MessageStates

_PATIENCE = 2.0
_SAVE_WITHIN = 0.25  # A turn's other writes have usually ended by then, so one save does for all.


class Call(NamedTuple):
    """A write in flight. It has no time limit until something more urgent is stuck behind it."""

    limit: asyncio.Timeout
    revision: int
    is_news: bool

    def hurry(self) -> None:
        if self.limit.when() is None:
            self.limit.reschedule(asyncio.get_running_loop().time() + _PATIENCE)

    def abandon(self) -> None:
        if not self.limit.expired():
            self.limit.reschedule(asyncio.get_running_loop().time())


@dataclass
class PublishState:
    subject_id: int
    running: bool = False  # Its task exists.
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    # The revision rises with anything that may change what a message should show.
    revision: int = 0
    planned_revision: int | None = None
    retry_at: float | None = None  # The last plan left a message waiting until this time.

    waiting: dict[AnySlot, asyncio.Task[None]] = field(default_factory=dict)  # These give way.
    delivering: set[AnySlot] = field(default_factory=set)
    calls: dict[AnySlot, Call] = field(default_factory=dict)
    lent: Counter[AnySlot] = field(default_factory=Counter)  # A tap has a response for these.
    locks: defaultdict[AnySlot, asyncio.Lock] = field(
        default_factory=lambda: defaultdict(asyncio.Lock)
    )

    version: int = 0  # The subject is known to have reached this version.
    unsaved: list[tuple[AnySlot, Amendment[Any]]] = field(default_factory=list)
    # The posts, amended, are kept while this process has the claim, since no other stores any.
    posts: MessageStates | None = None
    evicted: bool = False  # The row has changed since the posts above were read.
    saves: int = 0
    save_due: bool = False
    save_timer: asyncio.TimerHandle | None = None

    @property
    def at_rest(self) -> bool:
        return not (self.waiting or self.delivering or self.lent)

    def is_free(self, slot: AnySlot) -> bool:
        return slot not in self.delivering and slot not in self.lent

    def save_soon(self) -> None:
        if self.save_timer is None:
            self.save_timer = asyncio.get_running_loop().call_later(_SAVE_WITHIN, self._save_now)

    def _save_now(self) -> None:
        self.save_due = True
        self.woken.set()

    def amend(self, slot: AnySlot, amendment: Amendment[Any]) -> None:
        self.unsaved.append((slot, amendment))
        if self.posts is not None:
            self.posts = self.posts.with_post(slot, amendment(self.posts[slot]))
