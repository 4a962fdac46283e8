"""Opening or finding a table: `/play`, `/challenge`, `/games`, and their buttons."""

from dataclasses import dataclass, replace
from typing import Any, Literal, cast

import discord
from discord import app_commands

from bot import metrics
from bot.errors import RefusalError
from bot.servers.store import GuildStore, ServerSettings
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Pace, Venue
from bot.tables.service import Opening, TableService
from bot.tables.store import TableStore
from cogs.core.answer import Answer
from cogs.core.cog import PACE_CHOICES, TableCog, answered, pressed
from cogs.core.roster import Roster, name_of
from cogs.core.server_rules import public_language, require_games_allowed, require_permissions
from cogs.delivery.transport import Transport
from cogs.delivery.venues import lacking, venue_for_table
from cogs.game_ui.ui import GameUIs
from cogs.lobby.buttons import require_invitable
from cogs.lobby.messages import open_tables_draft, opponents_draft, tables_draft
from cogs.lobby.play_command import DESCRIPTIONS, game_options
from cogs.messages.draft import Draft, numbered
from cogs.tables.status import hand_button
from games.base import AnyGame
from games.computers import LEVELS, Level
from games.words import in_language, tr, tr_plural, translatable


@dataclass(eq=False)
class Openings(TableCog):
    client: discord.Client
    transport: Transport
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    store: TableStore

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
        """Open a table, for `/play` or for a button that stands for it."""
        rules = self.uis[game].rules
        own_options = game_options(rules, given, [ui.rules for ui in self.uis])
        venue = venue_for_table(answer.interaction)
        server = await self._server(answer, venue)
        if not venue.is_shared or (computers is None and level):
            computers = computers or 1
        _require_room_for_computers(rules, computers or 0)
        if rated and computers:
            raise RefusalError(tr("A game with computers is never rated. Leave `rated` out."))
        options = replace(self._options(venue, server, pace, hints, rated), game=own_options)
        host = await self.roster.seat_for(answer)
        seats = (host, *[Seat(level=cast(Level, level or "medium"))] * (computers or 0))
        language = public_language(server, answer)
        opening = Opening(rules, venue, seats, options, language, bool(computers))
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
        venue = venue_for_table(answer.interaction)
        if not venue.is_shared:
            raise RefusalError(tr("Challenge them in a server you share. Here, `/play` plays me."))
        if member.bot or member.id == answer.user_id:
            raise RefusalError(
                tr("Challenge another person. For a computer, use `/play computers:1`.")
            )
        if venue.ruled_by is not None and not isinstance(member, discord.Member):
            raise RefusalError(tr("They are not in this server, so I can't hold a seat for them."))
        server = await self._server(answer, venue)
        await require_invitable(self.roster.members, venue.ruled_by, [member.id])
        options = replace(
            self._options(venue, server, pace, None, rated), locked=True, challenge=True
        )
        seats, invited = (await self.roster.seat_for(answer),), ((member.id, name_of(member)),)
        rules, language = self.uis[game].rules, public_language(server, answer)
        opening = Opening(rules, venue, seats, options, language, invited=invited)
        await self._open(answer, server, opening, thread)

    async def _server(self, answer: Answer, venue: Venue) -> ServerSettings:
        """Return the server's settings, or refuse if no table may be opened here."""
        if self.runner.overload.refuses_lobbies:
            metrics.REFUSED_LOBBIES.inc()
            raise RefusalError(
                tr(
                    "I have more games going than I can keep up with, so I can't open a table "
                    "just now. Try again in a minute."
                )
            )
        server = await self.guilds.settings(venue.ruled_by)
        require_games_allowed(self.client, server, venue, answer.interaction.channel)
        return server

    def _options(
        self,
        venue: Venue,
        server: ServerSettings,
        pace: str | None,
        hints: bool | None,
        rated: bool | None,
    ) -> Options:
        if rated and hints:
            raise RefusalError(
                tr("A rated game has no hints. Choose `rated` or `hints`, not both.")
            )
        if rated and (venue.ladder is None or not server.ratings):
            raise RefusalError(tr("There are no ratings here. Leave `rated` out."))
        stakes: Literal["rated", "casual", "hints"] = "rated"
        if rated is False:
            stakes = "casual"
        elif hints:
            stakes = "hints"
        allowed = server.hints and hints is not False
        usual = self.presenter.reach_of(venue).usual_pace(server.pace)
        return Options(cast(Pace | None, pace), usual, allowed, stakes=stakes)

    async def _open(
        self, answer: Answer, server: ServerSettings, opening: Opening, thread: bool | None
    ) -> None:
        venue, channel = opening.venue, answer.interaction.channel
        parent = channel if isinstance(channel, discord.TextChannel) else None
        if thread and not (parent and venue.bot_can_post):
            raise RefusalError(tr("A thread can't be opened here. Leave `thread` out."))
        if venue.ladder is not None:
            await self.guilds.enrol(venue.ladder)
        if parent and (server.threads if thread is None else thread):
            require_permissions(answer, True, "create_public_threads")
            table = await open_in_thread(self.tables, self.transport, parent, opening)
            game, where = table.rules.name, f"<#{table.channel_id}>"
            with in_language(table.language):
                news = tr("A table for {game} is open in {channel}.", game=game, channel=where)
            if await answer.public(Draft(news)) is None:
                await answer.say(news)
            return
        if venue.ruled_by is not None:
            require_permissions(answer, isinstance(channel, discord.Thread))
        table = await self.tables.open(opening)
        await self.presenter.post_table(answer, table)
        table = await self.presenter.reach_of(venue).introduce(answer.response, table)
        await self.presenter.offer_hand(answer, table)

    # Anyone may press the buttons below, on any message, so they never edit that message.

    @pressed("play")
    async def choose_opponents(self, answer: Answer, game: int) -> None:
        await answer.private(opponents_draft(self.uis.numbered(game), answer.venue.is_shared))

    @pressed("play-friends")
    async def play_friends(self, answer: Answer, game: int) -> None:
        await self._open_by_tap(answer, game)

    @pressed("play-computer")
    async def play_computer(self, answer: Answer, game: int, level: int) -> None:
        await self._open_by_tap(answer, game, computers=1, level=numbered(LEVELS, level))

    async def _open_by_tap(self, answer: Answer, game: int, **options: Any) -> None:
        """A button has no `thread` option, so in a channel that is taken it opens one if it can."""
        rules, venue = self.uis.numbered(game).rules, answer.venue
        taken = await self.store.open_in(venue.channel_id) if venue.is_shared else None
        if taken is None:
            await self.play(answer, rules.id, **options)
        elif taken.seat_of(answer.user_id) is not None:
            await answer.say(
                tr("You already have a seat in this channel. Play on, or `/leave` that table."),
                hand_button(taken.id) if taken.match else None,
            )
        elif _may_open_thread(answer.interaction):
            await self.play(answer, rules.id, thread=True, **options)
        else:
            await answer.say(
                tr("This channel already has a table, which `/table` shows. Join it, or wait.")
                if taken.match is None
                else tr("A game is going on in this channel. Play in another, or once it ends.")
            )

    @app_commands.command(description=translatable("Your open tables, those waiting for you first"))
    @answered
    async def games(self, answer: Answer) -> None:
        await answer.private(tables_draft(await self.store.seated(answer.user_id), answer.user_id))

    @pressed("open-tables")
    async def open_tables(self, answer: Answer) -> None:
        user_id, guild_id = answer.user_id, answer.venue.guild_id
        here = await self.store.readable_in(answer.venue.channel_id)
        near = await self.store.open_in_guild(guild_id) if guild_id else filter(None, [here])
        others = [
            table
            for table in near
            if table.seat_of(user_id) is None and _may_see(answer.interaction, table)
        ]
        own = await self.store.seated(user_id)
        await answer.private(open_tables_draft(own, others, user_id, self.uis))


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


