"""Counts of birds are packed into one integer, a byte a species, so that they add in one step."""

import numpy as np

from games.jit import compiled

KINDS = 8
ONE_OF_EACH = 0x0101010101010101
_TOP_BITS = ONE_OF_EACH * 0x80 - 2**64


@compiled
def wrapped(value: int, times: int, plus: int) -> int:
    """Multiply and add with wrap-around. Numba assumes that signed arithmetic never overflows."""
    return np.int64(np.uint64(value) * np.uint64(times) + np.uint64(plus))  # type: ignore[return-value]


@compiled
def count(counts: int, species: int) -> int:
    return (counts >> (8 * species)) & 0xFF


@compiled
def birds(species: int, number: int) -> int:
    """Return packed counts that hold only one species."""
    return number << (8 * species)


@compiled
def running_totals(counts: int) -> int:
    return wrapped(counts, ONE_OF_EACH, 0)


@compiled
def size(counts: int) -> int:
    return count(running_totals(counts), KINDS - 1)


@compiled
def at_least(counts: int, other: int) -> int:
    """Return one bird of each species of which `counts` has at least as many as `other`."""
    return (wrapped(other, -1, counts | _TOP_BITS) >> 7) & ONE_OF_EACH


@compiled
def present(counts: int) -> int:
    """Return one bird of each species that is counted."""
    return at_least(counts, ONE_OF_EACH)


@compiled
def only(counts: int, kinds: int) -> int:
    """Keep only the species that are among `kinds`, which holds one bird of each."""
    return counts & wrapped(kinds, 0xFF, 0)


@compiled
def without(counts: int, kinds: int) -> int:
    return only(counts, ONE_OF_EACH - kinds)


@compiled
def larger(counts: int, other: int) -> int:
    """Return the larger count of each species."""
    ahead = at_least(counts, other)
    return only(counts, ahead) | without(other, ahead)
