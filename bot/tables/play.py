"""Moves, by people and by computers."""

from dataclasses import replace
from math import inf

from bot.errors import RefusalError
from bot.tables import clock, lobby, presence, votes
from bot.tables.ending import close, finish
from bot.tables.model import Table
from bot.tables.parts import Hint, Span
from games.coach import Plan
from games.match import Match
from games.words import tr

TURNS_TO_FORGIVE_A_MISS = 2  # Otherwise a player could miss every other turn for ever.


class StaleError(RefusalError):
    def __init__(self, table_id: int) -> None:
        self.table_id = table_id
        super().__init__(
            tr(
                "The game has moved on since that button was made, so nothing changed. "
                "Tap **My hand** to see where it stands."
            )
        )


def require_turn(table: Table, user_id: int, step: int | None = None) -> tuple[Match, int]:
    """Return the match and the caller's seat, if they may act on what they saw at `step`."""
    table.require_open()
    seat = table.require_seat(user_id)
    match = table.require_match()
    if step is not None and (seat != table.to_act or step != table.step):
        raise StaleError(table.id)
    if not table.seats[seat].playing:
        raise RefusalError(tr("The autopilot has your seat. Tap **I'm back** first."))
    if table.paused:
        raise RefusalError(tr("The game is paused. Tap **Resume** first."))
    if seat != table.to_act:
        raise RefusalError(tr("It's not your turn yet. The table shows whose it is."))
    return match, seat


def move(table: Table, user_id: int, text: str, step: int | None, now: float) -> Table:
    match, seat = require_turn(table, user_id, step)
    played, own = match.play(match.parse(text), table.policy.luck()), table.seats[seat]
    made = played.state.turns != table.turns
    if own.misses or own.on_notice:
        table = table.with_seat(seat, misses=0, on_notice=max(0, own.on_notice - made))
    if own.excused_until and made:  # A clock that started in mid-turn would show a pause to flock.
        table = clock.no_longer_excused(table, seat, now)
    return _advance(table, played, now)


def take_back(table: Table, user_id: int, step: int | None, now: float) -> Table:
    match, _ = require_turn(table, user_id, step)
    table.policy.require("take_back")
    earlier = match.take_back()
    if table.hint and len(earlier.moves) < table.hint.plan_starts:  # Its plan rested on that lay.
        table = replace(table, hint=table.hint._replace(plan=()))
    return _advance(table, earlier, now)


def computer_turn(table: Table, step: int, played: Match, now: float) -> Table:
    """Store a turn that a computer finished from `step`, unless a person got there first."""
    seat = table.to_act
    if seat is None or table.step != step:
        return table
    own, timed_out = table.seats[seat], not clock.computer_to_act(table)
    if timed_out and not clock.overdue(table, now):
        return table
    if own.level is None:
        span = Span(len(table.require_dealt().moves), len(played.moves), "autopilot")
        table = table.with_seat(seat, others_moves=(*own.others_moves, span))
    if not timed_out:
        return _advance(table, played, now)
    # A turn is never held against someone who was cut off, or shutting the bot out would pay.
    blameless = table.clock.heard == "cut_off"
    on_notice = own.on_notice if blameless else TURNS_TO_FORGIVE_A_MISS
    table = table.with_seat(seat, misses=own.misses + 1, on_notice=on_notice)
    table = table.with_clock(missed=(table.turns, seat))
    table = _advance(table, played, now).with_clock(called_on_turn=played.state.turns)
    if own.on_notice and not blameless and table.is_open:
        return presence.vacate(table, seat, "away", now)
    return table


def warming_up(table: Table, step: int) -> Table:
    """Let the players know why the computer has not yet moved from `step`."""
    return table.with_clock(warming_up_at=step) if table.is_open and table.step == step else table


def _advance(before: Table, match: Match, now: float) -> Table:
    if now >= (before.policy.closes_at or inf):  # The timer may be late in closing it.
        return close(before, "expired", now)
    table = replace(before, match=match, touched_at=now)
    table = replace(table, step=max(before.step + 1, table.first_step))
    if before.hint and before.to_act is not None and table.turns != before.turns:
        hints = before.seats[before.to_act].hints + before.hint.asked
        table = replace(table.with_seat(before.to_act, hints=hints), hint=None)
    if match.state.to_act is None:
        return finish(table, "played", match.state.winners, now)
    if table.turns == before.turns:
        return table
    called = table.turns if table.to_act != before.to_act else table.clock.called_on_turn
    table = votes.after_turn(table).with_clock(called_on_turn=called)
    return clock.reset_turn_clock(replace(table, news=None), now)


def require_hints(table: Table) -> None:
    table.policy.require("hint")
    if table.rated or not table.has_hints:
        raise RefusalError(
            tr("Hints are off for this table. `/rules` and `/learn` can still help.")
        )


def standing_plan(table: Table) -> Plan:
    """Return what is left of the last hint's plan, if the player has kept to it."""
    if table.hint is None:
        return ()
    plan, made = table.hint.plan, table.require_match().moves[table.hint.plan_starts :]
    return plan[len(made) :] if plan[: len(made)] == made else ()


def give_hint(table: Table, user_id: int, step: int, plan: Plan) -> Table:
    match, _ = require_turn(table, user_id, step)
    require_hints(table)
    last = table.hint or Hint(step, plan[0], 0)
    if not (standing := standing_plan(table)):
        last = last._replace(plan=plan, plan_starts=len(match.moves))
    move = (standing or plan)[0]
    return replace(table, hint=last._replace(step=step, move=move, asked=last.asked + 1))


def allow_hints(table: Table, user_id: int, allowed: bool) -> Table:
    """In a lobby, hints make the game casual. After the deal, only a vote can."""
    table.require_open()
    lobby.require_host(table, user_id)
    table.policy.require("hint")
    table.policy.require("turn_hints_on" if allowed else "turn_hints_off")
    if allowed and table.rated:
        raise RefusalError(
            tr("This game is rated, so it has no hints. `/hint` offers a vote to go casual.")
        )
    options = replace(table.options, hints=allowed)
    if table.status != "lobby":
        return replace(table, options=options)
    if options.stakes != "casual":
        options = replace(options, stakes="hints" if allowed else "rated")
    return lobby.confirm(replace(table, options=options), user_id)


def under_server_hints(table: Table, allowed: bool) -> Table:
    if table.options.server_hints == allowed:
        return table
    if table.voting.vote and table.voting.vote.question == "casual":  # It promised hints.
        table = table.with_vote(None)
    return table.with_options(server_hints=allowed)
