"""Bring every catalogue level with the source: `make catalogues`, or `make catalogues NEW=it`."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any

from babel.messages import Catalog, extract, pofile

ROOT = Path(__file__).parents[1]
LOCALES = ROOT / "data" / "locales"
_KEYWORDS = {
    "tr": None,
    "translatable": None,
    "tr_plural": (1, 2),
    "tr_in": ((1, "c"), 2),
    "tr_plural_in": ((1, "c"), 2, 3),
}


def _calls(
    file: IO[bytes], *_: Any, **__: Any
) -> Iterator[tuple[int, str, tuple[str, ...], list[str]]]:
    """An extractor for Babel. Its own misses calls inside f-strings and inside other calls."""
    for node in ast.walk(ast.parse(file.read())):
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in _KEYWORDS:
            given = tuple(getattr(each, "value", None) for each in node.args)
            if isinstance(given[0], str):
                yield node.lineno, name, tuple(g for g in given if isinstance(g, str)), []


@cache
def template() -> Catalog:
    """Every message in the source."""
    found = Catalog(project="Birdtable")
    for path in sorted(p for top in ("games", "bot", "cogs") for p in (ROOT / top).rglob("*.py")):
        messages = extract.extract_from_file(_calls, path, _KEYWORDS)
        for _, message, _, context in sorted(messages, key=lambda each: each[0]):
            where = [(path.relative_to(ROOT).as_posix(), None)]
            found.add(message, locations=where, context=context)
    return found


def read(language: str) -> Catalog:
    with (LOCALES / f"{language}.po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def write(language: str, catalogue: Catalog) -> None:
    with (LOCALES / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def main(new: list[str]) -> None:
    catalogues = {path.stem: read(path.stem) for path in LOCALES.glob("*.po")}
    for language in set(new) - catalogues.keys():
        locale = language.replace("-", "_")
        catalogues[language] = Catalog(locale, project="Birdtable", header_comment="", fuzzy=False)
    for language, catalogue in catalogues.items():
        # A near match would be marked fuzzy, and is more often wrong than right.
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        name = catalogue.locale.get_display_name()
        catalogue.language_team = name[0].upper() + name[1:]  # Menus offer it by this name.
        write(language, catalogue)


if __name__ == "__main__":
    main(sys.argv[1:])
