"""Opening or finding a table: `/play`, `/challenge`, `/games`, and their buttons."""

from dataclasses import dataclass, replace
from typing import Any, Literal, cast

import discord
from discord import app_commands

from bot.errors import RefusalError
from bot.servers.store import GuildStore, ServerSettings
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Invitation, Pace, Venue
from bot.tables.service import ChannelTakenError, Opening
from bot.tables.store import TableStore
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import PACE_CHOICES, TableCog, answered, pressed
from cogs.core.listings import Listings
from cogs.core.roster import Roster, name_of
from cogs.core.server_rules import (
    public_language,
    require_capacity,
    require_games_allowed,
    require_hints_allowed,
    require_permissions,
)
from cogs.delivery.venues import venue_for_table
from cogs.game_ui.ui import GameUIs
from cogs.lobby.buttons import require_invitable
from cogs.lobby.messages import open_tables_draft, opponents_draft, tables_draft
from cogs.lobby.play_command import DESCRIPTIONS, game_options
from cogs.lobby.threads import NoThreadError, Request, TableThreads, may_open_thread
from cogs.messages.draft import Draft, numbered
from cogs.messages.levels import LEVEL_NUMBERS
from cogs.tables.status import hand_button
from games.base import AnyGame
from games.computers import Level
from games.words import in_language, tr, tr_plural, translatable


