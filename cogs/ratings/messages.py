"""A server's leaderboard, and a person's statistics."""

from collections.abc import Sequence
from functools import partial

from bot.ratings.rating import PROVISIONAL_GAMES
from bot.ratings.standings import PAGE_SIZE, Against, Entry, Page, PastSeason, Stats, Title
from bot.servers.store import ServerSettings
from bot.tournaments.model import NAME_LENGTH
from cogs.game_ui.ui import GameUI
from cogs.messages.controls import page_buttons
from cogs.messages.draft import Draft, Embed, address, button
from cogs.messages.levels import level_name
from cogs.messages.nameless import shows_names, unless_hidden
from cogs.messages.text import countdown, escape, given_name, lines
from cogs.pictures.deferred import rating_chart
from cogs.pictures.picture import Picture
from games.base import View
from games.computers import LEVELS, Level
from games.words import percent, tr, tr_plural

MEDALS = ("🥇", "🥈", "🥉")
TITLES_NAMED = 5


def _games(count: int) -> str:
    return tr_plural("{count} game", "{count} games", count)


def entry_text(entry: Entry) -> str:
    name, rating = escape(given_name(entry.name)), entry.rating
    name = f"{name} ({escape(entry.handle)})" if unless_hidden(entry.handle) else name
    line = f"{name} · **{rating.shown}** · {_games(rating.games)}"
    return tr("{entry} (provisional)", entry=line) if rating.provisional else line


def _season_text(server: ServerSettings, season: int) -> str:
    if season < server.season:
        return tr("This season is over.")
    if not server.ratings:
        return tr("Ratings are off in this server, so this list stands still.")
    plan = server.season_schedule
    return tr("This season ends {when}.", when=countdown(plan.ends_at)) if plan else ""


def _leaderboard_embed(ui: GameUI[View], server: ServerSettings, season: int, page: Page) -> Embed:
    ranked = enumerate(page.entries, page.number * PAGE_SIZE + 1)
    empty = tr("Nobody played a rated game in it.")
    if season == server.season:
        empty = tr(
            "No rated games yet. `/play` a friend, with no computers or hints, to get on it."
        )
    text = lines(
        _season_text(server, season),
        lines(*(f"**{rank}.** {entry_text(entry)}" for rank, entry in ranked)) or empty,
    )
    footer = tr(
        "Page {number} of {count}. A rating is provisional until {games}.",
        number=page.number + 1,
        count=page.pages,
        games=_games(PROVISIONAL_GAMES),
    )
    title = tr("{game} leaderboard · season {number}", game=ui.rules.name, number=season)
    return Embed(title, text, ui.colour, footer=footer)


@shows_names
def leaderboard_draft(ui: GameUI[View], server: ServerSettings, season: int, page: Page) -> Draft:
    turns = ((tr("Previous"), page.number - 1), (tr("Next"), page.number + 1))
    paging = page_buttons(
        turns, page.number, page.pages, lambda to, at: address("ladder", ui.number, to, at, season)
    )
    share = button(tr("Share"), address("ladder-share", ui.number, page.number, season))
    seasons = [
        button(tr("Season {number}", number=other), address("ladder", ui.number, 0, 0, other))
        for other in (season - 1, season + 1)
        if 1 <= other <= server.season
    ]
    rows = [[*paging, share] if page.entries else [], seasons]
    embed = _leaderboard_embed(ui, server, season, page)
    return Draft(embeds=[embed], rows=[row for row in rows if row])


@shows_names
def shared_draft(
    name: str, ui: GameUI[View], server: ServerSettings, season: int, page: Page
) -> Draft:
    news = tr("{name} shared the leaderboard.", name=escape(given_name(name)))
    return Draft(news, [_leaderboard_embed(ui, server, season, page)])


@shows_names
def stats_draft(name: str, in_server: bool, found: Sequence[tuple[GameUI[View], Stats]]) -> Draft:
    name = escape(given_name(name))
    embeds = [_stats_embed(ui, stats) for ui, stats in found if stats.games or stats.titles]
    if not embeds:
        return Draft(
            tr("**{name}** has not finished a game in this server yet. Try `/play`.", name=name)
            if in_server
            else tr("**{name}** has not finished a game anywhere yet. Try `/play`.", name=name)
        )
    if in_server:
        return Draft(tr("**{name}**, counting games in this server:", name=name), embeds)
    return Draft(tr("**{name}**, counting games anywhere:", name=name), embeds)


def _against(level: Level, tally: Against) -> str:
    values = {"wins": tally.wins, "games": tally.games}
    return {
        "beginner": tr("Against beginner: won {wins} of {games}.", **values),
        "easy": tr("Against easy: won {wins} of {games}.", **values),
        "medium": tr("Against medium: won {wins} of {games}.", **values),
        "strong": tr("Against strong: won {wins} of {games}.", **values),
        "hard": tr("Against hard: won {wins} of {games}.", **values),
    }[level]


def _computers(stats: Stats) -> list[str]:
    met = [(level, stats.against[level]) for level in LEVELS if level in stats.against]
    beaten = [level_name(level) for level, tally in met if tally.beaten_unaided]
    return [
        *(_against(*each) for each in met),
        tr("Highest level beaten without hints: **{level}**", level=beaten[-1]) if beaten else "",
    ]


def _past_season(past: PastSeason) -> str:
    if past.place is None:
        return tr("Season {number}: rating {rating}", number=past.number, rating=past.rating)
    line = tr("Season {number}: place {place} of {players}, rating {rating}", **past._asdict())
    return f"{line} {MEDALS[past.place - 1]}" if past.place <= len(MEDALS) else line


def _titles(ui: GameUI[View], titles: Sequence[Title]) -> list[str]:
    if not titles:
        return []
    unnamed = tr("{game} tournament", game=ui.rules.name)
    return [
        tr_plural("**{count} tournament title**", "**{count} tournament titles**", len(titles)),
        *(
            f"🏆 {escape(unless_hidden(name), NAME_LENGTH) or unnamed} · <t:{int(won_at)}:d>"
            for name, won_at, _ in titles[:TITLES_NAMED]
        ),
    ]


def _stats_embed(ui: GameUI[View], stats: Stats) -> Embed:
    ratings = stats.ratings
    text = lines(
        tr(
            "{games}, {wins} ({share}). Winning streak: {streak}.",
            games=_games(stats.games),
            wins=tr_plural("{count} win", "{count} wins", stats.wins),
            share=percent(stats.wins / max(1, stats.games)),
            streak=stats.streak,
        ),
        *_computers(stats),
        tr("Rating this season: **{rating}**", rating=ratings[-1]) if ratings else "",
        *map(_past_season, stats.seasons),
        *_titles(ui, stats.titles),
    )
    picture = None
    if ratings:
        alt = tr(
            "Rating through this season, from {first} to {last}.",
            first=ratings[0],
            last=ratings[-1],
        )
        picture = Picture(
            f"{ui.rules.id}-rating.png", alt, partial(rating_chart, ratings, stats.rated_games)
        )
    return Embed(ui.rules.name, text, ui.colour, picture=picture)
