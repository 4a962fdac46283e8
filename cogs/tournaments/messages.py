"""A tournament's messages: the sign-up, which becomes the standings, and the post that ends it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from discord import ButtonStyle

from bot.tables.model import Table
from bot.times import DAY, HOUR, MINUTE
from bot.tournaments import progress, swiss
from bot.tournaments.model import (
    DRAW,
    FEWEST_ENTRANTS,
    MOST_ENTRANTS,
    NAME_LENGTH,
    ROUND_LENGTHS,
    WIN,
    Tournament,
    Wait,
)
from bot.tournaments.policy import TournamentPolicy
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Draft, Embed, Row, address, button, option, select
from cogs.messages.nameless import shows_names, unless_hidden
from cogs.messages.text import countdown, escape, lines, paragraphs, seat_names
from cogs.pictures.deferred import ranking_picture
from cogs.pictures.picture import Line, Picture
from cogs.tables.board import PACES
from cogs.tables.policy_ui import PolicyUI, ui_for
from games.base import View
from games.words import listed, tr, tr_in, tr_plural

PAGE_SIZE = 16
_MENU_SIZE = 25
_PICTURED, _IN_WORDS = 8, 3  # More rows would make the picture so tall that Discord shrinks it.


def title(name: str, game: str) -> str:
    return escape(unless_hidden(name), NAME_LENGTH) or tr("{game} tournament", game=game)


def entrant_names(tournament: Tournament) -> list[str]:
    """Return each entrant's name, not yet escaped."""
    return seat_names([each.seat for each in tournament.entrants])


def _who(tournament: Tournament) -> list[str]:
    return list(map(escape, entrant_names(tournament)))


def points_text(halves: int) -> str:
    whole, half = divmod(halves, WIN)
    return f"{whole or ''}½" if half else str(whole)


def page_of(tournament: Tournament, user_id: int) -> int:
    own, order = tournament.entrant_of(user_id), [s.entrant for s in swiss.standings(tournament)]
    return order.index(own) // PAGE_SIZE if own is not None and own in order else 0


