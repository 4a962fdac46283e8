"""Drafting a message again with nobody's name in it, for when Discord objects to one."""

from collections.abc import Callable
from contextvars import ContextVar, copy_context
from dataclasses import replace
from functools import partial, wraps
from typing import ParamSpec

from cogs.messages.draft import Draft

P = ParamSpec("P")
names_hidden = ContextVar("names_hidden", default=False)


def unless_hidden(name: str) -> str:
    """Whatever a person has typed passes through this on its way into a message."""
    return "" if names_hidden.get() else name


def with_nameless(draft: Draft, redraft: Callable[[], Draft | None]) -> Draft:
    """`redraft` runs only if it is needed, and in the language that is current now."""

    def without_names() -> Draft:
        names_hidden.set(True)
        again = redraft() or draft
        return again.without_pictures() if again.without_pictures else again

    context = copy_context()
    return replace(draft, without_names=lambda: context.copy().run(without_names))


def shows_names(make: Callable[P, Draft]) -> Callable[P, Draft]:
    """Mark a function whose draft may have names in it."""

    @wraps(make)
    def drafting(*args: P.args, **kwargs: P.kwargs) -> Draft:
        return with_nameless(make(*args, **kwargs), partial(make, *args, **kwargs))

    return drafting
