"""Opening tables: `/play`, and the rematch."""

from dataclasses import replace
from typing import cast

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.errors import RefusalError
from bot.storage.guilds import ServerSettings
from bot.tables import lobby
from bot.tables.model import Options, Pace, Table
from cogs.delivery.obstacles import lacking
from cogs.interactions.answer import Answer
from cogs.interactions.cog import GAME_CHOICES, Cog, answered, pressed
from cogs.messages.draft import Draft
from cogs.messages.table import PACES
from games.astrobirdz.state import MAX_HANDS
from games.computers import LEVELS, Level
from games.registry import GAMES
from games.words import listed

_MOST_COMPUTERS = max(game.max_players for game in GAMES.values()) - 1


class Opening(Cog):
    @app_commands.command(description="Open a table, for friends to join or against computers")
    @app_commands.describe(
        game="Which game",
        computers="Start at once against this many computers",
        level="How well the computers play (medium unless you say)",
        pace="How long a turn may take",
        thread="Open the table in a new thread",
        hints="Whether players may ask for hints",
        hands="Astrobirdz house rule: a series of this many hands, for total points",
    )
    @app_commands.choices(
        game=GAME_CHOICES,
        level=[Choice(name=level, value=level) for level in LEVELS],
        pace=[Choice(name=name, value=pace) for pace, name in PACES.items()],
    )
    @answered
    async def play(
        self,
        answer: Answer,
        game: str,
        computers: Range[int, 0, _MOST_COMPUTERS] | None = None,
        level: str | None = None,
        pace: str | None = None,
        thread: bool | None = None,
        hints: bool = True,
        hands: Range[int, 1, MAX_HANDS] = 1,
    ) -> None:
        if hands > 1 and game != "astrobirdz":
            raise RefusalError("`hands` is an Astrobirdz house rule. Leave it out for this game.")
        in_dm, channel = answer.guild_id is None, answer.interaction.channel
        server = await self.services.guilds.settings(answer.guild_id)
        _require_games_allowed(server, answer.channel_id, channel)
        options = Options(cast(Pace | None, pace), server.pace, hints and server.hints, hands)
        if in_dm or (computers is None and level):
            computers = computers or 1
        table = await self._seated(answer, game, options, computers or 0, level or "medium")
        can_branch = isinstance(channel, discord.TextChannel)
        if thread and not can_branch:
            raise RefusalError("A thread can't be opened here. Leave `thread` out.")
        if answer.guild_id is not None:
            await self.services.guilds.enrol(answer.guild_id)
        if isinstance(channel, discord.TextChannel) and (
            server.threads if thread is None else thread
        ):
            await self._open_in_thread(answer, table, channel)
            return
        if not in_dm:
            _require_permissions(answer, isinstance(channel, discord.Thread))
        await self.presenter.post_table(
            answer, table.id, in_dm, lambda: self.services.tables.open(table)
        )
        await self.presenter.offer_hand(answer, table)

    async def _seated(
        self, answer: Answer, game: str, options: Options, computers: int, level: str
    ) -> Table:
        """A table not yet stored: a lobby, or with computers a game already dealt."""
        if computers >= GAMES[game].max_players:
            most = GAMES[game].max_players - 1
            raise RefusalError(f"{GAMES[game].name} has room for {most} computers beside you.")
        now = self.services.now()
        host = await self.services.people.seat_for(answer.user_id, answer.name)
        where = (answer.guild_id, answer.channel_id)
        table = Table(answer.interaction.id, game, *where, (host,), options, now)
        for _ in range(computers):
            table = lobby.add_computer(table, answer.user_id, cast(Level, level), now)
        if computers:
            table = (await self.services.tables.dealer(table, answer.user_id))(table, now)
        return table

    async def _open_in_thread(
        self, answer: Answer, table: Table, channel: discord.TextChannel
    ) -> None:
        _require_permissions(answer, True, "create_public_threads")
        await self.services.tables.require_room(table)
        await self.desk.wire.count_call()
        try:
            thread = await channel.create_thread(
                name=f"{table.rules.name} with {answer.name}",
                type=discord.ChannelType.public_thread,
            )
        except discord.HTTPException as error:
            raise RefusalError(
                f"Discord would not open a thread (error {error.code}). Try `thread:False`."
            ) from None
        table = await self.services.tables.open(replace(table, channel_id=thread.id))
        news = f"A table for {table.rules.name} is open in {thread.mention}."
        if await answer.public(Draft(news)) is None:
            await answer.say(news)

    @pressed("rematch")
    async def rematch(self, answer: Answer, table_id: int) -> None:
        finished = await self.presenter.table_pressed(answer, table_id)
        server = await self.services.guilds.settings(finished.guild_id)
        channel = self.desk.client.get_channel(finished.channel_id)
        _require_games_allowed(server, finished.channel_id, channel or answer.interaction.channel)
        tables, people = self.services.tables, self.services.people

        async def accept() -> Table:
            table = await tables.change(
                table_id, lambda t, now: lobby.accept_rematch(t, answer.user_id, now)
            )
            if len(table.rematch_votes) < len(table.people):
                return table
            seats = [
                replace(await people.seat_for(seat.user_id, seat.name), wins=seat.wins)
                if seat.user_id
                else seat
                for seat in table.seats
            ]
            await tables.rematch(table, answer.interaction.id, tuple(seats))
            return await tables.get(table_id)

        await self.presenter.respond(answer, finished, accept)
        if rematch := await self.services.store.load(answer.interaction.id):
            await self.presenter.offer_hand(answer, rematch)


def _require_games_allowed(server: ServerSettings, channel_id: int, channel: object) -> None:
    if server.channels and not {channel_id, getattr(channel, "parent_id", 0)} & {*server.channels}:
        allowed = listed((f"<#{allowed}>" for allowed in server.channels), "or")
        raise RefusalError(f"This server keeps games to certain channels. Play in {allowed}.")


def _require_permissions(answer: Answer, in_thread: bool, *more: str) -> None:
    if missing := lacking(answer.interaction.app_permissions, in_thread, *more):
        raise RefusalError(f"{missing} here before a game can start. Ask a moderator to grant it.")
