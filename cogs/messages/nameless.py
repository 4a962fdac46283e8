"""Drafting a message again with nobody's name in it, for when Discord objects to one."""

from collections.abc import Callable
from contextvars import ContextVar, copy_context
from dataclasses import replace
from functools import partial, wraps
from typing import ParamSpec

from cogs.messages.draft import Draft

P = ParamSpec("P")
# While names are being hidden, this collects them.
_hidden: ContextVar[set[str] | None] = ContextVar("hidden_names", default=None)


def names_are_hidden() -> bool:
    return _hidden.get() is not None


def unless_hidden(name: str) -> str:
    """Whatever a person has typed passes through this on its way into a message."""
    if (hidden := _hidden.get()) is None:
        return name
    hidden.add(name)
    return ""


def with_nameless(draft: Draft, redraft: Callable[[], Draft | None]) -> Draft:
    """`redraft` runs only if it is needed, and in the language that is current now."""

    def without_names() -> Draft:
        _hidden.set(hidden := set[str]())
        again = redraft() or draft
        words = again.without_pictures() if again.without_pictures else again
        return replace(words, hidden_names=frozenset(hidden))

    context = copy_context()
    return replace(draft, without_names=lambda: context.copy().run(without_names))


def shows_names(make: Callable[P, Draft]) -> Callable[P, Draft]:
    """Mark a function whose draft may have names in it."""

    @wraps(make)
    def drafting(*args: P.args, **kwargs: P.kwargs) -> Draft:
        return with_nameless(make(*args, **kwargs), partial(make, *args, **kwargs))

    return drafting
