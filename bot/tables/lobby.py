"""A lobby's rules: sitting down, what its host decides, agreeing to the terms, and the deal."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from bot.errors import RefusalError
from bot.tables import clock
from bot.tables.ending import close
from bot.tables.model import Seat, Table
from bot.tables.parts import Invitation, Pace, Parting, Person, Terms, Voting, is_slow, turn_length
from bot.times import MINUTE
from games.base import SEASONED, FirstBy
from games.computers import Level
from games.match import Match
from games.words import tr, tr_plural

ANYONE_MAY_START_AFTER = 3 * MINUTE
_VISITORS_REMEMBERED = 25
_PARTINGS_SHOWN = 5


class NoPlaceError(RefusalError):
    """The caller can have no place at this table, but could open one like it."""

    def __init__(self, message: str, table: Table) -> None:
        super().__init__(message)
        self.table = table


_MOST_DEALS = 100  # At a table of five, one deal in five has the right seat first.


class Due(NamedTuple):
    """It is the turn of one of these seats to act first, whatever their experience."""

    by: FirstBy
    seats: Sequence[int]
    overrides_lots: bool = False  # It holds even in a game whose rules draw lots for who is first.


def require_lobby(table: Table) -> None:
    table.require_open()
    if table.status != "lobby":
        raise NoPlaceError(tr("That game has already started."), table)


def require_host(table: Table, user_id: int) -> None:
    if table.require_seat(user_id) != table.host:
        raise RefusalError(tr("Only the host can do that. Ask them to."))


def require_welcome(table: Table, user_id: int | None) -> None:
    if user_id in table.admission.removed or user_id in table.admission.kept_out:
        raise NoPlaceError(tr("You can't sit at this table again."), table)
    if table.options.locked and all(each.user_id != user_id for each in table.admission.invited):
        raise NoPlaceError(tr("This table is for invited players only."), table)


def capacity(table: Table) -> int:
    return 2 if table.options.challenge else table.rules.max_players


def awaited(table: Table) -> list[Invitation]:
    """Return the invitations that are still unanswered. Each one holds a seat."""
    return [each for each in table.admission.invited if table.seat_of(each.user_id) is None]


def free_seats(table: Table) -> int:
    return capacity(table) - len(table.seats) - len(awaited(table))


def seats_for_anyone(table: Table) -> int:
    return 0 if table.options.locked else free_seats(table)


def terms(table: Table) -> Terms:
    """Return the terms that a deal would have, with these seats and a second person."""
    rated = table.could_be_rated and table.casual_because is None
    return Terms(rated, table.options.pace or table.options.group_pace)


def unconfirmed(table: Table) -> list[int]:
    """Return the seats of those who sat down before the lobby became rated, or faster."""
    current = terms(table)

    def worse_than(agreed: Terms) -> bool:
        return current.rated > agreed.rated or turn_length(current.pace) < turn_length(agreed.pace)

    return [i for i, seat in enumerate(table.seats) if seat.agreed and worse_than(seat.agreed)]


def confirm(table: Table, user_id: int, seen: Terms | None = None) -> Table:
    """Agree to the terms that were `seen`, which may since have changed."""
    require_lobby(table)
    return table.with_seat(table.require_seat(user_id), agreed=seen or terms(table))


def changed_by(table: Table, user_id: int, now: float) -> Table:
    """Note that the host agrees to their own change, which also keeps the lobby alive."""
    return replace(confirm(table, user_id), touched_at=now)


def seated(table: Table, seat: Seat) -> Table:
    after = replace(table, seats=(*table.seats, seat))
    if free_seats(after) < 0:
        full = tr("This table is full: its {most} seats are taken or held.", most=capacity(table))
        raise NoPlaceError(full, table)
    return after


def join(table: Table, seat: Seat, now: float) -> Table:
    require_lobby(table)
    if seat.user_id in table.user_ids:
        raise RefusalError(
            tr("This is your own challenge. The game begins when they tap **Accept**.")
            if table.options.challenge and awaited(table)
            else tr("You already have a seat here. The game begins at **Start**.")
        )
    require_welcome(table, seat.user_id)
    table = seated(table, replace(seat, joined_at=now, agreed=terms(table)))
    partings = (each for each in table.admission.partings if each.person.user_id != seat.user_id)
    table = table.with_admission(partings=tuple(partings))
    if is_slow(terms(table).pace) and seat.user_id not in table.admission.visitors:
        return table.with_news("joined", len(table.seats) - 1)
    return table


def decline(table: Table, user_id: int, now: float) -> Table:
    require_lobby(table)
    invitation = next((each for each in awaited(table) if each.user_id == user_id), None)
    if invitation is None:
        raise RefusalError(tr("No invitation is waiting for your answer here."))
    invited = tuple(each for each in table.admission.invited if each != invitation)
    table = table.with_admission(invited=invited)
    person = Person(user_id, invitation.name)
    if table.options.challenge:
        return close(table, "declined", now, person)
    return parted(table, "declined", person)


def parted(table: Table, cause: Literal["removed", "declined"], person: Person) -> Table:
    number = table.notices + 1
    partings = (*table.admission.partings, Parting(cause, person, number))[-_PARTINGS_SHOWN:]
    return replace(table.with_admission(partings=partings), notices=number)


def unseat(table: Table, index: int, now: float) -> Table:
    host, user_id = table.seats[table.host], table.seats[index].user_id
    seats = (*table.seats[:index], *table.seats[index + 1 :])
    table = replace(table.with_vote(None), seats=seats, news=None, host=0)
    if user_id is not None:
        visitors = (*table.admission.visitors, user_id)[-_VISITORS_REMEMBERED:]
        invited = tuple(each for each in table.admission.invited if each.user_id != user_id)
        table = table.with_admission(visitors=visitors, invited=invited)
    if not table.people or table.options.challenge:
        return close(table, "deserted", now)
    return replace(table, host=seats.index(host) if host in seats else table.people[0])


def ready_to_start(table: Table, user_id: int, now: float) -> Table:
    """Refuse unless this person may start the game. Starting it agrees to its terms."""
    table = confirm(table, user_id)
    seat = table.require_seat(user_id)
    quiet_since = max(table.touched_at, table.seats[seat].joined_at)
    anyone = table.options.challenge or now >= quiet_since + ANYONE_MAY_START_AFTER
    if seat != table.host and not anyone:
        raise RefusalError(
            tr("The host starts the game. If nothing happens for three minutes, any player may.")
        )
    if len(table.seats) < table.rules.min_players:
        raise RefusalError(tr("You need an opponent. Wait for a friend, or tap **Add computer**."))
    if unconfirmed(table):
        raise RefusalError(
            tr(
                "The game has become rated or faster since some players sat down. "
                "It can start once they tap **Confirm**."
            )
        )
    return table


def deal(
    table: Table,
    experience: Mapping[int, int],
    fixed: Mapping[str, Any],
    now: float,
    due: Due | None = None,
) -> Table:
    """Begin the game. `experience` counts each person's games, and `fixed` is the operator's."""
    games = [
        SEASONED if seat.user_id is None else min(experience.get(seat.user_id, 0), SEASONED)
        for seat in table.seats
    ]
    if due:
        games = [0 if seat in due.seats else SEASONED for seat in range(len(games))]
    if (match := table.match) is None:
        for _ in range(_MOST_DEALS):
            match = Match.deal(table.rules, games, {**table.options.game, **fixed})
            if not (due and due.overrides_lots) or match.start.to_act in due.seats:
                break
        by_lot = games.count(min(games)) > 1
        table = replace(table, first_by="lot" if by_lot else due.by if due else "experience")
    rated = terms(table).rated
    options = replace(table.options, hints=table.options.hints and not rated)
    table = replace(table, status="playing", match=match, rated=rated, options=options)
    table = replace(table.with_admission(visitors=()), voting=Voting(), news=None, touched_at=now)
    return clock.reset_turn_clock(replace(table, step=table.first_step), now)


def require_manager(table: Table, user_id: int) -> None:
    require_lobby(table)
    require_host(table, user_id)


def add_computer(table: Table, user_id: int, level: Level, now: float) -> Table:
    require_manager(table, user_id)
    return changed_by(seated(table, Seat(level=level)), user_id, now)


def remove_computer(table: Table, user_id: int, now: float) -> Table:
    require_manager(table, user_id)
    computers = [index for index, seat in enumerate(table.seats) if seat.level]
    if not computers:
        return table
    return changed_by(unseat(table, computers[-1], now), user_id, now)


def remove(table: Table, user_id: int, whom: int | Level, now: float) -> Table:
    """Remove a computer of that level, or a seated or invited person, who cannot come back."""
    require_manager(table, user_id)
    if whom == user_id:
        raise RefusalError(tr("To give up your own seat, tap **Leave**."))
    found = [index for index, seat in enumerate(table.seats) if whom in (seat.user_id, seat.level)]
    if found:
        table = unseat(table, found[-1], now)
    if isinstance(whom, int) and (found or whom in table.bystanders):
        invited = tuple(each for each in table.admission.invited if each.user_id != whom)
        table = table.with_admission(invited=invited, removed=(*{*table.admission.removed, whom},))
        table = parted(table, "removed", Person(whom))
    if table.options.challenge:
        return close(table, "deserted", now)
    return changed_by(table, user_id, now)


def invite(table: Table, user_id: int, people: Sequence[Invitation], now: float) -> Table:
    """Hold a seat for each of them. This also lets a removed person back in."""
    require_manager(table, user_id)
    known = {*table.user_ids, *(each.user_id for each in table.admission.invited)}
    new = {each.user_id: each for each in people if each.user_id not in known}
    if not new:
        return table
    if len(new) > free_seats(table):
        raise RefusalError(
            tr_plural(
                "This table has {count} free seat, so nobody was invited.",
                "This table has {count} free seats, so nobody was invited.",
                free_seats(table),
            )
        )
    number = table.notices + 1
    invited = (
        *table.admission.invited,
        *(replace(each, number=number) for each in new.values()),
    )
    removed = tuple(each for each in table.admission.removed if each not in new)
    table = table.with_admission(
        invited=invited,
        removed=removed,
        kept_out=table.admission.kept_out.without(*new),
        partings=tuple(p for p in table.admission.partings if p.person.user_id not in new),
    )
    return changed_by(replace(table, notices=number), user_id, now)


def lock(table: Table, user_id: int, locked: bool, now: float) -> Table:
    require_manager(table, user_id)
    return changed_by(table.with_options(locked=locked), user_id, now)


def set_pace(table: Table, user_id: int, pace: Pace, now: float) -> Table:
    require_manager(table, user_id)
    return changed_by(table.with_options(pace=pace), user_id, now)


def close_lobby(table: Table, user_id: int, now: float) -> Table:
    require_manager(table, user_id)
    return close(table, "stopped", now, Person(user_id, table.seats[table.host].name))
