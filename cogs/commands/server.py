"""`/settings`: a private panel for people with Manage Server."""

from collections.abc import Callable
from typing import Any

from discord import ButtonStyle, ChannelType, app_commands

from bot.errors import RefusalError
from bot.storage.guilds import ServerSettings
from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, answered, pressed
from cogs.interactions.router import UNKNOWN_BUTTON
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button, option, select
from cogs.messages.table import PACES
from cogs.messages.text import lines

_SWITCHES = ("threads", "hints", "ratings")  # buttons name one by its place, so add at the end
_CHANNEL_TYPES = (ChannelType.text, ChannelType.news, ChannelType.voice, ChannelType.forum)


class Server(Cog):
    @app_commands.command(description="This server's settings (needs Manage Server)")
    @answered
    async def settings(self, answer: Answer) -> None:
        await answer.private(_panel(await self.services.guilds.settings(_managed_guild(answer))))

    async def _change(
        self, answer: Answer, changes: Callable[[ServerSettings], dict[str, Any]]
    ) -> None:
        guild_id = _managed_guild(answer)
        self.require_private(answer)
        changed = await self.services.guilds.change(
            guild_id, lambda old: old.model_copy(update=changes(old))
        )
        await answer.update(_panel(changed))

    @pressed("set-channels")
    async def set_channels(self, answer: Answer) -> None:
        channels = tuple(int(value) for value in answer.chosen if value.isdecimal())
        await self._change(answer, lambda _: {"channels": channels})

    @pressed("set-pace")
    async def set_pace(self, answer: Answer) -> None:
        if len(answer.chosen) != 1 or answer.chosen[0] not in PACES:
            raise RefusalError(UNKNOWN_BUTTON)
        await self._change(answer, lambda _: {"pace": answer.chosen[0]})

    @pressed("set-switch")
    async def set_switch(self, answer: Answer, switch: int, on: int) -> None:
        if switch >= len(_SWITCHES):
            raise RefusalError(UNKNOWN_BUTTON)
        await self._change(answer, lambda _: {_SWITCHES[switch]: bool(on)})

    @pressed("season-ask")
    async def ask_season(self, answer: Answer) -> None:
        season = (await self.services.guilds.settings(_managed_guild(answer))).season
        self.require_private(answer)
        row = [
            button(f"Start season {season + 1}", address("season", season), ButtonStyle.danger),
            button("Cancel", address("season", 0)),
        ]
        text = "A new season empties the leaderboards, and cannot be undone. Games and wins stay."
        await answer.update(Draft(text, rows=[row]))

    @pressed("season")
    async def new_season(self, answer: Answer, ending: int) -> None:
        # The button names the season that it ends, so a second tap starts no third.
        await self._change(answer, lambda old: {"season": old.season + (old.season == ending)})


def _managed_guild(answer: Answer) -> int:
    if answer.guild_id is None:
        raise RefusalError(
            "Settings belong to a server, so ask there. Yours are in `/preferences`."
        )
    if not answer.interaction.permissions.manage_guild:
        raise RefusalError("Only people with the Manage Server permission can change the settings.")
    return answer.guild_id


def _panel(settings: ServerSettings) -> Draft:
    on = {name: getattr(settings, name) for name in _SWITCHES}
    word = {name: "on" if value else "off" for name, value in on.items()}
    channels = ", ".join(f"<#{channel}>" for channel in settings.channels) or "every channel"
    text = lines(
        f"**Games are allowed in:** {channels}",
        f"**Default pace:** {PACES[settings.pace]}",
        f"**Threads by default:** {word['threads']}",
        f"**Hints:** {word['hints']}",
        f"**Ratings:** {word['ratings']}, season {settings.season}",
    )
    channel_menu = {
        "type": 8,
        "custom_id": address("set-channels"),
        "placeholder": "Channels for games (none: all)",
        "channel_types": [kind.value for kind in _CHANNEL_TYPES],
        "min_values": 0,
        "max_values": 25,
        "default_values": [
            {"id": str(channel), "type": "channel"} for channel in settings.channels
        ],
    }
    paces = [option(name, pace, chosen=pace == settings.pace) for pace, name in PACES.items()]
    switches = [
        button(
            f"Turn {name} {'off' if value else 'on'}", address("set-switch", index, int(not value))
        )
        for index, (name, value) in enumerate(on.items())
    ]
    rows = [
        [channel_menu],
        select(address("set-pace"), "Default pace", paces),
        switches,
        [button("New season", address("season-ask"), ButtonStyle.danger)],
    ]
    return Draft(embeds=[Embed("Server settings", text)], rows=rows)
