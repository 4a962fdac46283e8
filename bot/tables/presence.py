"""People going, coming back, and calling a game off."""

from dataclasses import replace
from typing import Literal

from bot.errors import RefusalError
from bot.tables import clock, lobby
from bot.tables.ending import close, finish
from bot.tables.model import Obstacle, Table
from games.words import tr


def leave(table: Table, user_id: int, now: float) -> Table:
    table.require_open()
    seat = table.require_seat(user_id)
    if table.status == "lobby":
        return lobby.unseat(table, seat, now)
    return vacate(table, seat, "left", now)


def leave_lobby(table: Table, user_id: int, now: float) -> Table:
    """For the lobby's button: pressed a moment too late, it must not forfeit a game."""
    if table.status == "playing":
        raise RefusalError(tr("The game has just started. To give up your seat, use `/leave`."))
    return leave(table, user_id, now)


def vacate(table: Table, seat: int, presence: Literal["away", "left"], now: float) -> Table:
    """Hand a seat, cards and all, to the autopilot."""
    table = replace(table.with_seat(seat, presence=presence), stop_votes=(), touched_at=now)
    if all(table.seats[index].presence == "left" for index in table.people):
        return close(table, "deserted", now)
    table = _with_present_host(table)
    return clock.wind(table, now) if seat == table.to_act else table


def come_back(table: Table, user_id: int, now: float) -> Table:
    table.require_match()
    seat = table.require_seat(user_id)
    if table.seats[seat].playing:
        return table
    table = replace(table.with_seat(seat, presence="here", misses=0), touched_at=now)
    table = _with_present_host(table)
    return clock.wind(table, now) if seat == table.to_act else table


def _with_present_host(table: Table) -> Table:
    active = table.active
    return replace(table, host=active[0]) if active and table.host not in active else table


def take_win(table: Table, user_id: int, now: float) -> Table:
    table.require_match()
    seat = table.require_seat(user_id)
    if seat != table.unopposed:
        raise RefusalError(tr("The win is only on offer to the last player left. Play on!"))
    return finish(table, "forfeit", (seat,), now)


def votes_needed(table: Table) -> int:
    return len(table.active) // 2 + 1


def stop(table: Table, user_id: int, moderator: bool, now: float) -> Table:
    table.require_open()
    if moderator or clock.abandoned(table, now):
        return close(table, "stopped", now)
    seat = table.seat_of(user_id)
    if seat not in table.active:
        raise RefusalError(
            tr(
                "Only the people still playing, or someone with Manage Messages, can stop this "
                "game. To play now, open another table with `/play thread:True`."
            )
        )
    votes = tuple(sorted({*table.stop_votes, table.require_seat(user_id)}))
    if len(votes) >= votes_needed(table):
        return close(table, "stopped", now)
    return replace(table, stop_votes=votes, stop_asked_on_turn=table.turns)


def obstruct(table: Table, obstacles: tuple[Obstacle, ...], now: float) -> Table:
    """Stop the clock while the channel cannot be written to, and wind it when it can."""
    if not table.is_open or obstacles == table.obstacles:
        return table
    return clock.wind(replace(table, obstacles=obstacles), now)


def forget(table: Table, user_id: int, now: float) -> Table:
    seat = table.seat_of(user_id)
    if seat is None:
        return table
    if table.status == "lobby":
        return lobby.unseat(table, seat, now)
    if table.is_open and table.seats[seat].presence != "left":
        table = vacate(table, seat, "left", now)
    return table.with_seat(seat, user_id=None, name="", rating=None)
