"""Tables as plain values, for testing their rules with no Discord or database."""

import random
from dataclasses import replace

from bot.tables import clock, lobby, play
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from games import computers
from games.match import Match
from games.registry import GAMES

ANN, BOB, CAT, DEV = 11, 12, 13, 14


def person(user_id):
    return Seat(f"P{user_id}", user_id)


def in_lobby(people=2, game="cubirds", **options):
    """Opened by Ann at time 0."""
    table = Table(1, GAMES[game], Venue("server", 2, 3), (person(ANN),), Options(**options), 0.0)
    table = lobby.confirm(table, ANN)
    for user_id in range(BOB, ANN + people):
        table = lobby.join(table, person(user_id), 0.0)
    return table


def dealt(people=2, game="cubirds", match=None, seed=1, **options):
    table = lobby.deal(in_lobby(people, game, **options), {}, {}, 0.0)
    while match is None or match.state.to_act != 0:
        match = Match.deal(table.rules, [0] * people, {}, random.Random(seed := seed + 1))
    return replace(table, match=match)


def _turn(table):
    match, seat = table.match, table.to_act
    while match.state.to_act is not None and match.state.turns == table.turns:
        knowledge = (match.view(seat), match.events_for(seat))
        match = match.play(computers.choose(table.game, *knowledge, "easy", len(match.moves)))
    return match


def take_turn(table, now=0.0):
    """By the person to act."""
    user_id = table.seats[table.to_act].user_id
    for move in _turn(table).moves[len(table.match.moves) :]:
        table = play.move(table, user_id, move, None, now)
    return table


def run_clock(table, until):
    """What the timer does, at each moment that it is due."""
    while (now := clock.due_at(table)) is not None and now <= until:
        before, table = table, clock.tick(table, now)
        if clock.computer_to_act(table) or clock.overdue(table, now):
            table = play.computer_turn(table, table.step, _turn(table), now)
        assert table is not before, "it is due, and nothing happens"
        table = table.policy.on_change(before, table, now, ())
    return table
