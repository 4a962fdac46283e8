"""Changes to a table before its game starts."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from math import inf

from bot.errors import RefusalError
from bot.tables import clock
from bot.tables.ending import close
from bot.tables.model import Seat, Table
from games.astrobirdz.cards import Deck
from games.computers import Level
from games.match import Match

HOST_PATIENCE = 3 * clock.MINUTE


def _require_lobby(table: Table) -> None:
    table.require_open()
    if table.status != "lobby":
        raise RefusalError("That game has already started. Open your own with `/play`.")


def _seated(table: Table, seat: Seat, now: float) -> Table:
    if len(table.seats) >= table.rules.max_players:
        raise RefusalError(
            f"This table is full: {table.rules.name} seats {table.rules.max_players}. "
            "Open another with `/play thread:True`."
        )
    return replace(table, seats=(*table.seats, seat), touched_at=now)


def require_host(table: Table, user_id: int, deed: str) -> None:
    if table.require_seat(user_id) != table.host:
        raise RefusalError(f"Only the host can {deed}. Ask them to.")


def join(table: Table, seat: Seat, now: float) -> Table:
    _require_lobby(table)
    if any(taken.user_id == seat.user_id for taken in table.seats):
        raise RefusalError("You already have a seat here. The game begins at **Start**.")
    return _seated(table, seat, now)


def add_computer(table: Table, user_id: int, level: Level, now: float) -> Table:
    _require_lobby(table)
    require_host(table, user_id, "add a computer")
    names = (f"{level.capitalize()} computer{f' {n}' if n > 1 else ''}" for n in count(1))
    taken = {seat.name for seat in table.seats}
    return _seated(table, Seat(next(n for n in names if n not in taken), level=level), now)


def remove_computer(table: Table, user_id: int, now: float) -> Table:
    _require_lobby(table)
    require_host(table, user_id, "remove a computer")
    computers = [index for index, seat in enumerate(table.seats) if seat.level]
    return unseat(table, computers[-1], now) if computers else table


def unseat(table: Table, index: int, now: float) -> Table:
    host = table.seats[table.host]
    seats = (*table.seats[:index], *table.seats[index + 1 :])
    table = replace(table, seats=seats, stop_votes=(), touched_at=now, host=0)
    if not table.people:
        return close(table, "deserted", now)
    return replace(table, host=seats.index(host) if host in seats else table.people[0])


def start(
    table: Table, user_id: int, experience: Mapping[int, int], deck: Deck, now: float
) -> Table:
    """Deal. `experience` is each person's count of finished games."""
    _require_lobby(table)
    if table.require_seat(user_id) != table.host and now < table.touched_at + HOST_PATIENCE:
        raise RefusalError(
            "The host starts the game. If nothing happens for three minutes, any player may."
        )
    if len(table.seats) < table.rules.min_players:
        raise RefusalError("You need an opponent. Wait for a friend, or tap **Add computer**.")
    games = [
        inf if seat.user_id is None else experience.get(seat.user_id, 0) for seat in table.seats
    ]
    options = {"deck": deck, "hands": table.options.hands}
    match = Match.deal(table.rules, games, options)
    table = replace(table, status="playing", match=match, stop_votes=(), touched_at=now)
    return clock.wind(table, now)


def accept_rematch(table: Table, user_id: int, now: float) -> Table:
    if table.status != "finished" or table.rematched:
        raise RefusalError("That rematch is no longer on offer. Start a game with `/play`.")
    seat = table.require_seat(user_id)
    if any(table.seats[index].user_id is None for index in table.people):
        raise RefusalError("One of the players is gone for good. Start a game with `/play`.")
    if now >= table.rematch_until:  # whoever accepted before may have gone by now
        patience = 10 * clock.MINUTE if table.pace == "live" else clock.DAY
        table = replace(table, rematch_votes=(), rematch_until=now + patience)
    return replace(table, rematch_votes=tuple(sorted({*table.rematch_votes, seat})))
