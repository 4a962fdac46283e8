"""Opening tables: `/play`, and the rematch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

import discord

from bot.errors import RefusalError
from bot.storage.guilds import GuildStore, ServerSettings
from bot.storage.people import PeopleStore
from bot.table_service import Opening, TableService
from bot.tables import lobby
from bot.tables.model import Obstacle, Options, Seat, Table
from bot.tables.paces import Pace
from cogs.commands.play_command import game_options
from cogs.delivery.obstacles import lacking
from cogs.delivery.transport import Transport
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TableCog, pressed
from cogs.messages.draft import Draft
from cogs.messages.trouble import cannot_start
from games.base import AnyGame
from games.computers import Level
from games.words import listed, tr, tr_plural


@dataclass(eq=False)
class Openings(TableCog):
    client: discord.Client
    transport: Transport
    tables: TableService
    people: PeopleStore
    guilds: GuildStore
    games: Mapping[str, AnyGame]

    async def play(
        self,
        answer: Answer,
        game: str,
        computers: int | None = None,
        level: str | None = None,
        pace: str | None = None,
        thread: bool | None = None,
        hints: bool = True,
        **given: Any,
    ) -> None:
        rules, venue, channel = self.games[game], answer.venue, answer.interaction.channel
        own_options = game_options(rules, given, self.games)
        if not venue.bot_can_post:
            raise RefusalError(
                tr("I can't host a table in this chat. Ask in a server, or in my DM.")
            )
        server = await self.guilds.settings(venue.guild_id)
        _require_games_allowed(server, venue.channel_id, channel)
        if not venue.is_shared or (computers is None and level):
            computers = computers or 1
        _require_room_for_computers(rules, computers or 0)
        if thread and not isinstance(channel, discord.TextChannel):
            raise RefusalError(tr("A thread can't be opened here. Leave `thread` out."))
        host = await self.people.seat_for(answer.user_id, answer.name, answer.language)
        opening = Opening(
            rules,
            venue,
            (host, *[Seat(level=cast(Level, level or "medium"))] * (computers or 0)),
            Options(cast(Pace | None, pace), server.pace, hints and server.hints, own_options),
            answer.language,
            deal=bool(computers),
        )
        if venue.ladder is not None:
            await self.guilds.enrol(venue.ladder)
        if isinstance(channel, discord.TextChannel) and (
            server.threads if thread is None else thread
        ):
            await self._open_in_thread(answer, opening, channel)
            return
        if venue.guild_id is not None:
            _require_permissions(answer, isinstance(channel, discord.Thread))
        table = await self.tables.open(opening)
        await self.presenter.post_table(answer, table)
        await self.presenter.offer_hand(answer, table)

    async def _open_in_thread(
        self, answer: Answer, opening: Opening, channel: discord.TextChannel
    ) -> None:
        _require_permissions(answer, True, "create_public_threads")
        await self.tables.require_room(opening.venue, opening.seats)
        game = opening.rules.name
        try:
            async with self.transport.counted():
                thread = await channel.create_thread(
                    name=tr("{game} with {name}", game=game, name=answer.name),
                    type=discord.ChannelType.public_thread,
                )
        except discord.HTTPException as error:
            raise RefusalError(
                tr(
                    "Discord would not open a thread (error {code}). Try `thread:False`.",
                    code=error.code,
                )
            ) from None
        await self.tables.open(replace(opening, venue=replace(opening.venue, channel_id=thread.id)))
        news = tr("A table for {game} is open in {channel}.", game=game, channel=thread.mention)
        if await answer.public(Draft(news)) is None:
            await answer.say(news)

    @pressed("rematch")
    async def rematch(self, answer: Answer, table_id: int) -> None:
        finished = await self.finder.pressed(answer, table_id)
        server = await self.guilds.settings(finished.guild_id)
        channel = self.client.get_channel(finished.channel_id)
        _require_games_allowed(server, finished.channel_id, channel or answer.interaction.channel)
        opened: list[Table] = []

        async def accept() -> Table:
            table = await self.tables.change(
                table_id, lambda t, now: lobby.accept_rematch(t, answer.user_id, now)
            )
            if len(table.rematch_votes) < len(table.people):
                return table
            seats = [await self.people.as_preferred(lobby.seat_again(s)) for s in table.seats]
            opening = Opening(table.rules, table.venue, tuple(seats), table.options, table.language)
            opening = replace(opening, deal=True, host=table.host, rematch_of=table)
            opened.append(await self.tables.open(opening))
            return await self.tables.get(table_id)

        await self.presenter.respond(answer, finished, accept)
        for rematch in opened:
            await self.presenter.offer_hand(answer, rematch)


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


def _require_games_allowed(server: ServerSettings, channel_id: int, channel: object) -> None:
    if server.channels and not {channel_id, getattr(channel, "parent_id", 0)} & {*server.channels}:
        allowed = listed((f"<#{allowed}>" for allowed in server.channels), "or")
        raise RefusalError(
            tr("This server keeps games to certain channels. Play in {channels}.", channels=allowed)
        )


def _require_permissions(answer: Answer, in_thread: bool, *more: Obstacle) -> None:
    if missing := lacking(answer.interaction.app_permissions, in_thread, *more):
        raise RefusalError(cannot_start(missing))
