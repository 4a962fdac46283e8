"""Offers to play again."""

from dataclasses import replace

from bot.errors import RefusalError
from bot.tables.model import Seat, Table
from bot.tables.parts import is_live
from bot.times import DAY, MINUTE
from games.words import tr


def require_on_offer(table: Table, user_id: int) -> int:
    table.policy.require("rematch")
    if table.status != "finished" or table.rematch.started:
        raise RefusalError(tr("That rematch is no longer on offer. Start a game with `/play`."))
    seat = table.require_seat(user_id)
    if any(table.seats[index].user_id is None for index in table.people):
        raise RefusalError(tr("One of the players is gone for good. Start a game with `/play`."))
    return seat


def accept(table: Table, user_id: int, now: float) -> Table:
    seat, offer = require_on_offer(table, user_id), table.rematch
    if now >= offer.until or not offer.votes:
        # Those who accepted an offer that has lapsed may have gone, so a new one begins.
        life = 10 * MINUTE if is_live(table.pace) else DAY
        table = replace(table.with_rematch(votes=(), until=now + life), news=None)
        if seat not in offer.askers:  # Otherwise offering and withdrawing could pester the rest.
            table = table.with_news("rematch", seat).with_rematch(askers=(*offer.askers, seat))
    return table.with_rematch(votes=tuple(sorted({*table.rematch.votes, seat})))


def withdraw(table: Table, user_id: int) -> Table:
    seat = table.seat_of(user_id)
    if table.rematch.started or seat not in table.rematch.votes:
        return table
    votes = tuple(each for each in table.rematch.votes if each != seat)
    still_true = votes and table.news and table.news.topic == "rematch" and table.news.seat != seat
    return replace(table.with_rematch(votes=votes), news=table.news if still_true else None)


def without_room(table: Table) -> Table:
    """Tell the players that all have accepted, but the channel has another table."""
    told = table.rematch.started or (table.news and table.news.topic == "no_room")
    return table if told else table.with_news("no_room", None)


def seat_again(seat: Seat) -> Seat:
    """Return the seat as it begins the next game of a run."""
    fresh = replace(seat, presence="here", departure_order=0, misses=0, on_notice=0)
    return replace(fresh, hints=0, rating=None, agreed=None)
