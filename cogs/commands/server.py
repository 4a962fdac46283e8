"""`/settings`: a private panel for people with Manage Server."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from discord import ButtonStyle, ChannelType, app_commands

from bot.errors import RefusalError, UnknownButtonError
from bot.storage.guilds import GuildStore, ServerSettings
from cogs.commands.server_rules import game_channels
from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, answered, pressed
from cogs.messages.address import address, numbered
from cogs.messages.draft import Draft, Embed, button, option, select
from cogs.messages.lobby import PACES
from cogs.messages.text import lines
from games.words import tr, tr_in, translatable

_SWITCHES = ("threads", "hints", "ratings")  # buttons name one by its place, so add at the end
_CHANNEL_TYPES = (ChannelType.text, ChannelType.news, ChannelType.voice, ChannelType.forum)


@dataclass(eq=False)
class Server(Cog):
    guilds: GuildStore

    @app_commands.command(description=translatable("This server's settings (needs Manage Server)"))
    @answered
    async def settings(self, answer: Answer) -> None:
        await answer.private(_panel(answer, await self.guilds.settings(_managed_guild(answer))))

    async def _change(
        self, answer: Answer, changes: Callable[[ServerSettings], dict[str, Any]]
    ) -> None:
        guild_id = _managed_guild(answer)
        answer.require_private()
        changed = await self.guilds.change(
            guild_id, lambda old: old.model_copy(update=changes(old))
        )
        await answer.update(_panel(answer, changed))

    @pressed("set-channels")
    async def set_channels(self, answer: Answer) -> None:
        channels = tuple(int(value) for value in answer.chosen if value.isdecimal())
        await self._change(answer, lambda _: {"channels": channels})

    @pressed("set-pace")
    async def set_pace(self, answer: Answer) -> None:
        if len(answer.chosen) != 1 or answer.chosen[0] not in PACES:
            raise UnknownButtonError
        await self._change(answer, lambda _: {"pace": answer.chosen[0]})

    @pressed("set-switch")
    async def set_switch(self, answer: Answer, switch: int, on: int) -> None:
        name = numbered(_SWITCHES, switch)
        await self._change(answer, lambda _: {name: bool(on)})

    @pressed("season-ask")
    async def ask_season(self, answer: Answer) -> None:
        season = (await self.guilds.settings(_managed_guild(answer))).season
        answer.require_private()
        row = [
            button(
                tr("Start season {number}", number=season + 1),
                address("season", season),
                ButtonStyle.danger,
            ),
            button(tr("Cancel"), address("season", 0)),
        ]
        text = tr(
            "A new season empties the leaderboards, and cannot be undone. Games and wins stay."
        )
        await answer.update(Draft(text, rows=[row]))

    @pressed("season")
    async def new_season(self, answer: Answer, ending: int) -> None:
        # The button names the season that it ends, so a second tap starts no third.
        await self._change(answer, lambda old: {"season": old.season + (old.season == ending)})


def _managed_guild(answer: Answer) -> int:
    if answer.venue.ladder is None:
        raise RefusalError(
            tr("Settings belong to a server, so ask there. Yours are in `/preferences`.")
        )
    if not answer.interaction.permissions.manage_guild:
        raise RefusalError(
            tr("Only people with the Manage Server permission can change the settings.")
        )
    return answer.venue.ladder


def _panel(answer: Answer, settings: ServerSettings) -> Draft:
    allowed = game_channels(answer.interaction.guild, settings)
    word = {True: tr_in("setting", "on"), False: tr_in("setting", "off")}
    channels = ", ".join(f"<#{channel}>" for channel in allowed) or tr("every channel")
    text = lines(
        tr("**Games are allowed in:** {channels}", channels=channels),
        tr("**Default pace:** {pace}", pace=tr(PACES[settings.pace])),
        tr("**Threads by default:** {state}", state=word[settings.threads]),
        tr("**Hints:** {state}", state=word[settings.hints]),
        tr(
            "**Ratings:** {state}, season {number}",
            state=word[settings.ratings],
            number=settings.season,
        ),
    )
    channel_menu = {
        "type": 8,
        "custom_id": address("set-channels"),
        "placeholder": tr("Channels for games (none: all)"),
        "channel_types": [kind.value for kind in _CHANNEL_TYPES],
        "min_values": 0,
        "max_values": 25,
        "default_values": [{"id": str(channel), "type": "channel"} for channel in allowed],
    }
    paces = [option(tr(name), pace, chosen=pace == settings.pace) for pace, name in PACES.items()]
    labels = {
        "threads": tr("Turn threads off") if settings.threads else tr("Turn threads on"),
        "hints": tr("Turn hints off") if settings.hints else tr("Turn hints on"),
        "ratings": tr("Turn ratings off") if settings.ratings else tr("Turn ratings on"),
    }
    switches = [
        button(labels[name], address("set-switch", index, int(not getattr(settings, name))))
        for index, name in enumerate(_SWITCHES)
    ]
    rows = [
        [channel_menu],
        select(address("set-pace"), tr("Default pace"), paces),
        switches,
        [button(tr("New season"), address("season-ask"), ButtonStyle.danger)],
    ]
    return Draft(embeds=[Embed(tr("Server settings"), text)], rows=rows)
