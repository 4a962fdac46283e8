"""Offers to play again."""

from dataclasses import replace

from bot.errors import RefusalError
from bot.tables.model import Seat, Table
from bot.tables.paces import DAY, MINUTE, is_live
from games.words import tr


def require_on_offer(table: Table, user_id: int) -> int:
    if table.status != "finished" or table.rematched or table.options.tournament or table.daily:
        raise RefusalError(tr("That rematch is no longer on offer. Start a game with `/play`."))
    seat = table.require_seat(user_id)
    if any(table.seats[index].user_id is None for index in table.people):
        raise RefusalError(tr("One of the players is gone for good. Start a game with `/play`."))
    return seat


def accept(table: Table, user_id: int, now: float) -> Table:
    seat = require_on_offer(table, user_id)
    if now >= table.rematch_until or not table.rematch_votes:  # those before may have gone by now
        life = 10 * MINUTE if is_live(table.pace) else DAY
        table = replace(table, rematch_votes=(), rematch_until=now + life, news=None)
        if seat not in table.rematch_askers:  # or offering and withdrawing could pester the rest
            askers = (*table.rematch_askers, seat)
            table = replace(table.with_news("rematch", seat), rematch_askers=askers)
    return replace(table, rematch_votes=tuple(sorted({*table.rematch_votes, seat})))


def withdraw(table: Table, user_id: int) -> Table:
    seat = table.seat_of(user_id)
    if table.rematched or seat not in table.rematch_votes:
        return table
    votes = tuple(each for each in table.rematch_votes if each != seat)
    still_true = votes and table.news and table.news.topic == "rematch" and table.news.seat != seat
    return replace(table, rematch_votes=votes, news=table.news if still_true else None)


def without_room(table: Table) -> Table:
    """All have accepted, but the channel has another table."""
    told = table.rematched or (table.news and table.news.topic == "no_room")
    return table if told else table.with_news("no_room", None)


def seat_again(seat: Seat) -> Seat:
    """For the next game of a run."""
    fresh = replace(seat, presence="here", went=0, misses=0, on_notice=0)
    return replace(fresh, hints=0, rating=None, agreed=None)
