"""What the publisher has in hand for one table. It is dropped as soon as it is empty."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bot.publishing import amendments
from bot.publishing.amendments import Amendment
from bot.tables.posts import AnySlot, Posts


@dataclass
class Work:
    unsaved: list[tuple[AnySlot, Amendment[Any]]] = field(default_factory=list)
    answering: Counter[AnySlot] = field(default_factory=Counter)
    delivering: set[AnySlot] = field(default_factory=set)
    contested: set[AnySlot] = field(default_factory=set)
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    # With the unsaved amendments. Kept while this process has the claim, as no other stores any.
    posts: Posts | None = None
    version: int = 0  # the table is known to have reached this
    outdated: bool = False  # there is news of it from elsewhere
    saves: int = 0
    save_now: bool = False
    running: bool = False

    @property
    def resting(self) -> bool:
        return not self.delivering and not self.answering

    def is_free(self, slot: AnySlot) -> bool:
        return slot not in self.delivering and slot not in self.answering

    def note(self, slot: AnySlot, amendment: Amendment[Any]) -> None:
        self.unsaved.append((slot, amendment))
        if self.posts is not None:
            self.posts = self.posts.with_post(slot, amendment(self.posts[slot]))

    def resolve(self, slot: AnySlot) -> None:
        """Two edits in flight may land in either order, so a third settles it."""
        if slot in self.contested and self.is_free(slot):
            self.contested.discard(slot)
            self.note(slot, amendments.redraw)
