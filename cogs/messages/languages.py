"""The menu that chooses a language, for a person or a server."""

from collections.abc import Sequence

from bot.errors import UnknownButtonError
from cogs.messages.draft import Row, address, option, select
from games.words import language_name, languages, tr

AUTOMATIC = "auto"


def language_menu(action: str, chosen: str | None, automatic: str) -> Row:
    named = {AUTOMATIC: automatic} | {each: language_name(each) for each in languages()}
    options = [option(name, v, chosen=v == (chosen or AUTOMATIC)) for v, name in named.items()]
    return select(address(action), tr("Language"), options)


def picked_language(values: Sequence[str]) -> str | None:
    """Return the language that was picked, or None for automatic."""
    if len(values) != 1 or values[0] not in (AUTOMATIC, *languages()):
        raise UnknownButtonError
    return None if values[0] == AUTOMATIC else values[0]