@shows_names
def tournament_draft(tournament: Tournament, ui: GameUI[View], page: int = 0) -> Draft:
    listing = _entrants(tournament) if not tournament.rounds else _standings(tournament)
    pages = max(1, -(-len(listing) // PAGE_SIZE))
    page = min(page, pages - 1)
    text = paragraphs(
        lines(f"**{title(tournament.name, ui.rules.name)}**", _stage(tournament)),
        _waits(tournament) if tournament.is_open else "",
        lines(*listing[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]),
    )
    footer = lines(
        tr("A win or a bye is 1 point. In brackets: opponents' points, which break ties.")
        if tournament.rounds
        else "",
        tr("Page {number} of {count}.", number=page + 1, count=pages) if pages > 1 else "",
    )
    fields = [(tr("How it works"), _rules(tournament, ui))] if tournament.is_open else []
    turns = [
        button(label, address("cup-page", tournament.id, to))
        for label, to in ((tr("Previous"), page - 1), (tr("Next"), page + 1))
        if 0 <= to < pages
    ]
    embed = Embed(f"🏆 {ui.rules.name}", text, ui.colour, fields, footer)
    return Draft(embeds=[embed], rows=[row for row in (_buttons(tournament), turns) if row])


def _buttons(tournament: Tournament) -> Row:
    if not tournament.is_open:
        return []
    enter = button(
        tr_in("tournament", "Enter"), address("cup-enter", tournament.id), ButtonStyle.success
    )
    begin = button(tr("Begin"), address("cup-begin", tournament.id), ButtonStyle.primary)
    return [
        *([enter] if tournament.takes_entries else []),
        button(tr_in("tournament", "Withdraw"), address("cup-withdraw", tournament.id)),
        *([begin] if tournament.status == "sign_up" else []),
        button(tr("Manage"), address("cup-manage", tournament.id)),
    ]


def _rules(tournament: Tournament, ui: GameUI[View]) -> str:
    limit = ROUND_LENGTHS[tournament.pace]
    if limit >= DAY:
        length = tr_plural("{count} day", "{count} days", int(limit // DAY))
    else:
        length = tr_plural("{count} minute", "{count} minutes", int(limit // MINUTE))
    return lines(
        tr("Each round you play one person on a similar score. Nobody is knocked out."),
        tr(PACES[tournament.pace]),
        ui.rules.house_rules(2, ui.rules.match_options),
        tr(
            "A round lasts {length} at most: then whoever has used more clock loses.", length=length
        ),
        tr("Miss two turns out of three and you lose the game, and are withdrawn."),
    )


def _stage(tournament: Tournament) -> str:
    if tournament.status == "cancelled":
        return cancelled_text(tournament)
    if tournament.status == "finished":
        return tr("Final standings")
    if tournament.status == "playing":
        number = max(1, len(tournament.rounds))
        return lines(
            tr("Round {number} of {count}", number=number, count=tournament.length),
            tr("You can still enter, and play from the next round.")
            if tournament.takes_entries
            else "",
        )
    return lines(
        tr(
            "Tap **Enter** to play: I will send you your hand each round. "
            "An organiser taps **Begin** when {fewest} to {most} people are in.",
            fewest=FEWEST_ENTRANTS,
            most=MOST_ENTRANTS,
        ),
        tr_plural("It has {count} round.", "It has {count} rounds.", tournament.length)
        if tournament.length
        else "",
    )


def cancelled_text(tournament: Tournament) -> str:
    return {
        "organiser": tr("An organiser cancelled this tournament."),
        "never_begun": tr("This tournament was cancelled, as nobody began it within a month."),
        "no_threads": tr("This tournament was cancelled, as I could not open its threads."),
        "hidden": tr("This tournament was cancelled, as too few entrants can view its channel."),
        "channel_gone": tr("This tournament was cancelled, as its channel is gone."),
    }[tournament.cancelled_because or "organiser"]


def _waits(tournament: Tournament) -> str:
    waits = {each.wait.cause: each.wait for each in tournament.pairings if each.wait}
    return lines(*(f"⚠️ {_wait_text(tournament, wait)}" for wait in waits.values()))


def _wait_text(tournament: Tournament, wait: Wait) -> str:
    when = countdown(progress.wait_ends_at(tournament, wait))
    if wait.cause == "player_busy":
        everyone = [each for p in tournament.pairings if p.wait for each in p.wait.busy]
        return tr(
            "No room for another open table: {names}. Finish or `/leave` one of your `/games`, "
            "or you count as a no-show {when}.",
            names=listed(_who(tournament)[each] for each in everyone[:3]),
            when=when,
        )
    if wait.cause == "server_full":
        return tr(
            "This server is at its limit of open tables, so some games wait for one to finish. "
            "If none does, they count as draws {when}.",
            when=when,
        )
    if wait.cause == "no_permission":
        return tr(
            "I need the Create Public Threads permission here to open the tables. "
            "Unless a moderator grants it, the tournament is cancelled {when}.",
            when=when,
        )
    return tr(
        "Discord would not open a thread, so I keep trying. "
        "If it never does, that game starts without one {when}.",
        when=when,
    )


def _entrants(tournament: Tournament) -> list[str]:
    who = _who(tournament)
    return [f"**{n}.** {who[each]}" for n, each in enumerate(tournament.active, 1)]


def _standings(tournament: Tournament) -> list[str]:
    found, who = [], _who(tournament)
    for place, entrant, points, opponents in swiss.standings(tournament):
        score = f"**{points_text(points)}** ({points_text(opponents)})"
        parts = (who[entrant], score, *_news(tournament, entrant))
        found.append(f"**{place}.** {' · '.join(parts)}")
    return found


def _news(tournament: Tournament, entrant: int) -> list[str]:
    """Describe their game in this round, and say whether they have dropped out."""
    out, news = tournament.entrants[entrant].out, []
    pairing = next((each for each in tournament.pairings if entrant in each.players), None)
    if tournament.is_open and tournament.rounds[-1].bye == entrant:
        news.append(tr("has a bye this round"))
    elif tournament.is_open and pairing and pairing.points:
        results = {WIN: tr("won this round"), DRAW: tr("drew this round"), 0: tr("lost this round")}
        news.append(results[pairing.points[pairing.players.index(entrant)]])
    elif tournament.is_open and pairing:
        where = f"<#{pairing.thread_id}>" if pairing.thread_id else "`/hand`"
        news.append(where if pairing.table_id else tr("waits for a table"))
    if out in ("removed", "barred"):
        news.append(tr_in("entrant", "removed"))
    elif out:
        news.append(tr("did not show up") if out == "no_show" else tr_in("entrant", "withdrew"))
    return news


@shows_names
def manage_draft(tournament: Tournament, note: str = "") -> Draft:
    """Draft the organiser's panel. It lists those who withdrew too, as they could still win."""
    names = entrant_names(tournament)
    people = [
        option(names[index], str(entrant.seat.user_id))
        for index in tournament.field
        if (entrant := tournament.entrants[index]).seat.user_id and entrant.out != "removed"
    ]
    menus = [
        select(
            address("cup-remove", tournament.id, first),
            tr("Remove an entrant"),
            people[first : first + _MENU_SIZE],
        )
        for first in range(0, len(people), _MENU_SIZE)
    ]
    cancel = button(
        tr("Cancel the tournament"), address("cup-cancel", tournament.id, 0), ButtonStyle.danger
    )
    text = tr("Someone you remove plays no more rounds, can't come back, and can't be champion.")
    return Draft(paragraphs(note, text), rows=[*menus, [cancel]])


@shows_names
def removal_draft(tournament: Tournament, ui: GameUI[View], user_id: int) -> Draft:
    text = tr(
        "{mention} an organiser removed you from **{name}**.",
        mention=f"<@{user_id}>",
        name=title(tournament.name, ui.rules.name),
    )
    return Draft(text, mentions=[user_id])


@shows_names
def outside_draft(tournament: Tournament, ui: GameUI[View]) -> Draft:
    text = tr(
        "You can no longer view the channel of **{name}**, so I have withdrawn you from it.",
        name=title(tournament.name, ui.rules.name),
    )
    return Draft(text)


def plain_thread_name(tournament: Tournament, index: int) -> str:
    """A pairing's thread begins with this. It is unique, so the thread can be found again by it."""
    number = f"{index + 1}{'b' if tournament.pairings[index].dealt_again else ''}"
    return tr("Round {round}, table {number}", round=len(tournament.rounds), number=number)


def thread_name(tournament: Tournament, index: int) -> str:
    first, second = (entrant_names(tournament)[each] for each in tournament.pairings[index].players)
    table = plain_thread_name(tournament, index)
    name = tr("{table}: {first} v {second}", table=table, first=first, second=second)
    # Discord allows 100 UTF-16 code units.
    return name.encode("utf-16-le")[:200].decode("utf-16-le", "ignore").strip()


@shows_names
def end_draft(tournament: Tournament, ui: GameUI[View]) -> Draft:
    name = title(tournament.name, ui.rules.name)
    if tournament.status == "cancelled":
        return Draft(embeds=[Embed(text=lines(f"**{name}**", cancelled_text(tournament)))])
    champions, standings = swiss.champions(tournament), swiss.standings(tournament)
    user_ids = [tournament.entrants[each].seat.user_id for each in champions]
    news = tr("The tournament is over, with no champion.")
    if champions:
        news = "🏆 " + tr_plural(
            "{names} is the champion!",
            "{names} share the title!",
            len(champions),
            names=listed(f"<@{each}>" if each else tr("A former player") for each in user_ids),
        )
    names = entrant_names(tournament)
    rows = [
        Line(
            place,
            names[entrant],
            tournament.entrants[entrant].seat.handle,
            points_text(points),
            points_text(opponents),
            entrant in champions,
        )
        for place, entrant, points, opponents in standings[:_PICTURED]
    ]
    text = lines(
        f"**{name}**",
        tr("It ended early, as too few players were left.")
        if len(tournament.rounds) != tournament.length
        else "",
        *(f"**{row.place}.** {escape(row.name)} · **{row.score}**" for row in rows[:_IN_WORDS]),
    )
    rest = len(standings) - len(rows)
    footer = tr_plural("and {count} more player", "and {count} more players", rest) if rest else ""
    heading = tr("{game} · final standings", game=ui.rules.name)
    draw = partial(ranking_picture, heading, (tr("Points"), tr("Tie-break")), rows, footer)
    alt = tr("The final standings: {names}.", names=listed(row.name for row in rows))
    embed = Embed(text=text, colour=ui.colour, picture=Picture("standings.png", alt, draw))
    more = button(tr("Full standings"), address("cup-page", tournament.id, 0))
    return Draft(news, [embed], [[more]], mentions=[each for each in user_ids if each])


def _duration(seconds: float) -> str:
    hours, rest = divmod(int(seconds), HOUR)
    minutes_and_seconds = str(timedelta(seconds=rest)).partition(":")[2]
    return f"{hours}:{minutes_and_seconds}" if hours else minutes_and_seconds.removeprefix("0")


@dataclass(frozen=True)
class TournamentUI(PolicyUI):
    policy: TournamentPolicy

    def limit_text(self, table: Table, who: Sequence[str]) -> str:
        used = zip(who, self.policy.used, strict=True)
        times = listed(f"{name} {_duration(each)}" for name, each in used)
        if table.is_open:
            return "⏱️ " + tr(
                "The round ends {when}, and whoever has used more clock then loses: {times}.",
                when=countdown(self.policy.ends_at),
                times=times,
            )
        if len(table.result.winners) > 1:
            return tr("The round's time ran out with the clocks level, so it is a draw.")
        return tr(
            "The round's time ran out, and {name} won by using less clock: {times}.",
            name=who[table.result.winners[0]],
            times=times,
        )

    def missed_turn_text(self) -> str:
        return tr(
            "You ran out of time, so the autopilot made your last move. "
            "Miss one more of your next two and you lose, and are withdrawn."
        )


ui_for.register(TournamentPolicy, TournamentUI)
