"""An event's main message: the sign-up, which becomes the standings."""

from collections.abc import Iterator, Sequence
from itertools import islice

from discord import ButtonStyle

from bot.tables.parts import is_live
from bot.times import MINUTE
from bot.tournaments import progress, schedule
from bot.tournaments.model import FEWEST_ENTRANTS, MOST_ENTRANTS, Tournament, Wait
from bot.tournaments.nights import SeasonLine
from bot.tournaments.policy import BANKS
from bot.tournaments.standings import standings
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Component, Draft, Embed, Row, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import countdown, escape, given_name, lines, moment, paragraphs, told_apart
from cogs.tables.board import PACES
from cogs.tournaments.words import cancelled_text, entrant_names, points_text, title
from games.base import View
from games.words import listed, tr, tr_in, tr_plural

PAGE_SIZE = 16
_GAMES_LINKED = 2  # A league player may have a dozen games open, and `/games` lists them all.


def page_of(tournament: Tournament, user_id: int) -> int:
    own, order = tournament.entrant_of(user_id), [s.entrant for s in standings(tournament)]
    return order.index(own) // PAGE_SIZE if own is not None and own in order else 0


def _paged(listing: Sequence[str], page: int, action: str, *about: int) -> tuple[str, str, Row]:
    """Return one page of the lines, the words that number it, and the buttons that turn it."""
    pages = max(1, -(-len(listing) // PAGE_SIZE))
    page = min(page, pages - 1)
    turns = [
        button(label, address(action, *about, to))
        for label, to in ((tr("Previous"), page - 1), (tr("Next"), page + 1))
        if 0 <= to < pages
    ]
    number = tr("Page {number} of {count}.", number=page + 1, count=pages) if pages > 1 else ""
    return lines(*listing[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]), number, turns


@shows_names
def tournament_draft(tournament: Tournament, ui: GameUI[View], page: int = 0) -> Draft:
    who = list(map(escape, entrant_names(tournament)))
    listing = _standings(tournament, who) if tournament.rounds else _entrants(tournament, who)
    shown, number, turns = _paged(listing, page, "cup-page", tournament.id)
    text = paragraphs(
        lines(f"**{title(tournament)}**", *_stage(tournament)),
        _waits(tournament, who) if tournament.is_open else "",
        shown,
    )
    footer = lines(_scoring(tournament) if tournament.rounds else "", number)
    # Once play has begun, only a latecomer needs the rules, and the standings need the room.
    rules = [(tr("How it works"), _rules(tournament, ui))] if tournament.takes_entries else []
    embed = Embed(f"🏆 {ui.rules.name}", text, ui.colour, rules, footer)
    rows = (_buttons(tournament), [*turns, *season_button(tournament)])
    return Draft(embeds=[embed], rows=[row for row in rows if row])


def enter_button(tournament: Tournament) -> Component:
    label = tr("Check in") if tournament.is_checking_in else tr_in("tournament", "Enter")
    return button(label, address("cup-enter", tournament.id), ButtonStyle.success)


def withdraw_button(tournament: Tournament) -> Component:
    return button(tr_in("tournament", "Withdraw"), address("cup-withdraw", tournament.id))


def season_button(tournament: Tournament) -> Row:
    season = button(tr("Season table"), address("cup-season", tournament.id, 0))
    return [season] if tournament.weekly else []


def _buttons(tournament: Tournament) -> Row:
    if not tournament.is_open:
        return []
    style = ButtonStyle.secondary if tournament.start else ButtonStyle.primary
    begin = button(tr("Begin"), address("cup-begin", tournament.id), style)
    return [
        *([enter_button(tournament)] if tournament.takes_entries else []),
        withdraw_button(tournament),
        *([begin] if tournament.status == "sign_up" else []),
        button(tr("Manage"), address("cup-manage", tournament.id)),
    ]


def _scoring(tournament: Tournament) -> str:
    return lines(
        tr("A win or a bye is 1 point.")
        if tournament.seats == 2
        else tr("First place is 1 point and last is 0, with even steps between."),
        tr("Ties go to the games between you, then to your opponents' average (in brackets)."),
    )


def _rules(tournament: Tournament, ui: GameUI[View]) -> str:
    seats, league, bank = tournament.seats, tournament.league, BANKS.get(tournament.pace)
    return lines(
        tr("Each round you play one person on a similar score. Nobody is knocked out.")
        if seats == 2
        else tr(
            "Each round you join a new table of up to {seats}, and score by place.", seats=seats
        ),
        tr_plural(
            "A round opens every day, while earlier games go on.",
            "A round opens every {count} days, while earlier games go on.",
            league.round_days,
        )
        if league
        else "",
        tr(PACES[tournament.pace]),
        tr(
            "You have {count} minutes for each game, and lose if you use them up.",
            count=int(bank // MINUTE),
        )
        if bank
        else "",
        ui.rules.house_rules(seats, ui.rules.match_options),
        tr("Miss two turns out of three and you lose the game, and are withdrawn."),
    )


def _stage(tournament: Tournament) -> Iterator[str]:
    if tournament.status == "cancelled":
        yield cancelled_text(tournament)
        yield next_night_text(tournament)
    elif tournament.status == "finished":
        yield tr("Final standings")
    elif tournament.status == "sign_up":
        yield from _invitation(tournament)
    elif tournament.rounds:
        yield tr(
            "Round {number} of {count}", number=len(tournament.rounds), count=tournament.length
        )
        if tournament.league and tournament.has_rounds_left:
            yield tr(
                "The next round opens {when}.", when=countdown(tournament.league.next_round_at)
            )
        if tournament.takes_entries:
            yield tr("You can still enter, and play from the next round.")
    else:
        yield tr("I'm working out who sits where. The first round opens in a moment.")


def next_night_text(tournament: Tournament) -> str:
    if start := schedule.next_start(tournament):
        return tr("The next night is {when}.", when=moment(schedule.announced_at(start)))
    if tournament.weekly and tournament.cancelled_because == "too_few":
        return tr("That makes three in a row, so there will be no more of these nights.")
    return tr("There will be no more of these nights.") if tournament.weekly else ""


def _invitation(tournament: Tournament) -> Iterator[str]:
    limits = {"fewest": FEWEST_ENTRANTS, "most": MOST_ENTRANTS}
    if start := tournament.start:
        yield f"🗓️ {moment(schedule.begins_at(start))}"
        yield (
            check_in_text(tournament)
            if start.checking_in
            else tr(
                "Tap **Enter** to play. I will remind you to check in half an hour before, "
                "and it begins by itself with {fewest} to {most} people.",
                **limits,
            )
        )
    else:
        yield tr(
            "Tap **Enter** to play: I will send you your hand each round. "
            "An organiser taps **Begin** when {fewest} to {most} people are in.",
            **limits,
        )
    if tournament.length:
        yield tr_plural("It has {count} round.", "It has {count} rounds.", tournament.length)
    if tournament.weekly:
        yield tr("It repeats every week, and the nights add up over the season.")


def check_in_text(tournament: Tournament) -> str:
    if is_live(tournament.pace):
        return tr("Tap **Check in** now to play the first round, even if you have not entered.")
    return tr("Tap **Check in** to show that you're here. You will be dealt in either way.")


def _waits(tournament: Tournament, who: Sequence[str]) -> str:
    waits = {each.wait.cause: each.wait for each in tournament.undecided.values() if each.wait}
    return lines(*(f"⚠️ {_wait_text(tournament, wait, who)}" for wait in waits.values()))


def _wait_text(tournament: Tournament, wait: Wait, who: Sequence[str]) -> str:
    when = countdown(progress.wait_ends_at(tournament, wait))
    if wait.cause == "player_busy":
        busy = {each for p in tournament.undecided.values() if p.wait for each in p.wait.busy}
        return tr(
            "No room for another open table: {names}. Finish or `/leave` one of your `/games`, "
            "or you count as a no-show {when}.",
            names=listed(who[each] for each in sorted(busy)[:3]),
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


def _entrants(tournament: Tournament, who: Sequence[str]) -> list[str]:
    return [
        f"**{number}.** {who[each]}{' ✅' * tournament.entrants[each].checked_in}"
        for number, each in enumerate(tournament.active, 1)
    ]


def _standings(tournament: Tournament, who: Sequence[str]) -> list[str]:
    found = []
    for place, entrant, points, opponents in standings(tournament):
        score = f"**{points_text(points)}** ({points_text(opponents)})"
        awaits = _awaits(tournament, entrant) if tournament.is_open else ()
        parts = (who[entrant], score, *awaits, *marks(tournament, entrant))
        found.append(f"**{place}.** {' · '.join(parts)}")
    return found


def _awaits(tournament: Tournament, entrant: int) -> Iterator[str]:
    """Say where they are playing, or else what they are waiting for."""
    own = [each for each in tournament.undecided.values() if entrant in each.players]
    for pairing in islice(own, _GAMES_LINKED):
        in_thread = pairing.thread_id not in (None, tournament.channel_id)
        where = f"<#{pairing.thread_id}>" if in_thread else "`/hand`"
        yield where if pairing.table_id else tr("waits for a table")
    if len(own) > _GAMES_LINKED:
        yield "`/games`"
    if tournament.rounds[-1].bye == entrant:
        yield tr("has a bye this round")
    elif not own and entrant in tournament.active:
        yield (
            tr("waits for round {number}", number=len(tournament.rounds) + 1)
            if tournament.has_rounds_left
            else tr("waits for the last games")
        )


def marks(tournament: Tournament, index: int) -> Iterator[str]:
    entrant = tournament.entrants[index]
    if entrant.is_expelled:
        yield tr_in("entrant", "removed")
    elif entrant.out == "outside":
        yield tr("can no longer view this channel")
    elif entrant.out:
        yield tr("did not show up") if entrant.out == "no_show" else tr_in("entrant", "withdrew")
    if entrant.gave_up_title:
        yield tr("gave up the title")


@shows_names
def season_draft(
    tournament: Tournament, season: int, table: Sequence[SeasonLine], page: int
) -> Draft:
    names = told_apart([(given_name(line.name), line.handle) for line in table])
    listing = [
        f"**{line.place}.** {escape(name)} · **{points_text(line.points)}** · "
        + tr_plural("{count} night", "{count} nights", line.nights)
        for line, name in zip(table, names, strict=True)
    ]
    shown, number, turns = _paged(listing, page, "cup-season", tournament.id)
    text = paragraphs(f"**{title(tournament)}**", shown or tr("No night has finished this season."))
    footer = lines(tr("This adds up the points of the season's finished nights."), number)
    heading = "🏆 " + tr("Season {number}", number=season)
    return Draft(embeds=[Embed(heading, text, footer=footer)], rows=[turns] if turns else [])
