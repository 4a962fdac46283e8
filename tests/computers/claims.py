"""Read what a hint's facts claim, so that a test can check each claim."""

import inspect
from collections import namedtuple
from functools import cache

from games import facts


@cache
def _claim_type(sentence):
    return namedtuple(sentence.__name__, inspect.signature(sentence).parameters)


def claim_of(fact):
    """Return the fact's values as a named tuple, whose type is named after its kind."""
    return _claim_type(fact.words.func)(*fact.words.args, **fact.words.keywords)


def kinds_of_fact(*modules):
    return {
        name
        for module in modules
        for name, kind in inspect.getmembers(module, inspect.isfunction)
        if kind.__module__ == facts.__name__ and kind is not facts.fact
    }
