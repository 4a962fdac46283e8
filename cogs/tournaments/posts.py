"""What an event tells people: the reminder, a round's news, a ruling, and the end."""

from collections.abc import Iterable
from functools import partial

from bot.tournaments import schedule
from bot.tournaments.model import Tournament
from bot.tournaments.standings import champions, standings
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Draft, Embed, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import countdown, escape, lines
from cogs.pictures.deferred import ranking_picture
from cogs.pictures.picture import Line, Picture
from cogs.tournaments import page
from cogs.tournaments.words import cancelled_text, entrant_names, points_text, title
from games.base import View
from games.words import listed, tr, tr_plural

_PICTURED, _IN_WORDS = 8, 3  # More rows would make the picture so tall that Discord shrinks it.


def _ids(tournament: Tournament, entrants: Iterable[int]) -> list[int]:
    return list(filter(None, (tournament.entrants[each].seat.user_id for each in entrants)))


def _mentions(user_ids: Iterable[int]) -> str:
    return " ".join(f"<@{each}>" for each in user_ids)


@shows_names
def reminder_draft(tournament: Tournament) -> Draft:
    """After an outage it calls everyone, since the time has changed."""
    start = tournament.start
    assert start
    called = (
        e for e in tournament.active if start.put_off_to or not tournament.entrants[e].checked_in
    )
    user_ids, when = _ids(tournament, called), countdown(schedule.begins_at(start))
    text = lines(
        tr("I was offline, so the start is put off.") if start.put_off_to else "",
        "⏰ " + tr("**{name}** begins {when}.", name=title(tournament), when=when),
        page.check_in_text(tournament),
        _mentions(user_ids),
    )
    row = [page.enter_button(tournament), page.withdraw_button(tournament)]
    return Draft(text, rows=[row], mentions=user_ids)


@shows_names
def round_draft(tournament: Tournament) -> Draft:
    """Tell those who have no table in the latest round."""
    bye, number = tournament.rounds[-1].bye, len(tournament.rounds)
    resting = _ids(tournament, [] if bye is None else [bye])
    absent = (i for i, each in enumerate(tournament.entrants) if each.out == "not_checked_in")
    late = _ids(tournament, absent if number == 1 else ())
    can_enter = late and tournament.takes_entries
    text = lines(
        tr("**{name}**: round {number} has begun.", name=title(tournament), number=number),
        tr("{mention} has a bye: no game this round, and 1 point.", mention=_mentions(resting))
        if resting
        else "",
        tr("Left out, for not checking in: {mentions}", mentions=_mentions(late)) if late else "",
        tr("You can still enter, and play from the next round.") if can_enter else "",
    )
    rows = [[page.enter_button(tournament)]] if can_enter else []
    return Draft(text, rows=rows, mentions=[*resting, *late])


@shows_names
def removal_draft(tournament: Tournament, user_id: int) -> Draft:
    about = {"mention": _mentions([user_id]), "name": title(tournament)}
    return Draft(
        tr("{mention} an organiser removed you from **{name}**.", **about), mentions=[user_id]
    )


@shows_names
def title_given_up_draft(tournament: Tournament, user_id: int) -> Draft:
    text = tr(
        "{mention} has removed or barred a rival, or voided a game, "
        "and so gives up any title in **{name}**.",
        mention=_mentions([user_id]),
        name=title(tournament),
    )
    return Draft(text, mentions=[user_id])


@shows_names
def outside_draft(tournament: Tournament) -> Draft:
    text = tr(
        "You can no longer view the channel of **{name}**, so I have withdrawn you from it.",
        name=title(tournament),
    )
    return Draft(text)


@shows_names
def cancellation_draft(tournament: Tournament) -> Draft:
    """Whoever was expecting a game at a set time is told that there will be none."""
    expecting = [] if tournament.rounds else _ids(tournament, tournament.active)
    text = lines(
        f"**{title(tournament)}**", cancelled_text(tournament), page.next_night_text(tournament)
    )
    return Draft(_mentions(expecting), [Embed(text=text)], mentions=expecting)


@shows_names
def end_draft(tournament: Tournament, ui: GameUI[View], is_correction: bool) -> Draft:
    winners, ranking = champions(tournament), standings(tournament)
    user_ids = [tournament.entrants[each].seat.user_id for each in winners]
    news = tr("The tournament is over, with no champion.")
    if winners:
        news = "🏆 " + tr_plural(
            "{names} is the champion!",
            "{names} share the title!",
            len(winners),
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
            entrant in winners,
        )
        for place, entrant, points, opponents in ranking[:_PICTURED]
    ]
    text = lines(
        f"**{title(tournament)}**",
        tr("It ended early, as too few players were left.")
        if len(tournament.rounds) != tournament.length
        else "",
        tr("These standings leave out what a moderator has voided.") if tournament.voids else "",
        *(
            " · ".join(
                [
                    f"**{row.place}.** {escape(row.name)}",
                    f"**{row.score}**",
                    *page.marks(tournament, each.entrant),
                ]
            )
            for row, each in zip(rows[:_IN_WORDS], ranking, strict=False)
        ),
        "" if is_correction else page.next_night_text(tournament),
    )
    rest = len(ranking) - len(rows)
    footer = tr_plural("and {count} more player", "and {count} more players", rest) if rest else ""
    heading = tr("{game} · final standings", game=ui.rules.name)
    draw = partial(ranking_picture, heading, (tr("Points"), tr("Opponents")), rows, footer)
    alt = tr("The final standings: {names}.", names=listed(row.name for row in rows))
    embed = Embed(text=text, colour=ui.colour, picture=Picture("standings.png", alt, draw))
    more = button(tr("Full standings"), address("cup-page", tournament.id, 0))
    buttons = [more, *page.season_button(tournament)]
    return Draft(news, [embed], [buttons], mentions=_ids(tournament, winners))
