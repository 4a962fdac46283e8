"""People going, coming back, and calling a game off."""

from dataclasses import replace
from typing import Literal

from bot.errors import RefusalError
from bot.tables import clock, lobby, rematch, votes
from bot.tables.ending import close, close_as_gone, finish, forfeit_held_up, resigning_loses
from bot.tables.model import Obstacle, Occupant, Seat, Table
from bot.tables.parts import ChannelLost, Person, Span
from games.words import tr


def leave(table: Table, user_id: int, now: float) -> Table:
    table.require_open()
    seat = table.require_seat(user_id)
    if table.status == "lobby":
        return lobby.unseat(table, seat, now)
    return vacate(table, seat, "left", now)


def leave_lobby(table: Table, user_id: int, now: float) -> Table:
    """Leave by the lobby's button. Pressed a moment too late, it must not forfeit a game."""
    if table.status == "playing":
        raise RefusalError(tr("The game has just started. To give up your seat, use `/leave`."))
    return leave(table, user_id, now)


def vacate(table: Table, seat: int, presence: Literal["away", "left"], now: float) -> Table:
    """Hand a seat, cards and all, to the autopilot. If all the rest have left, the last wins."""
    table = clock.no_longer_excused(table, seat, now)
    table = replace(table.vacated(seat, presence).with_vote(None), touched_at=now)
    if presence == "away":
        table = table.policy.on_absence(table, now)
    if not table.is_open:
        return table
    staying = [index for index, each in enumerate(table.seats) if each.presence != "left"]
    if not any(index in staying for index in table.people):
        lost = staying and resigning_loses(table)
        return finish(table, "forfeit", (), now) if lost else close(table, "deserted", now)
    if staying == [table.unopposed]:
        return finish(table, "forfeit", staying, now)
    table = _with_present_host(table)
    return clock.reset_turn_clock(table, now) if seat == table.to_act or not table.active else table


def come_back(table: Table, user_id: int, now: float) -> Table:
    table.require_match()
    seat = table.require_seat(user_id)
    if table.seats[seat].playing:
        return table
    back = replace(table.seats[seat], presence="here", misses=0, on_notice=0, excused_until=0.0)
    return _occupied(table, seat, back, now)


def open_seats(table: Table) -> list[int]:
    """Return the seats that were left, and that someone new may take."""
    if table.status != "playing" or table.rated or not table.policy.allows("take_left_seat"):
        return []
    if not table.venue.has_channel:
        return []
    return [index for index, seat in enumerate(table.seats) if seat.presence == "left"]


def take_seat(table: Table, index: int, newcomer: Seat, now: float) -> Table:
    match = table.require_match()
    if index not in open_seats(table):
        raise RefusalError(tr("That seat is not free. Open your own table with `/play`."))
    if newcomer.user_id in table.user_ids:
        raise RefusalError(tr("You have already had a seat in this game, so you can't take one."))
    lobby.require_welcome(table, newcomer.user_id)
    if leaver := table.seats[index].user_id:  # They have seen these cards, so they stay out.
        table = table.with_admission(removed=(*table.admission.removed, leaver))
        left = Occupant(index, table.seats[index])
        table = replace(table, predecessors=(left, *table.predecessors))
    earlier = (*table.seats[index].others_moves, Span(0, len(match.moves), "predecessor"))
    newcomer = replace(newcomer, others_moves=earlier)
    return _occupied(table.with_clock(missed=None), index, newcomer, now)


def _occupied(table: Table, index: int, seat: Seat, now: float) -> Table:
    restart = index == table.to_act or not table.active
    seats = (*table.seats[:index], seat, *table.seats[index + 1 :])
    table = _with_present_host(replace(table, seats=seats, touched_at=now))
    return clock.reset_turn_clock(table, now) if restart else table


def _with_present_host(table: Table) -> Table:
    active = table.active
    return replace(table, host=active[0]) if active and table.host not in active else table


def may_take_win(table: Table) -> list[int]:
    if table.unopposed is not None:
        return [table.unopposed]
    return [seat for seat in table.active if seat != table.to_act] if table.clock.held_up else []


def take_win(table: Table, user_id: int, now: float) -> Table:
    table.require_match()
    seat = table.require_seat(user_id)
    if seat not in may_take_win(table):
        raise RefusalError(tr("The win is not on offer to you. Play on!"))
    if seat == table.unopposed:
        return finish(table, "forfeit", (seat,), now)
    return forfeit_held_up(table, now)


