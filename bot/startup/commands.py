"""Send Discord the slash commands only when they have changed, because it limits these calls."""

import asyncio
import hashlib
import json
import logging
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.errors import SetupError
from bot.startup.application import FAILURES, explain
from bot.storage.database import Database
from bot.storage.notes import read_note, write_note
from games.words import ENGLISH, catalogue, catalogue_source, language_for, languages

log = logging.getLogger(__name__)

_NOTE = "commands"
_SLASH, _ENTRY_POINT = 1, 4
_ENTRY_POINT_MISSING = 50240
_WAIT_SECONDS = 15.0  # discord.py sleeps through a rate limit, which here can last for hours.


class CommandSync:
    def __init__(self, tree: app_commands.CommandTree[Any], database: Database) -> None:
        self._tree, self._db = tree, database
        self._syncing: asyncio.Task[None] | None = None
        self.is_current = False  # Discord has this version's commands, and enforces their gates.

    async def run(self) -> None:
        """Sync the commands. A failure stops the start only if Discord has none at all."""
        tree = self._tree
        payload = [tree.client.application_id, *(c.to_dict(tree) for c in tree.get_commands())]
        # Hashing the whole catalogues is far quicker than translating the payload to hash it.
        parts = [
            json.dumps(payload, sort_keys=True).encode(),
            *map(catalogue_source, languages()[1:]),
        ]
        digest = hashlib.sha256(b"".join(parts)).hexdigest()
        last = await read_note(self._db, _NOTE)
        if last == digest:
            self.is_current = True
            return
        self._syncing = asyncio.create_task(self._sync(digest))
        try:
            await asyncio.wait_for(asyncio.shield(self._syncing), _WAIT_SECONDS)
        except FAILURES as error:
            if not self._syncing.done():
                log.warning("Discord is slow to take the slash commands, so play starts meanwhile")
                self._syncing.add_done_callback(_log_failure)
            elif await self._commands_exist(synced_before=last is not None):
                _log_failure(self._syncing)
            else:
                raise SetupError(f"The slash commands were not set up. {explain(error)}") from None

    async def stop(self) -> None:
        if self._syncing and self._syncing.cancel():
            await asyncio.wait([self._syncing])

    async def _sync(self, digest: str) -> None:
        await self._tree.set_translator(Translator())
        try:
            await self._tree.sync()
        except discord.HTTPException as error:
            if error.code != _ENTRY_POINT_MISSING:
                raise
            await self._sync_keeping_entry_point()
        await write_note(self._db, _NOTE, digest)
        self.is_current = True
        log.info("synced the slash commands")

    async def _sync_keeping_entry_point(self) -> None:
        """An application with Activities on has a command to launch one, which must be kept."""
        tree, client = self._tree, self._tree.client
        payload = [await c.get_translated_payload(tree, Translator()) for c in tree.get_commands()]
        payload += (each for each in await self._existing() if each.get("type") == _ENTRY_POINT)
        await client.http.bulk_upsert_global_commands(client.application_id, payload)

    async def _existing(self) -> list[Any]:
        """discord.py's own models cannot hold every type of command."""
        client = self._tree.client
        existing: list[Any] = await client.http.get_global_commands(client.application_id)
        return existing

    async def _commands_exist(self, synced_before: bool) -> bool:
        try:
            return any(each.get("type", _SLASH) == _SLASH for each in await self._existing())
        except FAILURES:
            return synced_before


def _log_failure(syncing: "asyncio.Task[None]") -> None:
    if not syncing.cancelled() and (error := syncing.exception()):
        log.warning("the slash commands stay as they were until the next start. %s", explain(error))


_TRANSLATED = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
    Location.choice_name,
)


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = language_for(locale.value)
        if language == ENGLISH or context.location not in _TRANSLATED:
            return None
        return catalogue(language).gettext(string.message)
