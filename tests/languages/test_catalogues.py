"""Each catalogue is whole, current and safe to format."""

import ast
import re
import string
from collections import Counter

import pytest
from babel.messages import Catalog

from games.words import ENGLISH, in_language, languages, tr_plural
from scripts.catalogues import ROOT, read, template

TRANSLATED = [language for language in languages() if language != ENGLISH]


def forms(value):
    return value if isinstance(value, tuple | list) else (value,)


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name is not None}


def commands(text):
    return Counter(re.findall(r"`[^`]*`", text))


def faults(catalogue, source):
    def key(message):
        return message.context, forms(message.id)

    wanted = {key(message) for message in source if message.id}
    present = {key(message): message for message in catalogue if message.id}
    yield from (f"missing: {each}" for each in wanted - present.keys())
    yield from (f"stale: {each}" for each in present.keys() - wanted)
    yield from (f"stale: {each}" for each in catalogue.obsolete)
    for (_, english), message in present.items():
        texts = forms(message.string)
        if message.fuzzy:
            yield f"fuzzy: {english}"
        if not all(texts) or len(texts) != (catalogue.num_plurals if message.pluralizable else 1):
            yield f"a form is missing: {english}"
        for text in filter(None, texts):
            if placeholders(text) not in map(placeholders, english):
                yield f"wrong placeholders: {text}"
            if commands(text) not in map(commands, english) or text.count("**") % 2:
                yield f"wrong commands or markup: {text}"


def test_the_five_languages_are_there():
    assert {"en", "fr", "de", "es", "pt-BR"} <= set(languages())


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_has_no_fault(language):
    assert list(faults(read(language), template())) == [], "try `make catalogues`"


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_button_is_called_by_its_label(language):
    catalogue = read(language)
    plain = {m.id: m.string for m in catalogue if m.id and not (m.context or m.pluralizable)}
    wrong = [
        (plain[label], text)
        for message in catalogue
        for label in re.findall(r"\*\*([A-Z][^*{]+)\*\*", forms(message.id)[0])
        for text in forms(message.string)
        if label in plain and plain[label].lower() not in text.lower()
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("fault", "message", "text", "flags"),
    [
        ("missing", "Other", "Autre", ()),
        ("stale", "Other", "Autre", ()),
        ("fuzzy", "Hi {name}", "Salut {name}", ("fuzzy",)),
        ("a form is missing", "Hi {name}", "", ()),
        ("a form is missing", ("{count} owl", "{count} owls"), ("{count} hibou", ""), ()),
        ("wrong placeholders", "Hi {name}", "Salut {nom}", ()),
        ("wrong placeholders", "Hi {name}", "Salut {name.__class__}", ()),
    ],
)
def test_each_kind_of_fault_is_found(fault, message, text, flags):
    source, catalogue = Catalog(), Catalog("fr")
    source.add("Hi {name}")
    catalogue.add(message, text, flags=flags)
    assert fault in {found.partition(":")[0] for found in faults(catalogue, source)}


@pytest.mark.parametrize("language", TRANSLATED)
def test_zero_and_a_million_take_the_right_forms(language):
    with in_language(language):
        none, one, two, million = (
            tr_plural("{count} owl", "{count} owls", count).split()[-1]
            for count in (0, 1, 2, 10**6)
        )
    assert none == (one if language in ("fr", "pt-BR") else two)
    assert one != two == million != "owls"


def labels_in_the_source():
    """Each message that is handed straight to a control, with that control's limit."""
    limits = {"button": 80, "Choice": 80, "option": 100, "select": 150, "ask": 45}
    for path in (ROOT / "cogs").rglob("*.py"):
        calls = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call))
        for call in calls:
            limit = limits.get(getattr(call.func, "id", getattr(call.func, "attr", "")))
            direct = (each for each in call.args if isinstance(each, ast.Call | ast.IfExp))
            for node in (node for each in direct for node in ast.walk(each)) if limit else ():
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value, limit


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_label_fits_with_the_longest_name(language):
    catalogue, checked = read(language), 0
    for english, limit in labels_in_the_source():
        for text in forms(catalogue[english].string) if english and english in catalogue else ():
            assert len(re.sub(r"\{\w+\}", "100", text.replace("{name}", "W" * 32))) <= limit, text
            checked += 1
    assert checked > 100
