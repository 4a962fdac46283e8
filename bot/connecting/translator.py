"""Slash commands in each client's language. Their names stay, so that docs and friends agree."""

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from games.words import ENGLISH, catalogue, language_for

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
