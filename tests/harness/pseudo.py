"""A made-up language with no plain letters in it, so that any English left over stands out."""

import gettext
import re
import string
from contextlib import contextmanager
from unittest.mock import patch

from games import words
from games.registry import GAMES
from scripts.catalogues import template
from tests.harness import simulator

_HEADER = rb'"Language-Team: Pseudo\n"'
LOCALE = "bg"  # whose own "and" and "or" have no plain letters either
_LETTERS = str.maketrans(
    string.ascii_letters, "áƀçďéƒğĥíĵķľɱñóρɋřšťúνŵχýžÁƁÇĎÉƑĞĤÍĴĶĽṀÑÓÞɊŘŠŤÚṼŴΧÝŽ"
)
_LEFT_ALONE = re.compile(r"(\{\w+\}|`[^`]*`)")
# Commands, links, Discord's own markup, and proper names.
_NO_LANGUAGE = re.compile(
    rf"`[^`]*`|https?://\S+|<[@#:ta][^>]*>|Birdtable|{'|'.join(g.name for g in GAMES.values())}"
)
_READ_BY_PLAYERS = ("content", "title", "description", "label", "placeholder", "text", "name")


def _disguised(message):
    pieces = _LEFT_ALONE.split(message)
    return "".join(p if i % 2 else p.translate(_LETTERS) for i, p in enumerate(pieces))


class _Catalogue(gettext.NullTranslations):
    def gettext(self, message):
        assert message in template(), f"no catalogue would have {message!r}"
        return _disguised(message)

    def ngettext(self, singular, plural, count):
        return _disguised(singular if count == 1 else plural)

    def pgettext(self, context, message):
        return _disguised(message)

    def npgettext(self, context, *forms):
        return self.ngettext(*forms)


@contextmanager
def everyone_speaks_it():
    usual, source, known = words.catalogue, words.catalogue_source, words.languages()
    with (
        patch.object(words, "languages", lambda: (*known, LOCALE)),
        patch.object(words, "catalogue_source", lambda it: _HEADER if it == LOCALE else source(it)),
        patch.object(words, "catalogue", lambda it: _Catalogue() if it == LOCALE else usual(it)),
        simulator.payloads_changed(lambda payload: payload.update(locale=LOCALE)),
    ):
        yield


def texts(value, key=None):
    """Every string in a request's body that a player reads."""
    if isinstance(value, dict):
        field = value.keys() >= {"name", "value"} and "custom_id" not in value and key == "fields"
        for name, item in value.items():
            if name != "emoji":
                yield from texts(item, "text" if field else name)
    elif isinstance(value, list):
        for item in value:
            yield from texts(item, key)
    elif isinstance(value, str) and key in _READ_BY_PLAYERS:
        yield value


def plain_words(text):
    if text in map(words.language_name, words.languages()):  # each is in its own language
        return []
    return re.findall("[A-Za-z]{2,}", _NO_LANGUAGE.sub("", text))
