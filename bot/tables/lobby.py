"""Changes to a table before its game starts."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any

from bot.errors import RefusalError
from bot.tables import clock
from bot.tables.ending import close, may_be_rated
from bot.tables.model import Seat, Table
from bot.tables.paces import DAY, MINUTE, is_live
from games.computers import Level
from games.match import Match
from games.words import tr

ANYONE_MAY_START_AFTER = 3 * MINUTE


def _require_lobby(table: Table) -> None:
    table.require_open()
    if table.status != "lobby":
        raise RefusalError(tr("That game has already started. Open your own with `/play`."))


def _seated(table: Table, seat: Seat, now: float) -> Table:
    if len(table.seats) >= table.rules.max_players:
        raise RefusalError(
            tr(
                "This table is full: {game} seats {most}. Open another with `/play thread:True`.",
                game=table.rules.name,
                most=table.rules.max_players,
            )
        )
    return replace(table, seats=(*table.seats, seat), touched_at=now)


def require_host(table: Table, user_id: int) -> None:
    if table.require_seat(user_id) != table.host:
        raise RefusalError(tr("Only the host can do that. Ask them to."))


def join(table: Table, seat: Seat, now: float) -> Table:
    _require_lobby(table)
    if any(taken.user_id == seat.user_id for taken in table.seats):
        raise RefusalError(tr("You already have a seat here. The game begins at **Start**."))
    return _seated(table, seat, now)


def add_computer(table: Table, user_id: int, level: Level, now: float) -> Table:
    _require_lobby(table)
    require_host(table, user_id)
    return _seated(table, Seat(level=level), now)


def remove_computer(table: Table, user_id: int, now: float) -> Table:
    _require_lobby(table)
    require_host(table, user_id)
    computers = [index for index, seat in enumerate(table.seats) if seat.level]
    return unseat(table, computers[-1], now) if computers else table


def unseat(table: Table, index: int, now: float) -> Table:
    host = table.seats[table.host]
    seats = (*table.seats[:index], *table.seats[index + 1 :])
    table = replace(table, seats=seats, stop_votes=(), touched_at=now, host=0)
    if not table.people:
        return close(table, "deserted", now)
    return replace(table, host=seats.index(host) if host in seats else table.people[0])


def require_may_start(table: Table, user_id: int, now: float) -> None:
    _require_lobby(table)
    if (
        table.require_seat(user_id) != table.host
        and now < table.touched_at + ANYONE_MAY_START_AFTER
    ):
        raise RefusalError(
            tr("The host starts the game. If nothing happens for three minutes, any player may.")
        )
    if len(table.seats) < table.rules.min_players:
        raise RefusalError(tr("You need an opponent. Wait for a friend, or tap **Add computer**."))


def deal(
    table: Table, experience: Mapping[int, int], fixed: Mapping[str, Any], now: float
) -> Table:
    """`experience` is each person's count of finished games, and `fixed` the operator's options."""
    games = [
        inf if seat.user_id is None else experience.get(seat.user_id, 0) for seat in table.seats
    ]
    match = Match.deal(table.rules, games, {**table.options.game, **fixed})
    table = replace(table, status="playing", match=match, stop_votes=(), touched_at=now)
    table = replace(table, rated=may_be_rated(table) and not table.options.hints)
    return clock.wind(replace(table, step=table.first_step), now)


def accept_rematch(table: Table, user_id: int, now: float) -> Table:
    if table.status != "finished" or table.rematched:
        raise RefusalError(tr("That rematch is no longer on offer. Start a game with `/play`."))
    seat = table.require_seat(user_id)
    if any(table.seats[index].user_id is None for index in table.people):
        raise RefusalError(tr("One of the players is gone for good. Start a game with `/play`."))
    if now >= table.rematch_until:  # whoever accepted before may have gone by now
        life = 10 * MINUTE if is_live(table.pace) else DAY
        table = replace(table, rematch_votes=(), rematch_until=now + life)
    return replace(table, rematch_votes=tuple(sorted({*table.rematch_votes, seat})))


def seat_again(seat: Seat) -> Seat:
    """For the next game of a run."""
    return replace(seat, presence="here", misses=0, hints=0, rating=None)
