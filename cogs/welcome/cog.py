"""The welcome panel, the list of commands, and `/help`."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.servers.store import GuildStore
from cogs.core.answer import Answer
from cogs.core.cog import Cog, answered, pressed
from cogs.delivery.sender import Sender
from cogs.delivery.transport import FAILURES
from cogs.delivery.venues import known_obstacles
from cogs.game_ui.ui import GameUIs
from cogs.lobby.messages import play_game_button
from cogs.messages.controls import find_button
from cogs.messages.draft import Draft, Embed, Row, address, button
from cogs.messages.text import lines, paragraphs
from cogs.tables.trouble import hidden_hand_text
from games.words import in_language, language_for, tr, translatable

log = logging.getLogger(__name__)

# The bot answers this many mentions a minute, in a channel and in a server.
_MENTION_LIMITS = ((1, commands.BucketType.channel), (5, commands.BucketType.guild))
_GAME_ROWS = 4  # A message has five rows, and the last is for other buttons.


def _mention_limits() -> list[commands.CooldownMapping[discord.Message]]:
    return [commands.CooldownMapping.from_cooldown(most, 60, per) for most, per in _MENTION_LIMITS]


@dataclass(eq=False)
class Help(Cog):
    client: commands.AutoShardedBot
    sender: Sender
    guilds: GuildStore
    panel: Callable[[], Draft]
    now: Callable[[], float]
    _limits: list[commands.CooldownMapping[discord.Message]] = field(
        default_factory=_mention_limits
    )

    @app_commands.command(description=translatable("What Birdtable can do"))
    @answered
    async def help(self, answer: Answer) -> None:
        # This is not in the embed, since its reader may have those off.
        await answer.private(replace(self.panel(), content=f"-# {hidden_hand_text()}"))

    @pressed("commands")
    async def list_commands(self, answer: Answer) -> None:
        await answer.private(commands_draft(self.client.tree.get_commands()))

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        guild, channel_id = message.guild, message.channel.id
        if guild is None or message.author.bot or not _mentions_the_bot(message, guild):
            return
        if known_obstacles(self.client, channel_id):
            return
        if not any(limit.update_rate_limit(message, self.now()) for limit in self._limits):
            await self._post(guild, channel_id, message.id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post the welcome. If Discord repeats the event, the message's nonce stops a duplicate."""
        # An earlier stay may have set them.
        for_games = (await self.guilds.settings(guild.id)).channels
        channels = [c for c in guild.text_channels if not known_obstacles(self.client, c.id)]

        def suitability(channel: discord.TextChannel) -> tuple[bool, ...]:
            for_chat = channel.permissions_for(guild.default_role).send_messages
            return channel.id in for_games, for_chat, channel == guild.system_channel

        if channels and guild.me:
            await self._post(guild, max(channels, key=suitability).id, guild.id, guild.me.joined_at)

    async def _post(self, guild: discord.Guild, channel_id: int, *nonce_parts: object) -> None:
        chosen = (await self.guilds.settings(guild.id)).language
        try:
            with in_language(chosen or language_for(guild.preferred_locale.value)):
                await self.sender.post(channel_id, self.panel(), *nonce_parts)
        except FAILURES as error:
            log.warning("a welcome did not reach Discord (%s)", type(error).__name__)


def _mentions_the_bot(message: discord.Message, guild: discord.Guild) -> bool:
    """Return whether the message mentions the bot or its role. A reply's ping does not count."""
    by_name = guild.me is not None and guild.me.id in message.raw_mentions
    return by_name or guild.self_role in message.role_mentions


def welcome_draft(uis: GameUIs, privacy_url: str | None, report_url: str | None) -> Draft:
    links = ((tr("Privacy"), privacy_url), (tr("Report a problem"), report_url))
    text = paragraphs(
        *(f"**{ui.rules.name}**\n{tr(ui.pitch)}" for ui in uis),
        " · ".join(f"[{label}]({url})" for label, url in links if url),
    )
    credits = (tr(ui.credit) for ui in uis)
    notice = " ".join([tr("An unofficial fan project, with its own art."), *credits])
    rows: list[Row] = [[] for _ in range(_GAME_ROWS)]
    for index, ui in enumerate(uis):
        learn = button(tr("Learn"), address("learn-open", ui.number), emoji="🎓")
        rows[index % _GAME_ROWS] += [play_game_button(ui), learn]
    more = [
        find_button(),
        button(tr("Open tables"), address("open-tables")),
        button(tr("Commands"), address("commands")),
    ]
    embed = Embed(tr("Welcome to Birdtable"), text, footer=notice)
    return Draft(embeds=[embed], rows=[*filter(None, rows), more])


def commands_draft(commands: Iterable[object]) -> Draft:
    """List every slash command, with each group's subcommands after it."""
    told = []
    for command in commands:
        if isinstance(command, app_commands.Command | app_commands.Group):
            inner = command.commands if isinstance(command, app_commands.Group) else ()
            names = " ".join(f"`{each.name}`" for each in inner)
            told.append(f"`/{command.name}` {tr(command.description)} {names}".rstrip())
    return Draft(embeds=[Embed(tr("Commands"), lines(*sorted(told)))])
