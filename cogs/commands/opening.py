"""Opening tables: `/play` and `/challenge`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

import discord
from discord import app_commands

from bot.errors import RefusalError
from bot.storage.guilds import GuildStore, ServerSettings
from bot.table_service import Opening, TableService
from bot.tables.model import Obstacle, Options, Seat
from bot.tables.paces import Pace
from cogs.commands.manage import require_invitable
from cogs.commands.play_command import DESCRIPTIONS, PACE_CHOICES, game_options
from cogs.commands.roster import Roster, name_of
from cogs.commands.server_rules import require_games_allowed
from cogs.commands.threads import open_in_thread
from cogs.delivery.obstacles import lacking
from cogs.delivery.transport import Transport
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TableCog, answered
from cogs.messages.draft import Draft
from cogs.messages.trouble import cannot_start
from games.base import AnyGame
from games.computers import Level
from games.words import tr, tr_plural, translatable


@dataclass(eq=False)
class Openings(TableCog):
    client: discord.Client
    transport: Transport
    tables: TableService
    guilds: GuildStore
    roster: Roster
    games: Mapping[str, AnyGame]

    async def play(
        self,
        answer: Answer,
        game: str,
        computers: int | None = None,
        level: str | None = None,
        pace: str | None = None,
        thread: bool | None = None,
        hints: bool | None = None,
        rated: bool | None = None,
        **given: Any,
    ) -> None:
        """For the command, or for a button that stands for it."""
        rules = self.games[game]
        own_options = game_options(rules, given, self.games)
        server = await self._server(answer)
        if not answer.venue.is_shared or (computers is None and level):
            computers = computers or 1
        _require_room_for_computers(rules, computers or 0)
        if rated and computers:
            raise RefusalError(tr("A game with computers is never rated. Leave `rated` out."))
        options = replace(_options(answer, server, pace, hints, rated), game=own_options)
        host = await self.roster.seat_for(answer)
        seats = (host, *[Seat(level=cast(Level, level or "medium"))] * (computers or 0))
        opening = Opening(rules, answer.venue, seats, options, answer.language, bool(computers))
        await self._open(answer, server, opening, thread)

    @app_commands.command(description=translatable("Open a table for two, with a seat held"))
    @app_commands.describe(
        member=translatable("Whom to play"),
        **{name: DESCRIPTIONS[name] for name in ("game", "pace", "rated", "thread")},
    )
    @app_commands.choices(pace=PACE_CHOICES)
    @answered
    async def challenge(
        self,
        answer: Answer,
        member: discord.User,
        game: str,
        pace: str | None = None,
        rated: bool | None = None,
        thread: bool | None = None,
    ) -> None:
        venue = answer.venue
        if not venue.is_shared:
            raise RefusalError(tr("Challenge them in a server you share. Here, `/play` plays me."))
        if member.bot or member.id == answer.user_id:
            raise RefusalError(
                tr("Challenge another person. For a computer, use `/play computers:1`.")
            )
        if venue.guild_id is not None and not isinstance(member, discord.Member):
            raise RefusalError(tr("They are not in this server, so I can't hold a seat for them."))
        server = await self._server(answer)
        await require_invitable(self.roster.members, venue.guild_id, [member.id])
        options = replace(_options(answer, server, pace, None, rated), locked=True, challenge=True)
        seats, invited = (await self.roster.seat_for(answer),), ((member.id, name_of(member)),)
        opening = Opening(self.games[game], venue, seats, options, answer.language, invited=invited)
        await self._open(answer, server, opening, thread)

    async def _server(self, answer: Answer) -> ServerSettings:
        """Its settings, if a table may be opened here."""
        if not answer.venue.bot_can_post:
            raise RefusalError(
                tr("I can't host a table in this chat. Ask in a server, or in my DM.")
            )
        server = await self.guilds.settings(answer.venue.guild_id)
        require_games_allowed(self.client, server, answer.venue, answer.interaction.channel)
        return server

    async def _open(
        self, answer: Answer, server: ServerSettings, opening: Opening, thread: bool | None
    ) -> None:
        venue, channel = answer.venue, answer.interaction.channel
        if thread and not isinstance(channel, discord.TextChannel):
            raise RefusalError(tr("A thread can't be opened here. Leave `thread` out."))
        if venue.ladder is not None:
            await self.guilds.enrol(venue.ladder)
        if isinstance(channel, discord.TextChannel) and (
            server.threads if thread is None else thread
        ):
            _require_permissions(answer, True, "create_public_threads")
            table = await open_in_thread(self.tables, self.transport, channel, opening)
            game, where = table.rules.name, f"<#{table.channel_id}>"
            news = tr("A table for {game} is open in {channel}.", game=game, channel=where)
            if await answer.public(Draft(news)) is None:
                await answer.say(news)
            return
        if venue.guild_id is not None:
            _require_permissions(answer, isinstance(channel, discord.Thread))
        table = await self.tables.open(opening)
        await self.presenter.post_table(answer, table)
        await self.presenter.offer_hand(answer, table)


def _options(
    answer: Answer, server: ServerSettings, pace: str | None, hints: bool | None, rated: bool | None
) -> Options:
    if rated and hints:
        raise RefusalError(tr("A rated game has no hints. Choose `rated` or `hints`, not both."))
    if rated and (answer.venue.ladder is None or not server.ratings):
        raise RefusalError(tr("There are no ratings here. Leave `rated` out."))
    stakes: Literal["rated", "casual", "hints"] = "rated"
    if rated is False:
        stakes = "casual"
    elif hints:
        stakes = "hints"
    allowed = server.hints and hints is not False
    return Options(cast(Pace | None, pace), server.pace, allowed, stakes=stakes)


def _require_room_for_computers(rules: AnyGame, computers: int) -> None:
    if computers >= rules.max_players:
        raise RefusalError(
            tr_plural(
                "{game} has room for {count} computer beside you.",
                "{game} has room for {count} computers beside you.",
                rules.max_players - 1,
                game=rules.name,
            )
        )


def _require_permissions(answer: Answer, in_thread: bool, *more: Obstacle) -> None:
    if missing := lacking(answer.interaction.app_permissions, in_thread, *more):
        raise RefusalError(cannot_start(missing))
