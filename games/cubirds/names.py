"""The species in the reader's language. Each has whole phrases, for gender and agreement."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from games.cubirds.species import BIRDS, IDS, Counts, tally
from games.words import (
    ENGLISH,
    cached_by_language,
    current_language,
    folded,
    in_language,
    listed,
    tr,
    tr_plural,
    tr_plural_in,
)


class _Phrases(NamedTuple):
    name: Callable[[], str]
    word: Callable[[], str]
    plural: Callable[[], str]
    yours: Callable[[], str]
    counted: Callable[[int], str]
    short: Callable[[int], str]


_PHRASES = {
    "flamingo": _Phrases(
        name=lambda: tr("Flamingo"),
        word=lambda: tr("flamingo"),
        plural=lambda: tr("flamingos"),
        yours=lambda: tr("your flamingos"),
        counted=lambda n: tr_plural("{count} flamingo", "{count} flamingos", n),
        short=lambda n: tr_plural_in("button", "{count} flamingo", "{count} flamingos", n),
    ),
    "owl": _Phrases(
        name=lambda: tr("Owl"),
        word=lambda: tr("owl"),
        plural=lambda: tr("owls"),
        yours=lambda: tr("your owls"),
        counted=lambda n: tr_plural("{count} owl", "{count} owls", n),
        short=lambda n: tr_plural_in("button", "{count} owl", "{count} owls", n),
    ),
    "toucan": _Phrases(
        name=lambda: tr("Toucan"),
        word=lambda: tr("toucan"),
        plural=lambda: tr("toucans"),
        yours=lambda: tr("your toucans"),
        counted=lambda n: tr_plural("{count} toucan", "{count} toucans", n),
        short=lambda n: tr_plural_in("button", "{count} toucan", "{count} toucans", n),
    ),
    "duck": _Phrases(
        name=lambda: tr("Duck"),
        word=lambda: tr("duck"),
        plural=lambda: tr("ducks"),
        yours=lambda: tr("your ducks"),
        counted=lambda n: tr_plural("{count} duck", "{count} ducks", n),
        short=lambda n: tr_plural_in("button", "{count} duck", "{count} ducks", n),
    ),
    "parrot": _Phrases(
        name=lambda: tr("Parrot"),
        word=lambda: tr("parrot"),
        plural=lambda: tr("parrots"),
        yours=lambda: tr("your parrots"),
        counted=lambda n: tr_plural("{count} parrot", "{count} parrots", n),
        short=lambda n: tr_plural_in("button", "{count} parrot", "{count} parrots", n),
    ),
    "magpie": _Phrases(
        name=lambda: tr("Magpie"),
        word=lambda: tr("magpie"),
        plural=lambda: tr("magpies"),
        yours=lambda: tr("your magpies"),
        counted=lambda n: tr_plural("{count} magpie", "{count} magpies", n),
        short=lambda n: tr_plural_in("button", "{count} magpie", "{count} magpies", n),
    ),
    "warbler": _Phrases(
        name=lambda: tr("Reed warbler"),
        word=lambda: tr("warbler"),
        plural=lambda: tr("reed warblers"),
        yours=lambda: tr("your reed warblers"),
        counted=lambda n: tr_plural("{count} reed warbler", "{count} reed warblers", n),
        short=lambda n: tr_plural_in("button", "{count} warbler", "{count} warblers", n),
    ),
    "robin": _Phrases(
        name=lambda: tr("Robin"),
        word=lambda: tr("robin"),
        plural=lambda: tr("robins"),
        yours=lambda: tr("your robins"),
        counted=lambda n: tr_plural("{count} robin", "{count} robins", n),
        short=lambda n: tr_plural_in("button", "{count} robin", "{count} robins", n),
    ),
}


def species_name(bird: int) -> str:
    """Return the name as it stands on a card, such as `Reed warbler`."""
    return _PHRASES[IDS[bird]].name()


def species_word(bird: int) -> str:
    """Return the short name for a list of species or cards, such as `warbler`."""
    return _PHRASES[IDS[bird]].word()


def species_plural(bird: int) -> str:
    """Return the plural with no article, such as `reed warblers`."""
    return _PHRASES[IDS[bird]].plural()


def your_birds(bird: int) -> str:
    """Return the object of a verb, such as `your reed warblers`."""
    return _PHRASES[IDS[bird]].yours()


@cached_by_language(1000)
def birds_in_words(bird: int, count: int) -> str:
    """Return a count and a name, such as `2 reed warblers`."""
    return _PHRASES[IDS[bird]].counted(count)


@cached_by_language(1000)
def short_name(bird: int, count: int) -> str:
    """Return a button's label, such as `2 warblers`."""
    return _PHRASES[IDS[bird]].short(count)


def cards_in_words(birds: Iterable[int]) -> str:
    """Return a list, such as `1 owl and 2 ducks`."""
    return _counts_in_words(tally(birds))


@cached_by_language(2000)
def _counts_in_words(counts: Counts) -> str:
    return listed(birds_in_words(bird, n) for bird, n in enumerate(counts) if n)


def typed_species(text: str) -> int | None:
    """The bird that a name or a label such as `2 robins` means, in English or this language."""
    key = folded(text)
    return _spellings(ENGLISH).get(key, _spellings(current_language()).get(key))


@cache
def _spellings(language: str) -> dict[str, int]:
    with in_language(language):
        return {
            folded(spelling) + ending: bird
            # Exact spellings come last, so that they overwrite the others.
            for ending in ("es", "s", "")
            for bird in BIRDS
            for spelling in (
                species_name(bird),
                species_word(bird),
                species_plural(bird),
                *(label(bird, n) for label in (birds_in_words, short_name) for n in (1, 2)),
            )
        }
