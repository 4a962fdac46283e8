"""What a process remembers about people, until any process announces a change to one."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from cachetools import LRUCache

from bot.storage.cluster import Cluster

T = TypeVar("T")

_REMEMBERED = 10_000


class PersonCache(Generic[T]):
    def __init__(self, cluster: Cluster, read: Callable[[int], Awaitable[T]]) -> None:
        self._cluster, self._read = cluster, read
        self._known = LRUCache[int, T](_REMEMBERED)
        self._evictions = 0
        cluster.person_changed.subscribe(self._evict)

    async def get(self, user_id: int) -> T:
        if user_id in self._known and self._cluster.hears_announcements:
            return self._known[user_id]
        evictions, found = self._evictions, await self._read(user_id)
        if evictions == self._evictions:  # A write may have overtaken the read.
            self._known[user_id] = found
        return found

    def _evict(self, user_id: int | None) -> None:
        self._evictions += 1
        if user_id is None:
            self._known.clear()
        else:
            self._known.pop(user_id, None)
