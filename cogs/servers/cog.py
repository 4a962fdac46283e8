"""A server's settings, and the bot's joining and leaving it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import discord
from discord import ButtonStyle, ChannelType, Thread, app_commands
from discord.ext import commands

from bot.errors import RefusalError
from bot.lifecycle import Features
from bot.ratings.seasons import Seasons
from bot.servers.store import GuildStore, SeasonLength, ServerSettings
from bot.servers.time_zones import read_time_zone, time_zones
from bot.tables.model import Table
from bot.tables.play import under_server_hints
from bot.tables.service import TableService
from bot.tables.store import TableStore
from cogs.core.answer import Answer
from cogs.core.cog import Cog, Typed, answered, pressed, suggesting
from cogs.core.server_rules import Managers, game_channels, why_role_is_silent
from cogs.delivery.venues import lacking
from cogs.messages.controls import language_menu, picked_language
from cogs.messages.draft import Draft, Embed, address, button, numbered, option, select
from cogs.messages.text import countdown, lines
from cogs.tables.board import PACES
from games.words import tr, tr_in, translatable

_SWITCHES = ("threads", "hints", "ratings")  # Buttons name these by index, so add at the end.
_SEASON_LENGTHS: dict[str, tuple[SeasonLength | None, str]] = {
    "manual": (None, translatable("Seasons end by hand")),
    "monthly": ("monthly", translatable("Seasons end monthly")),
    "quarterly": ("quarterly", translatable("Seasons end quarterly")),
}
_CHANNEL_TYPES = (ChannelType.text, ChannelType.news, ChannelType.voice, ChannelType.forum)


@dataclass(eq=False)
class Server(Cog):
    guilds: GuildStore
    seasons: Seasons
    store: TableStore
    tables: TableService
    managers: Managers

    async def _time_zones(self, _: discord.Interaction) -> Mapping[str, str]:
        return {zone: zone.replace("_", " ") for zone in time_zones()}

    @app_commands.command(description=translatable("This server's settings (needs Manage Server)"))
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.describe(
        time_zone=translatable("Set the time zone in which typed times are read"),
        call_role=translatable("Name the role that Call players mentions"),
        remove_call_role=translatable("Have no such role, and no Call players button"),
    )
    @app_commands.autocomplete(time_zone=suggesting(_time_zones))
    @answered
    async def settings(
        self,
        answer: Answer,
        time_zone: Typed | None = None,
        call_role: discord.Role | None = None,
        remove_call_role: bool = False,
    ) -> None:
        await self.managers.passed_the_gate(answer)
        guild_id = await self.managers.guild_of(answer)
        if call_role and remove_call_role:
            raise RefusalError(tr("Choose `call_role` or `remove_call_role`, not both."))
        if call_role and call_role.is_default():
            raise RefusalError(
                tr("I never mention everyone. Pick a role that players can opt into.")
            )
        if time_zone:
            await self.guilds.change(guild_id, time_zone=read_time_zone(time_zone))
        if call_role or remove_call_role:
            await self._name_call_role(guild_id, call_role.id if call_role else None)
        await answer.private(await self._panel(answer, await self.guilds.settings(guild_id)))

    async def _panel(self, answer: Answer, settings: ServerSettings) -> Draft:
        return _panel(answer, await self.runner.servers.get(answer.venue.ladder or 0), settings)

    async def _name_call_role(self, guild_id: int, role_id: int | None) -> None:
        await self.guilds.change(guild_id, call_role=role_id)
        for table in await self.store.open_in_guild(guild_id):
            if table.status == "lobby" and table.venue.bot_can_post:
                await self.tables.change(
                    table.id, lambda t, _: t.with_options(may_call=role_id is not None)
                )

    async def _change(self, answer: Answer, changes: dict[str, Any]) -> None:
        guild_id = await self.managers.guild_of(answer)
        answer.require_private()
        changed = await self.guilds.change(guild_id, **changes)
        await answer.update(await self._panel(answer, changed))

    @pressed("set-channels")
    async def set_channels(self, answer: Answer) -> None:
        channels = tuple(int(value) for value in answer.chosen if value.isdecimal())
        await self._change(answer, {"channels": channels})

    @pressed("set-pace")
    async def set_pace(self, answer: Answer) -> None:
        await self._change(answer, {"pace": answer.one_chosen(PACES)})

    @pressed("set-language")
    async def set_language(self, answer: Answer) -> None:
        language = picked_language(answer.one_chosen())

        def reword(table: Table, _: float) -> Table:
            return replace(table, language=language or table.seats[table.host].language)

        await self._change(answer, {"language": language})
        for table in await self.store.open_in_guild(await self.managers.guild_of(answer)):
            await self.tables.change(table.id, reword)

    @pressed("set-switch")
    async def set_switch(self, answer: Answer, switch: int, on: int) -> None:
        await self._change(answer, {numbered(_SWITCHES, switch): bool(on)})
        # Open tables must show the stakes and the buttons that they now have.
        guild_id = await self.managers.guild_of(answer)
        hints = (await self.guilds.settings(guild_id)).hints
        for table in await self.store.open_in_guild(guild_id):
            await self.tables.rearrange(table.id, lambda t, _: under_server_hints(t, hints))

    @pressed("season-ask", private=True)
    async def ask_season(self, answer: Answer) -> None:
        season = (await self.guilds.settings(await self.managers.guild_of(answer))).season
        row = [
            button(
                tr("Start season {number}", number=season + 1),
                address("season", season),
                ButtonStyle.danger,
            ),
            button(tr("Cancel"), address("season", 0)),
        ]
        text = lines(
            tr(
                "A new season starts everyone at 1500 again, and cannot be undone. "
                "This season's leaderboards stay in `/leaderboard`."
            ),
            tr("I will post its podium in this channel.")
            if _can_post(answer)
            else tr("I can't post in this channel, so for a public podium, use another."),
        )
        await answer.update(Draft(text, rows=[row]))

    @pressed("season", private=True)
    async def new_season(self, answer: Answer, ending: int) -> None:
        # The button names the season that it ends, so that a second tap ends no other.
        guild_id = await self.managers.guild_of(answer)
        changed = await self.seasons.end(guild_id, ending, answer.venue.channel_id, answer.language)
        await answer.update(await self._panel(answer, changed))

    @pressed("set-seasons", private=True)
    async def set_seasons(self, answer: Answer) -> None:
        guild_id = await self.managers.guild_of(answer)
        length = _SEASON_LENGTHS[answer.one_chosen(_SEASON_LENGTHS)][0]
        if length and not _can_post(answer):
            raise RefusalError(
                tr("Podiums go to the channel where you choose this, and I can't post in this one.")
            )
        where = answer.venue.channel_id, answer.language
        await answer.update(
            await self._panel(answer, await self.seasons.schedule(guild_id, length, *where))
        )


def _can_post(answer: Answer) -> bool:
    in_thread = isinstance(answer.interaction.channel, Thread)
    return not lacking(answer.interaction.app_permissions, in_thread)


def _call_role_text(answer: Answer, guild: discord.Guild, role_id: int | None) -> str:
    if role_id is None:
        return tr("**Call players:** no role. `/settings call_role` names one.")
    text = tr("**Call players** mentions {role}.", role=f"<@&{role_id}>")
    obstacle = why_role_is_silent(answer, guild, role_id)
    return f"{text} ⚠️ {obstacle}" if obstacle else text


def _panel(answer: Answer, guild: discord.Guild, settings: ServerSettings) -> Draft:
    allowed = game_channels(guild, settings)
    plan = settings.season_schedule
    word = {True: tr_in("setting", "on"), False: tr_in("setting", "off")}
    channels = ", ".join(f"<#{channel}>" for channel in allowed) or tr("every channel")
    text = lines(
        tr("**Games are allowed in:** {channels}", channels=channels),
        tr("**Default pace:** {pace}", pace=tr(PACES[settings.pace])),
        tr(
            "**Time zone:** {zone}. `/settings time_zone` changes it.",
            zone=f"`{settings.time_zone}`" if settings.time_zone else tr("not chosen yet"),
        ),
        _call_role_text(answer, guild, settings.call_role),
        tr("**Threads by default:** {state}", state=word[settings.threads]),
        tr("**Hints:** {state}", state=word[settings.hints]),
        tr(
            "**Ratings:** {state}, season {number}",
            state=word[settings.ratings],
            number=settings.season,
        ),
        tr(
            "The season ends {when}, with its podium in {channel}.",
            when=countdown(plan.ends_at),
            channel=f"<#{plan.channel_id}>",
        )
        if plan
        else "",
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
    lengths = [
        option(tr(label), value, chosen=length == (plan and plan.length))
        for value, (length, label) in _SEASON_LENGTHS.items()
    ]
    rows = [
        [channel_menu],
        select(address("set-pace"), tr("Default pace"), paces),
        select(address("set-seasons"), tr("When seasons end"), lengths),
        language_menu("set-language", settings.language, tr("Each table in its host's language")),
        [
            *switches,
            button(tr("Daily results"), address("daily-channel")),
            button(tr("New season"), address("season-ask"), ButtonStyle.danger),
        ],
    ]
    return Draft(embeds=[Embed(tr("Server settings"), text)], rows=rows)


@dataclass(eq=False)
class Membership(commands.Cog):
    client: discord.AutoShardedClient
    guilds: GuildStore
    features: Features

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Catch up with servers joined or left while the bot was away."""
        for guild_id, was_member in (await self.guilds.membership()).items():
            member = self.client.get_guild(guild_id) is not None
            shard, mine = (guild_id >> 22) % (self.client.shard_count or 1), self.client.shard_ids
            if member == was_member or (mine is not None and shard not in mine):
                continue
            if member:
                await self.guilds.set_member(guild_id, True)
            else:
                await self.features.bot_removed(guild_id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.guilds.set_member(guild.id, True)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.features.bot_removed(guild.id)
