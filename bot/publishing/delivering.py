"""What the publisher needs of whatever carries its messages."""

from collections.abc import Callable, Mapping
from typing import Protocol, TypeVar

from bot.tables.model import Table
from bot.tables.posts import AnySlot, Post, Posts


class UndeliveredError(Exception):
    """A message that could not be delivered now. The text is safe to log."""

    def __init__(self, cause: str, *, refused: bool = False) -> None:
        super().__init__(cause)
        self.refused = refused


class Showing(Protocol):
    @property
    def key(self) -> str:
        """Short, and different whenever the message would be."""

    def is_news(self, post: Post) -> bool:
        """Whether its reader has yet to be notified of it."""


ShowingT = TypeVar("ShowingT", bound=Showing)


class Delivering(Protocol[ShowingT]):
    def wanted(
        self, table: Table, posts: Posts, among: Callable[[AnySlot], bool]
    ) -> Mapping[AnySlot, ShowingT]:
        """What each of those slots that is in use should show. Most urgent first."""

    def put_off(self, table: Table, posts: Posts) -> Mapping[AnySlot, float]:
        """The slots that there is no time for just now, and when to look at each again."""

    async def give_way(self, slot: AnySlot, post: Post) -> None:
        """Wait while more urgent messages need the room."""

    async def deliver(
        self, table: Table, posts: Posts, slot: AnySlot, wanted: ShowingT
    ) -> Post: ...

    def is_queueing(self) -> bool:
        """Whether messages are waiting at this end, so that sending more would not help."""

    def release(self, table_id: int) -> None:
        """There is nothing more to do for this table just now."""
