"""A server's leaderboard, and a person's statistics."""

from collections.abc import Sequence
from functools import partial

from bot.club.ratings import PROVISIONAL_GAMES
from bot.club.standings import PAGE_SIZE, Entry, Page, Stats
from bot.storage.guilds import ServerSettings
from cogs.game_ui.ui import GameUI
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button
from cogs.messages.text import escape, lines
from cogs.pictures.charts import rating_chart
from cogs.pictures.picture import Picture
from games.base import View
from games.computers import LEVELS, Level
from games.words import tr, tr_plural


def _games(count: int) -> str:
    return tr_plural("{count} game", "{count} games", count)


def _entry(rank: int, entry: Entry) -> str:
    name, rating = escape(entry.name) or tr("Player"), entry.rating
    name = f"{name} ({escape(entry.handle)})" if entry.handle else name
    line = f"**{rank}.** {name} · **{rating.shown}** · {_games(rating.games)}"
    return tr("{entry} (provisional)", entry=line) if rating.provisional else line


def leaderboard_draft(ui: GameUI[View], server: ServerSettings, page: Page) -> Draft:
    ranked = enumerate(page.entries, page.number * PAGE_SIZE + 1)
    text = lines(
        "" if server.ratings else tr("Ratings are off in this server, so this list stands still."),
        lines(*(_entry(rank, entry) for rank, entry in ranked))
        or tr("No rated games yet. `/play` a friend, with no computers or hints, to get on it."),
    )
    footer = tr(
        "Page {number} of {count}. A rating is provisional until {games}.",
        number=page.number + 1,
        count=page.pages,
        games=_games(PROVISIONAL_GAMES),
    )
    title = tr("{game} leaderboard · season {number}", game=ui.rules.name, number=server.season)
    turns = ((tr("Previous"), page.number - 1), (tr("Next"), page.number + 1))
    row = [
        button(
            label,
            address("ladder", ui.number, max(to, 0), order),
            disabled=not 0 <= to < page.pages,
        )
        for order, (label, to) in enumerate(turns)
    ]
    embed = Embed(title, text, ui.colour, footer=footer)
    return Draft(embeds=[embed], rows=[row] if page.pages > 1 else [])


def stats_draft(name: str, in_server: bool, found: Sequence[tuple[GameUI[View], Stats]]) -> Draft:
    name, embeds = escape(name), [_stats_embed(ui, stats) for ui, stats in found if stats.games]
    if not embeds:
        return Draft(
            tr("**{name}** has not finished a game in this server yet. Try `/play`.", name=name)
            if in_server
            else tr("**{name}** has not finished a game anywhere yet. Try `/play`.", name=name)
        )
    if in_server:
        return Draft(tr("**{name}**, counting games in this server:", name=name), embeds)
    return Draft(tr("**{name}**, counting games anywhere:", name=name), embeds)


def _against(level: Level, wins: int, games: int) -> str:
    return {
        "easy": tr("Against easy: won {wins} of {games}.", wins=wins, games=games),
        "medium": tr("Against medium: won {wins} of {games}.", wins=wins, games=games),
        "hard": tr("Against hard: won {wins} of {games}.", wins=wins, games=games),
    }[level]


def _stats_embed(ui: GameUI[View], stats: Stats) -> Embed:
    ratings = stats.ratings
    text = lines(
        tr(
            "{games}, {wins} ({share}). Winning streak: {streak}.",
            games=_games(stats.games),
            wins=tr_plural("{count} win", "{count} wins", stats.wins),
            share=f"{stats.wins / stats.games:.0%}",
            streak=stats.streak,
        ),
        *(_against(level, *stats.against[level]) for level in LEVELS if level in stats.against),
        tr("Rating this season: **{rating}**", rating=ratings[-1]) if ratings else "",
    )
    picture = None
    if ratings:
        alt = tr(
            "Rating over the latest games, from {first} to {last}.",
            first=ratings[0],
            last=ratings[-1],
        )
        picture = Picture(f"{ui.rules.id}-rating.png", alt, partial(rating_chart, ratings))
    return Embed(ui.rules.name, text, ui.colour, picture=picture)
