"""Words in the reader's language, through gettext.

Whatever a player reads is one whole message with named placeholders, such as
`tr("{name} drew {cards}.", name=..., cards=...)`. A placeholder takes a name, a number or a noun
phrase, never a clause. Messages are looked up when they are used, in the language that
`in_language` has set for this task, so keep their text only through `cached_by_language`. The
default is English.
"""

import gettext
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from importlib.resources import files
from typing import Any, Literal, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

ENGLISH = "en"
_CATALOGUES = files("data") / "locales"
_LATIN_LETTER = re.compile(r"LATIN (?:(?:SMALL|CAPITAL|LETTER|DOTLESS) )+([A-Z])(?: WITH .*)?")
_language = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    """English, and each language that has a catalogue, such as `pt-BR.po`."""
    names = (entry.name for entry in _CATALOGUES.iterdir())
    return (ENGLISH, *sorted(name.removesuffix(".po") for name in names if name.endswith(".po")))


def language_for(locale: str) -> str:
    """Return the language for one of Discord's locales, such as `es-419`."""
    family = locale.partition("-")[0]
    return next((each for each in (locale, family) if each in languages()), ENGLISH)


def current_language() -> str:
    return _language.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    before = _language.set(language)
    try:
        yield
    finally:
        _language.reset(before)


def cached_by_language(most: int | None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function's results for each language. It must take only positional arguments."""

    def decorate(words: Callable[P, T]) -> Callable[P, T]:
        kept = lru_cache(most)(lambda language, *values: cast(Any, words)(*values))
        return cast(Callable[P, T], wraps(words)(lambda *values: kept(_language.get(), *values)))

    return decorate


def language_name(language: str) -> str:
    """Return the language's name in that language, so that its speakers can find it."""
    if language == ENGLISH:
        return "English"
    # Babel knows it too, but would keep a megabyte about each language that it is asked to name.
    return (
        catalogue_source(language).partition(b'"Language-Team: ')[2].partition(b"\\n")[0].decode()
    )


def catalogue_source(language: str) -> bytes:
    return (_CATALOGUES / f"{language}.po").read_bytes()


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """The catalogue is compiled in memory, so that installing needs no build step."""
    if language == ENGLISH or language not in languages():
        return gettext.NullTranslations()
    # These are slow to import, and English needs neither.
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    mofile.write_mo(compiled, pofile.read_po(io.BytesIO(catalogue_source(language))))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def tr(message: str, /, **values: object) -> str:
    return catalogue(_language.get()).gettext(message).format_map(values)


def tr_plural(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate into the plural form for `count`, which also fills the placeholder `{count}`."""
    message = catalogue(_language.get()).ngettext(singular, plural, count)
    return message.format(count=count, **values)


def tr_in(context: str, message: str, /, **values: object) -> str:
    """Translate a short message that has several senses in English. `context` says which."""
    return catalogue(_language.get()).pgettext(context, message).format_map(values)


def tr_plural_in(context: str, singular: str, plural: str, count: int, /, **values: object) -> str:
    message = catalogue(_language.get()).npgettext(context, singular, plural, count)
    return message.format(count=count, **values)


def translatable(message: str) -> str:
    """Mark a constant for the catalogue. Pass it through `tr` wherever it is shown."""
    return message


def listed(items: Iterable[str], joiner: Literal["and", "or"] = "and") -> str:
    """This and `percent` do without Babel, whose data would take 5 MB in every process."""
    *first, last = list(items) or [""]
    parts = {"first": ", ".join(first), "last": last}
    if not first:
        return last
    return (
        tr("{first} and {last}", **parts) if joiner == "and" else tr("{first} or {last}", **parts)
    )


def percent(share: float) -> str:
    return tr("{number}%", number=round(share * 100))


def tidied(text: str) -> str:
    """Reduce typed text to plain lower-case words and numbers, with one space between them.

    Accents, invisible characters, punctuation and symbols go. A minus sign stays, since dropping
    it would be a guess.
    """
    plain = "".join(map(_plain_character, unicodedata.normalize("NFKD", text)))
    return " ".join(re.findall(r"(?:(?<!\S)-)?[0-9]+|[^\W\d_]+", plain.casefold()))


def _plain_character(character: str) -> str:
    name = unicodedata.name(character, "")
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or name.endswith("FILLER"):
        return ""
    if character.isdecimal():
        return str(int(character))
    # Letters such as a dotless i or a barred o do not decompose, but their names give them away.
    letter = _LATIN_LETTER.fullmatch(name)
    return letter[1] if letter else character


def folded(text: str) -> str:
    """Reduce a typed name to its plain letters, for matching."""
    return "".join(filter(str.isalpha, tidied(text)))
