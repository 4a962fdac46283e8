"""The eight species. The rules know a bird by its index here, and a hand as eight counts."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

Counts = tuple[int, ...]


class Species(NamedTuple):
    id: str
    cards: int
    small_flock: int
    big_flock: int


_FILE = tomllib.loads((files("data") / "species.toml").read_text("utf-8"))
SPECIES = tuple(Species(**species) for species in _FILE["species"])
BIRDS = range(len(SPECIES))
IDS = tuple(species.id for species in SPECIES)
NOTHING: Counts = (0,) * len(SPECIES)
FULL_DECK: Counts = tuple(species.cards for species in SPECIES)


def tally(birds: Iterable[int], onto: Counts = NOTHING) -> Counts:
    counts = list(onto)
    for bird in birds:
        counts[bird] += 1
    return tuple(counts)


def spread(counts: Iterable[int]) -> list[int]:
    return [bird for bird, count in enumerate(counts) for _ in range(count)]


def flock_keeps(bird: int, count: int) -> int:
    """Return how many birds a flock of this size adds to a collection: 0, 1 or 2."""
    species = SPECIES[bird]
    return (count >= species.small_flock) + (count >= species.big_flock)
