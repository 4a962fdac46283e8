"""A heap is a set of birds in one integer, with a byte a species, so heaps add in one step."""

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
def count(heap: int, species: int) -> int:
    return (heap >> (8 * species)) & 0xFF


@compiled
def birds(species: int, number: int) -> int:
    """A heap of one species."""
    return number << (8 * species)


@compiled
def running_totals(heap: int) -> int:
    return wrapped(heap, ONE_OF_EACH, 0)


@compiled
def size(heap: int) -> int:
    return count(running_totals(heap), KINDS - 1)


@compiled
def at_least(heap: int, other: int) -> int:
    """Return one bird of each species of which `heap` has at least as many as `other`."""
    return (wrapped(other, -1, heap | _TOP_BITS) >> 7) & ONE_OF_EACH


@compiled
def present(heap: int) -> int:
    """One bird of each species in the heap."""
    return at_least(heap, ONE_OF_EACH)


@compiled
def only(heap: int, kinds: int) -> int:
    """The part of a heap whose species are among `kinds`, which holds one bird of each."""
    return heap & wrapped(kinds, 0xFF, 0)


@compiled
def without(heap: int, kinds: int) -> int:
    return only(heap, ONE_OF_EACH - kinds)


@compiled
def larger(heap: int, other: int) -> int:
    """The larger count of each species."""
    ahead = at_least(heap, other)
    return only(heap, ahead) | without(other, ahead)
