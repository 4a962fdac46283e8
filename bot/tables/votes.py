"""The one way in which players agree to stop, to pause, or to go casual."""

from dataclasses import replace

from bot.errors import RefusalError
from bot.tables import clock
from bot.tables.ending import close
from bot.tables.model import Table
from bot.tables.parts import Person, Question, Vote, Voting, longest_pause
from games.words import tr

_ROUNDS_A_VOTE_LASTS = 3


def needed(table: Table, question: Question) -> int:
    by_majority = question == "stop" and not table.rated
    return len(table.active) // 2 + 1 if by_majority else len(table.active)


def require_voter(table: Table, user_id: int) -> int:
    table.require_open()
    seat = table.require_seat(user_id)
    if not table.seats[seat].playing:
        raise RefusalError(tr("The autopilot has your seat. Tap **I'm back** first."))
    return seat


def require_may_ask(table: Table, question: Question) -> None:
    table.policy.require("vote")
    if question != "stop":
        table.require_match()
    if question == "pause" and table.paused:
        raise RefusalError(tr("The game is already paused."))
    if question == "casual" and not table.rated:
        raise RefusalError(tr("This game is already casual."))
    if question == "casual" and len(table.active) < len(table.seats):
        raise RefusalError(tr("A player has left or is away, so this game stays rated."))
    if table.turns < table.voting.refused_until.get(question, 0):
        raise RefusalError(
            tr("That was refused. To give up your own seat, tap **Leave**.")
            if table.status == "lobby"
            else tr("That was refused. It can be asked again after a round of turns.")
        )


def ask(table: Table, user_id: int, question: Question, now: float) -> Table:
    """Asking what is already being asked is agreeing to it."""
    seat = require_voter(table, user_id)
    if (open_vote := table.voting.vote) and not open_vote.failed:
        if open_vote.question != question:
            raise RefusalError(tr("Another vote is open. Tap **Agree** or **Refuse** on it first."))
        return answer(table, user_id, open_vote.number, True, now)
    require_may_ask(table, question)
    vote = Vote(question, table.notices + 1, table.turns, (seat,))
    return _counted(replace(table, notices=vote.number), vote, now)


def answer(table: Table, user_id: int, number: int, agrees: bool, now: float) -> Table:
    seat, vote = require_voter(table, user_id), table.voting.vote
    if vote is None or vote.failed or vote.number != number:
        raise RefusalError(tr("That vote is over."))
    if seat in (vote.agreed if agrees else vote.refused):
        return table
    if seat == vote.agreed[0]:  # The asker withdraws the question.
        return _failed(table, replace(vote, refused=(seat,)))
    agreed, refused = (tuple(s for s in side if s != seat) for side in (vote.agreed, vote.refused))
    if agrees:
        return _counted(table, replace(vote, agreed=(*agreed, seat), refused=refused), now)
    return _counted(table, replace(vote, agreed=agreed, refused=(*refused, seat)), now)


def _counted(table: Table, vote: Vote, now: float) -> Table:
    enough = needed(table, vote.question)
    if len(table.active) - len(vote.refused) < enough:
        return _failed(table, vote)
    if len(vote.agreed) < enough:
        return table.with_vote(vote)
    table = table.with_vote(None)
    if vote.question == "stop":
        asker = table.seats[vote.agreed[0]]
        return close(table, "stopped", now, Person(asker.user_id, asker.name))
    if vote.question == "pause":
        table = table.with_clock(pause_until=now + longest_pause(table.pace), reminded=False)
        return clock.reset_turn_clock(replace(table, news=None), now)
    return replace(table.with_options(hints=True), rated=False, casual_because="vote")


def _failed(table: Table, vote: Vote) -> Table:
    until = {**table.voting.refused_until, vote.question: table.turns + len(table.seats)}
    return replace(table, voting=Voting(replace(vote, failed=True), until))


def after_turn(table: Table) -> Table:
    vote = table.voting.vote
    lasts = _ROUNDS_A_VOTE_LASTS * len(table.seats)
    lapsed = vote and (vote.failed or table.turns >= vote.turn + lasts)
    return table.with_vote(None) if lapsed else table


def resume(table: Table, user_id: int, now: float) -> Table:
    table.require_match()
    seat = table.require_seat(user_id)
    return table if table.clock.pause_until is None else clock.resumed(table, seat, now)