def stop(table: Table, by: Person, moderator: bool, now: float) -> Table:
    """Stop the game, or ask to. Anyone who has sat here counts as a player, not a moderator."""
    table.require_open()
    user_id = by.user_id or 0
    seat = table.seat_of(user_id)
    if seat is None and moderator:
        return close(table, "moderated", now, by)
    if seat == table.host and table.status == "lobby":
        return lobby.close_lobby(table, user_id, now)
    if seat is None and table.is_lone:
        return make_way(table, now)
    if seat is None and table.clock.held_up:
        return forfeit_held_up(table, now)
    if clock.abandoned(table, now) and (seat is None or not (table.rated or table.active)):
        # A player is known by the name of their seat, which may not be their own.
        named = by if seat is None else Person(user_id, table.seats[seat].name)
        return close(table, "stopped", now, named)
    if seat is None:
        raise lobby.NoPlaceError(
            tr("Only its players, or someone with Manage Messages, can stop this table."), table
        )
    return votes.ask(table, user_id, "stop", now)


def close_as_moderator(table: Table, by: Person, now: float) -> Table:
    table.require_open()
    if table.rated and by.user_id in table.user_ids:
        raise RefusalError(
            tr("You sat in that rated game, so you can't close it. Ask another moderator.")
        )
    if by.user_id in table.user_ids:
        table.policy.require("close_own_game")
    return close(table, "moderated", now, by)


def obstruct(table: Table, obstacles: tuple[Obstacle, ...]) -> Table:
    """Note why the channel cannot be written to. The clock depends on who can still be told."""
    if not (table.is_open and table.venue.has_channel) or obstacles == table.obstacles:
        return table
    return replace(table, obstacles=obstacles)


def channel_deleted(table: Table, now: float) -> Table:
    """A lobby closes with its channel. A game goes on, so that deleting one undoes no loss."""
    playing = table.status == "playing"
    return _without_channel(table, "deleted") if playing else close_as_gone(table, now)


def bot_removed(table: Table, now: float) -> Table:
    """Only a rated game goes on, so that removing the bot and inviting it back undoes no loss."""
    return _without_channel(table, "bot_removed") if table.rated else close_as_gone(table, now)


def make_way(table: Table, _: float) -> Table:
    """A lone player never holds a channel against others."""
    return _without_channel(table, "needed") if table.is_lone else table


def _without_channel(table: Table, why: ChannelLost) -> Table:
    # A game that is already without its channel can only lose more.
    worse = ("no_thread", "deleted"), ("no_thread", "bot_removed"), ("deleted", "bot_removed")
    if not (table.venue.has_channel or (table.venue.channel_lost, why) in worse):
        return table
    venue = replace(table.venue, channel_lost=why)
    return replace(table, venue=venue, obstacles=(), lost_channel_on_turn=table.turns)


def turn_away(table: Table, user_id: int, now: float) -> Table:
    """Take a barred person out of a lobby, or out of an offer to play again."""
    seat = table.seat_of(user_id)
    if table.status != "lobby" or seat is None:
        return rematch.withdraw(table, user_id)
    return lobby.parted(lobby.unseat(table, seat, now), "removed", Person(user_id))


def leave_as(table: Table, user_id: int, alias: int, now: float) -> Table:
    """Leave as the first step of being forgotten. Any result to come goes under `alias`.

    The name goes in the same change, since the news of their leaving is sent at once.
    """
    seat = table.seat_of(user_id)
    if seat is None or not table.is_open:
        return table
    if table.status == "playing":
        table = table.with_seat(seat, alias=alias, name="", handle="")
    return table if table.seats[seat].presence == "left" else leave(table, user_id, now)


def forget(table: Table, user_id: int, alias: int, now: float) -> Table:
    table = rematch.withdraw(leave_as(table, user_id, alias, now), user_id)
    # Someone who has left a game has seen that seat's cards, so they may not take it again.
    if table.is_open and user_id in (*table.admission.removed, *table.user_ids):
        table = table.with_admission(kept_out=table.admission.kept_out.adding(user_id))
    if (seat := table.seat_of(user_id)) is not None:
        table = table.with_seat(seat, user_id=None, name="", handle="", rating=None)
        if not table.is_open and not rematch.has_players(table):
            table = replace(table.with_rematch(votes=()), news=None)
    if table.status == "lobby" and table.options.challenge and user_id in table.bystanders:
        table = close(table, "deserted", now)

    def unnamed(person: Person | None) -> Person | None:
        return Person(None) if person and person.user_id == user_id else person

    admission, result = table.admission, table.result
    others = tuple(each for each in table.predecessors if each.seat.user_id != user_id)
    table = replace(table, predecessors=others)
    table = table.with_admission(
        invited=tuple(each for each in admission.invited if each.user_id != user_id),
        removed=tuple(each for each in admission.removed if each != user_id),
        visitors=tuple(each for each in admission.visitors if each != user_id),
        partings=tuple(each for each in admission.partings if each.person.user_id != user_id),
    )
    return table.with_result(
        stopped_by=unnamed(result.stopped_by), voided_by=unnamed(result.voided_by)
    )
