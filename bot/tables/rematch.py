"""Offers to play again."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.errors import RefusalError
from bot.tables.lobby import Due, terms
from bot.tables.model import Seat, Table
from bot.tables.parts import is_live
from bot.times import DAY, MINUTE
from games.computers import LEVELS, Level
from games.words import tr


def _enough(table: Table, people: Collection[int]) -> bool:
    computers = len(table.seats) - len(table.people)
    return bool(people) and len(people) + computers >= table.rules.min_players


def has_players(table: Table, without: Collection[int] = ()) -> bool:
    """Whether a rematch could be filled, if those people and the forgotten take no part."""
    return _enough(table, set(table.user_ids) - set(without))


def require_on_offer(table: Table, user_id: int) -> int:
    table.policy.require("rematch")
    if table.status != "finished" or table.rematch.started:
        raise RefusalError(tr("That rematch is no longer on offer. Start a game with `/play`."))
    seat = table.require_seat(user_id)
    if not has_players(table):
        raise RefusalError(tr("One of the players is gone for good. Start a game with `/play`."))
    return seat


def next_level(table: Table) -> Level | None:
    """Return the level above its computers, if one person has beaten them alone."""
    if not (table.solo and table.result.winners == tuple(table.people)):
        return None
    above = LEVELS[1 + max(LEVELS.index(seat.level) for seat in table.seats if seat.level) :]
    return above[0] if above else None


def at_level(seat: Seat, level: Level) -> Seat:
    """A new level begins a new run of games."""
    return replace(seat, wins=0, level=level if seat.level else None)


def is_rated(table: Table) -> bool:
    """Whether the rematch on offer is rated. A casual game never leads to a rated one."""
    return table.rated and not table.rematch.casual


def accept(table: Table, user_id: int, casual: bool, without: Collection[int], now: float) -> Table:
    """Accept or make an offer. It is `casual` if the server would not rate the game just now."""
    seat, offer = require_on_offer(table, user_id), table.rematch
    standing = offer.votes and now < offer.until
    stakes_fell = standing and casual and is_rated(table)
    if stakes_fell or not standing:
        # Those who accepted an earlier offer may have gone, or have meant other stakes.
        life = 10 * MINUTE if is_live(table.pace) else DAY
        table = replace(table.with_rematch(votes=(), until=now + life, casual=casual), news=None)
        # Each may notify once, or offering and withdrawing could pester the rest.
        if stakes_fell or seat not in offer.askers:
            table = table.with_news("rematch", seat).with_rematch(askers=(*offer.askers, seat))
    unasked = tuple(i for i, each in enumerate(table.seats) if each.user_id in without)
    votes = {*table.rematch.votes, seat} - set(unasked)
    return table.with_rematch(votes=tuple(sorted(votes)), unasked=unasked)


def awaited(table: Table) -> list[int]:
    """Return the seats of those who could accept the offer, and have not."""
    asked = (seat for seat in table.people if table.seats[seat].user_id is not None)
    return [seat for seat in asked if seat not in (*table.rematch.votes, *table.rematch.unasked)]


def all_ready(table: Table) -> bool:
    """Two or more who are ready do not wait for anyone who left the game, or was away."""
    rest = awaited(table)
    only_leavers = not any(table.seats[seat].playing for seat in rest)
    return not rest or (only_leavers and len(table.rematch.votes) > 1)


def may_start(table: Table) -> bool:
    """Whether those who have accepted are enough to play without the rest."""
    return not table.rematch.started and _enough(table, table.rematch.votes)


def require_may_start(table: Table, user_id: int, now: float) -> None:
    if require_on_offer(table, user_id) not in table.rematch.votes or now >= table.rematch.until:
        raise RefusalError(tr("Tap **Rematch** first, to say that you are in."))
    if not may_start(table):
        raise RefusalError(tr("Too few players have accepted so far."))


def players(table: Table) -> list[int]:
    """Return the seats that go on to the rematch."""
    return [i for i, seat in enumerate(table.seats) if seat.level or i in table.rematch.votes]


def due_first(table: Table, seats: Sequence[int]) -> Due:
    """Acting first passes round the table, to the next of the `seats` that play again."""
    last = table.require_dealt().start.to_act or 0
    return Due("rotation", [next((i for i, seat in enumerate(seats) if seat > last), 0)])


def at_stakes_offered(lobby: Table, earlier: Table) -> Table:
    """Hold a rematch to the stakes that its players were shown."""
    rated = terms(lobby).rated
    if is_rated(earlier) and not rated:
        raise RefusalError(tr("That offer has just changed. Look at the table."))
    return lobby.with_options(stakes="casual") if rated and not is_rated(earlier) else lobby


def withdraw(table: Table, user_id: int) -> Table:
    seat = table.seat_of(user_id)
    if table.rematch.started or seat not in table.rematch.votes:
        return table
    votes = tuple(each for each in table.rematch.votes if each != seat)
    still_true = votes and table.news and table.news.topic == "rematch" and table.news.seat != seat
    return replace(table.with_rematch(votes=votes), news=table.news if still_true else None)


def shun(table: Table, user_id: int) -> Table:
    """Nobody else can tell, as an offer waits for that seat like any that is ignored."""
    seat = table.seat_of(user_id)
    return table if seat is None else withdraw(table, user_id).with_seat(seat, shuns_rematch=True)


def without_room(table: Table) -> Table:
    """Tell the players that all have accepted, but the channel has another table."""
    told = table.rematch.started or (table.news and table.news.topic == "no_room")
    return table if told else table.with_news("no_room", None)


def seat_again(seat: Seat) -> Seat:
    """Return the seat as it begins the next game of a run."""
    fresh = replace(seat, presence="here", departure_order=0, misses=0, on_notice=0)
    return replace(fresh, hints=0, rating=None, agreed=None, excused_until=0.0, others_moves=())
