"""What people do to a tournament: enter it, leave it, begin it and call it off."""

from collections.abc import Collection
from dataclasses import replace

from bot.errors import RefusalError
from bot.tables.model import Seat
from bot.tournaments.model import (
    FEWEST_ENTRANTS,
    MOST_ENTRANTS,
    CancelledBecause,
    Entrant,
    Tournament,
)
from games.words import tr


def require_open(tournament: Tournament) -> None:
    if not tournament.is_open:
        raise RefusalError(tr("That tournament is over."))


def enter(tournament: Tournament, seat: Seat) -> Tournament:
    """Someone who withdrew, or did not show up, comes back with the points that they had.

    During the check-in, this checks them in, whether or not they had entered before.
    """
    require_open(tournament)
    index = tournament.entrant_of(seat.user_id or 0)
    if (
        index is not None
        and tournament.entrants[index].out is None
        and not tournament.is_checking_in
    ):
        raise RefusalError(tr("You are already in this tournament."))
    removed = index is not None and tournament.entrants[index].out == "removed"
    if removed or seat.user_id in tournament.kept_out:
        raise RefusalError(tr("An organiser removed you from this tournament."))
    if not tournament.takes_entries:
        raise RefusalError(tr("This tournament is past halfway, so it takes no more entries."))
    if index not in tournament.field and len(tournament.field) >= MOST_ENTRANTS:
        raise RefusalError(tr("This tournament is full, with {most} entrants.", most=MOST_ENTRANTS))
    if index is None:
        index = len(tournament.entrants)
        tournament = replace(tournament, entrants=(*tournament.entrants, Entrant(seat)))
    if seat.user_id in tournament.rulers:
        tournament = tournament.with_entrant(index, gave_up_title=True)
    return tournament.with_entrant(index, seat=seat, out=None, checked_in=tournament.is_checking_in)


def withdraw(tournament: Tournament, user_id: int) -> Tournament:
    require_open(tournament)
    index = tournament.entrant_of(user_id)
    if index is None or index not in tournament.active:
        raise RefusalError(tr("You are not in this tournament."))
    if tournament.status == "sign_up":
        return _unlisted(tournament, index)
    return tournament.with_entrant(index, out="withdrew")


def _unlisted(tournament: Tournament, index: int) -> Tournament:
    """Delete an entrant. Pairings hold indexes, so this is safe only before the first round."""
    entrants = tournament.entrants
    return replace(tournament, entrants=(*entrants[:index], *entrants[index + 1 :]))


def remove(tournament: Tournament, user_id: int) -> Tournament:
    require_open(tournament)
    index = tournament.entrant_of(user_id)
    if index is None:
        raise RefusalError(tr("They are no longer in this tournament."))
    return tournament.with_entrant(index, out="removed")


def without_barred(tournament: Tournament, barred: Collection[int]) -> Tournament:
    for index, entrant in enumerate(tournament.entrants if tournament.is_open else ()):
        if entrant.seat.user_id in barred and entrant.out != "removed":
            tournament = tournament.with_entrant(index, out="barred")
    return tournament


def without_outsiders(tournament: Tournament, outsiders: Collection[int]) -> Tournament:
    for index in tournament.active:
        if (entrant := tournament.entrants[index]).seat.user_id in outsiders:
            times = entrant.times_outside + 1
            tournament = tournament.with_entrant(index, out="outside", times_outside=times)
    return tournament


def forget(tournament: Tournament, user_id: int) -> Tournament:
    """Their results stay, under no name, so that others' tie-breaks still add up."""
    index = tournament.entrant_of(user_id)
    if index is None:
        return tournament
    if tournament.is_open and tournament.entrants[index].out == "removed":
        tournament = replace(tournament, kept_out=tournament.kept_out.adding(user_id))
    if not tournament.rounds:
        return _unlisted(tournament, index)
    out = tournament.entrants[index].out or ("withdrew" if tournament.is_open else None)
    return tournament.with_entrant(index, seat=Seat(), out=out)


def begin(tournament: Tournament) -> Tournament:
    require_open(tournament)
    if tournament.status != "sign_up":
        raise RefusalError(tr("That tournament has already begun."))
    if len(tournament.active) < FEWEST_ENTRANTS:
        raise RefusalError(
            tr(
                "A tournament needs {fewest} entrants, and this one has {number}. "
                "Wait for more, or call it off with `/tournament cancel`.",
                fewest=FEWEST_ENTRANTS,
                number=len(tournament.active),
            )
        )
    return replace(tournament, status="playing")


def cancel(tournament: Tournament, because: CancelledBecause, now: float) -> Tournament:
    if not tournament.is_open:
        return tournament
    return replace(tournament.closed("cancelled", now), cancelled_because=because)
