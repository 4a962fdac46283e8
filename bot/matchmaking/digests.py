"""Blocks and incidents name a person by a keyed digest, so being forgotten lifts neither."""

import secrets
from collections.abc import Callable
from functools import partial

from bot.digests import keyed_digest
from bot.storage.database import Database
from bot.storage.notes import read_note
from bot.storage.schema import notes

Digest = Callable[[int], str]
_KEY = "matchmaking key"


async def open_digests(database: Database) -> Digest:
    while (key := await read_note(database, _KEY)) is None:
        new = database.insert(notes).values(name=_KEY, value=secrets.token_hex(32))
        await database.write(new.on_conflict_do_nothing())  # Another process may come first.
    return partial(keyed_digest, key)