class NoThreadError(RefusalError):
    def __init__(self, code: int) -> None:
        super().__init__(
            tr("Discord would not open a thread (error {code}). Try `thread:False`.", code=code)
        )


async def open_in_thread(
    tables: TableService, transport: Transport, channel: discord.TextChannel, opening: Opening
) -> Table:
    await tables.require_room(opening.venue, opening.seats)
    with in_language(opening.language):
        host = opening.seats[opening.host].name
        name = tr("{game} with {name}", game=opening.rules.name, name=host)
    try:
        async with transport.counted():
            thread = await channel.create_thread(name=name, type=discord.ChannelType.public_thread)
    except discord.HTTPException as error:
        raise NoThreadError(error.code) from None
    return await tables.open(replace(opening, venue=replace(opening.venue, channel_id=thread.id)))


def _may_open_thread(interaction: discord.Interaction) -> bool:
    missing = lacking(interaction.app_permissions, True, "create_public_threads")
    can_post = venue_for_table(interaction).bot_can_post
    return isinstance(interaction.channel, discord.TextChannel) and can_post and not missing


def _may_see(interaction: discord.Interaction, table: Table) -> bool:
    if table.channel_id == interaction.channel_id:
        return True
    guild, member = interaction.guild, interaction.user
    channel = guild.get_channel_or_thread(table.channel_id) if guild else None
    if isinstance(channel, discord.Thread):  # The bot does not know who is in a private thread.
        channel = None if channel.is_private() else channel.parent
    if channel is None or not isinstance(member, discord.Member):
        return False
    return channel.permissions_for(member).view_channel
