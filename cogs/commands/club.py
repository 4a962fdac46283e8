"""The ladder, players' records, and the list of your tables."""

from functools import partial

import discord
from discord import app_commands

from bot.club import standings
from bot.club.ratings import PROVISIONAL_GAMES
from bot.errors import RefusalError
from bot.tables.model import Table
from cogs.games.registry import FACES
from cogs.interactions.answer import Answer
from cogs.interactions.cog import GAME_CHOICES, Cog, answered, pressed
from cogs.interactions.router import UNKNOWN_BUTTON
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button
from cogs.messages.text import countdown, escape, lines, link, place
from cogs.pictures.charts import rating_chart
from cogs.pictures.picture import Picture
from games.computers import LEVELS
from games.registry import GAMES
from games.words import counted

_TABLES_LISTED = 20


class Club(Cog):
    @app_commands.command(description="This server's ratings")
    @app_commands.describe(game="Which game")
    @app_commands.choices(game=GAME_CHOICES)
    @answered
    async def leaderboard(self, answer: Answer, game: str) -> None:
        await answer.private(await self._ladder(answer, game, 0))

    @pressed("ladder")
    async def turn_page(self, answer: Answer, game: int, page: int, _: int) -> None:
        self.require_private(answer)
        if game >= len(GAMES):
            raise RefusalError(UNKNOWN_BUTTON)
        await answer.update(await self._ladder(answer, list(GAMES)[game], page))

    async def _ladder(self, answer: Answer, game: str, number: int) -> Draft:
        if answer.guild_id is None:
            raise RefusalError("Each server has its own leaderboard. Ask for it there.")
        server = await self.services.guilds.settings(answer.guild_id)
        database = self.services.database
        page = await standings.leaderboard(database, answer.guild_id, game, server.season, number)
        ranked = enumerate(page.entries, page.number * standings.PAGE_SIZE + 1)
        text = lines(
            "" if server.ratings else "Ratings are off in this server, so this list stands still.",
            *(
                f"**{rank}.** {escape(name)} · **{rating.shown}** · {counted(rating.games, 'game')}"
                + (" (provisional)" if rating.provisional else "")
                for rank, (name, rating) in ranked
            ),
            ""
            if page.entries
            else "No rated games yet. `/play` a friend, with no computers or hints, to get on it.",
        )
        footer = (
            f"Page {page.number + 1} of {page.pages}. "
            f"A rating is provisional until {PROVISIONAL_GAMES} games."
        )
        title = f"{GAMES[game].name} leaderboard · season {server.season}"
        index = list(GAMES).index(game)
        turns = (("Previous", page.number - 1), ("Next", page.number + 1))
        row = [
            button(
                label,
                address("ladder", index, max(to, 0), order),
                disabled=not 0 <= to < page.pages,
            )
            for order, (label, to) in enumerate(turns)
        ]
        embed = Embed(title, text, FACES[game].colour, footer=footer)
        return Draft(embeds=[embed], rows=[row] if page.pages > 1 else [])

    @app_commands.command(description="Games, wins, streak and rating")
    @app_commands.describe(member="Whose (yours unless you say)")
    @answered
    async def stats(self, answer: Answer, member: discord.User | None = None) -> None:
        user = member or answer.interaction.user
        if answer.guild_id is None and user.id != answer.user_id:
            raise RefusalError("In a DM I show only your own games. Ask in a server you share.")
        season = (await self.services.guilds.settings(answer.guild_id)).season
        embeds = []
        for game in GAMES:
            found = await standings.stats(
                self.services.database, user.id, game, answer.guild_id, season
            )
            if found.games:
                embeds.append(_stats_embed(game, found))
        name, where = escape(user.display_name), "in this server" if answer.guild_id else "anywhere"
        if embeds:
            await answer.private(Draft(f"**{name}**, counting games {where}:", embeds))
        else:
            await answer.say(f"**{name}** has not finished a game {where} yet. Try `/play`.")

    @app_commands.command(description="Your open tables, those waiting for you first")
    @answered
    async def games(self, answer: Answer) -> None:
        tables = await self.services.store.seated(answer.user_id)
        if not tables:
            await answer.say("You have no open tables. Start one with `/play`.")
            return
        tables.sort(key=lambda t: (t.waiting_for != t.seat_of(answer.user_id), t.deadline or 1e18))
        listed = [_table_line(table, answer.user_id) for table in tables[:_TABLES_LISTED]]
        more = len(tables) - len(listed)
        footer = f"And {more} more." if more else ""
        await answer.private(Draft(embeds=[Embed("Your tables", lines(*listed), footer=footer)]))


def _stats_embed(game: str, stats: standings.Stats) -> Embed:
    text = lines(
        f"{counted(stats.games, 'game')}, {counted(stats.wins, 'win')} "
        f"({stats.wins / stats.games:.0%}). Winning streak: {stats.streak}.",
        *(
            "Against {}: won {} of {}.".format(level, *stats.against[level])
            for level in LEVELS
            if level in stats.against
        ),
        f"Rating this season: **{stats.ratings[-1]}**" if stats.ratings else "",
    )
    picture = None
    if stats.ratings:
        alt = f"Rating over the latest games, from {stats.ratings[0]} to {stats.ratings[-1]}."
        picture = Picture(f"{game}-rating.png", alt, partial(rating_chart, stats.ratings))
    return Embed(GAMES[game].name, text, FACES[game].colour, picture=picture)


def _table_line(table: Table, user_id: int) -> str:
    seat = table.seat_of(user_id)
    if table.to_act is None:
        state = "in the lobby"
    elif seat is not None and not table.seats[seat].playing:
        state = "the autopilot has your seat"
    elif table.to_act == seat:
        until = f", ends {countdown(table.deadline)}" if table.deadline else ""
        state = f"**your turn**{until}"
    else:
        state = f"waiting for {escape(table.seats[table.to_act].name[:16])}"
    return f"[Open]({link(table)}) {place(table)} · {state}"