@dataclass(eq=False)
class Openings(TableCog):
    threads: TableThreads
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    store: TableStore
    access: Access
    listings: Listings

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
        host = await self.roster.sign_up(answer)
        seats = (host, *[Seat(level=cast(Level, level or "medium"))] * (computers or 0))
        language = public_language(server, answer)
        opening = Opening(rules, venue, seats, options, language, bool(computers))
        asked = {"level": level, "pace": pace, "hints": hints, "rated": rated, **own_options}
        request = Request(self.uis[game], {"computers": computers or None, **asked})
        await self._open(answer, server, opening, thread, request)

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
        invitation = Invitation(member.id, name_of(member), 0, member.name)
        request = Request(self.uis[game], {"pace": pace, "rated": rated}, member.id)
        await self._challenge(answer, request, invitation, thread)

    async def _challenge(
        self, answer: Answer, request: Request, invitation: Invitation, thread: bool | None
    ) -> None:
        venue, asked = venue_for_table(answer.interaction), request.options
        server = await self._server(answer, venue)
        await require_invitable(self.roster.members, venue.ruled_by, [invitation.user_id])
        options = self._options(venue, server, asked.get("pace"), None, asked.get("rated"))
        options = replace(options, locked=True, challenge=True)
        seats, language = (await self.roster.sign_up(answer),), public_language(server, answer)
        opening = Opening(request.ui.rules, venue, seats, options, language, invited=(invitation,))
        await self._open(answer, server, opening, thread, request)

    async def _server(self, answer: Answer, venue: Venue) -> ServerSettings:
        """Return the server's settings, or refuse if no table may be opened here."""
        require_capacity(self.runner.overload)
        server = await self.guilds.settings(venue.ruled_by)
        await require_games_allowed(self.runner.servers, server, venue, answer.interaction.channel)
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
        if hints:
            require_hints_allowed(server)
        stakes: Literal["rated", "casual", "hints"] = "rated"
        if rated is False:
            stakes = "casual"
        elif hints:
            stakes = "hints"
        usual = self.presenter.reach_of(venue).usual_pace(server.pace)
        options = Options(cast(Pace | None, pace), usual, hints is not False, server.hints)
        may_call = venue.bot_can_post and server.call_role is not None
        return replace(options, stakes=stakes, may_call=may_call)

    async def _open(
        self,
        answer: Answer,
        server: ServerSettings,
        opening: Opening,
        thread: bool | None,
        request: Request,
    ) -> None:
        venue, channel = opening.venue, answer.interaction.channel
        in_thread = isinstance(channel, discord.Thread)
        wanted = server.threads and not in_thread if thread is None else thread
        parent = await self.threads.parent_for(venue, channel) if wanted else None
        if thread and not (parent and venue.bot_can_post):
            raise RefusalError(tr("A thread can't be opened here. Leave `thread` out."))
        if venue.ladder is not None:
            await self.guilds.enrol(venue.ladder)
        if parent:
            require_permissions(answer, True, "create_public_threads")
            try:
                table = await self.threads.open(
                    answer, parent, opening, (parent.id, answer.user_id)
                )
            except NoThreadError as refusal:
                holder = await self.store.open_in(venue.channel_id)
                if holder and not holder.is_lone:
                    raise
                await answer.say(
                    tr(
                        "Discord would not open a thread (error {code}), so the table opens here.",
                        code=refusal.code,
                    )
                )
            else:
                await self._point_to(answer, table)
                return
        if venue.ruled_by is not None:
            require_permissions(answer, in_thread)
        try:
            table = await self.tables.open(opening)
        except ChannelTakenError as refusal:
            offered = may_open_thread(answer.interaction)
            await answer.say(str(refusal), request.button() if offered else None)
            return
        await self.presenter.post_table(answer, table)
        table = await self.presenter.reach_of(venue).introduce(answer.response, table)
        await self.presenter.offer_hand(answer, table)

    async def _point_to(self, answer: Answer, table: Table) -> None:
        game, where = table.rules.name, f"<#{table.channel_id}>"
        with in_language(table.language):
            news = tr("A table for {game} is open in {channel}.", game=game, channel=where)
        if await answer.public(Draft(news)) is None:
            await answer.say(news)

    @pressed("in-thread", private=True)
    async def in_thread(self, answer: Answer, game: int, opponent: int, *options: int) -> None:
        await self._in_thread(
            answer, Request.from_button(self.uis.numbered(game), opponent, options)
        )

    @pressed("like-in-thread", private=True)
    async def like_in_thread(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self._in_thread(answer, Request.like(table, self.uis[table.game]))

    async def _in_thread(self, answer: Answer, request: Request) -> None:
        async with self.runner.throttle.once(
            answer, tr("That table is open. `/games` leads to it.")
        ):
            if not request.opponent:
                await self.play(answer, request.ui.rules.id, thread=True, **request.options)
                return
            found = await self.roster.check(answer.venue.ladder or 0, [request.opponent])
            if (names := found.get(request.opponent)) is None:
                raise RefusalError(tr("I can't find them just now. Try `/challenge` again."))
            invitation = Invitation(request.opponent, names[0], 0, names[1])
            await self._challenge(answer, request, invitation, True)

    # Anyone may press the buttons below, on any message, so they never edit that message.

    @pressed("play")
    async def choose_opponents(self, answer: Answer, game: int) -> None:
        await answer.private(opponents_draft(self.uis.numbered(game), answer.venue.is_shared))

    @pressed("play-friends")
    async def play_friends(self, answer: Answer, game: int) -> None:
        await self._open_by_tap(answer, game)

    @pressed("play-computer")
    async def play_computer(self, answer: Answer, game: int, level: int) -> None:
        await self._open_by_tap(answer, game, computers=1, level=numbered(LEVEL_NUMBERS, level))

    async def _open_by_tap(self, answer: Answer, game: int, **options: Any) -> None:
        """A button has no `thread` option, so in a channel that is taken it opens one if it can."""
        rules, venue = self.uis.numbered(game).rules, answer.venue
        taken = await self.store.open_in(venue.channel_id) if venue.is_shared else None
        seat = taken.seat_of(answer.user_id) if taken else None
        if taken and seat is not None and taken.seats[seat].presence != "left":
            await answer.say(
                tr("You already have a seat in this channel. Play on, or `/leave` that table."),
                hand_button(taken.id) if taken.match else None,
            )
        elif taken is None or taken.is_lone:
            await self.play(answer, rules.id, **options)
        elif may_open_thread(answer.interaction):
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
        more = await self.listings.own(answer)  # What becomes a table meanwhile is then not missed.
        own = await self.store.seated(answer.user_id)
        await answer.private(tables_draft(own, answer.user_id, more))

    @pressed("open-tables")
    async def open_tables(self, answer: Answer) -> None:
        user_id, guild_id = answer.user_id, answer.venue.guild_id
        here = await self.store.readable_in(answer.venue.channel_id)
        near = await self.store.open_in_guild(guild_id) if guild_id else filter(None, [here])
        others = [
            table
            for table in near
            if table.seat_of(user_id) is None
            and table.venue.has_channel
            and await self.access.can_view(answer.interaction, table.venue.audience_id)
        ]
        more = [*await self.listings.own(answer), *await self.listings.nearby(answer)]
        own = await self.store.seated(user_id)
        await answer.private(open_tables_draft(own, others, user_id, self.uis, more))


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
