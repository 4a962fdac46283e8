"""What the long-lived parts of one process tell each other.

A change to a table sets off messages and clocks, which may change the table again. Each part
subscribes in its constructor, so none of them has to be handed a part that is made after it.
"""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Event(Generic[T]):
    def __init__(self) -> None:
        self._subscribers: list[Callable[[T], None]] = []

    def subscribe(self, subscriber: Callable[[T], None]) -> None:
        self._subscribers.append(subscriber)

    def emit(self, value: T) -> None:
        for subscriber in self._subscribers:
            subscriber(value)
