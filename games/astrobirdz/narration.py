"""Astrobirdz in plain sentences."""

from collections.abc import Sequence

from games.astrobirdz.cards import Rule
from games.astrobirdz.events import Event, Exchange, NewHand, ParityPaid, Played, Power, Trick
from games.astrobirdz.state import State
from games.words import counted, listed


def rule_in_words(rule: Rule) -> str:
    points = counted(rule.points, "extra point")
    if rule.kind == "parity":
        zero = " (none is even)" if rule.parity == "even" else ""
        return f"{points} for ending with an {rule.parity} number of tricks{zero}"
    what = f"{rule.colour} card" if rule.colour else listed(map(str, rule.numbers), "or")
    return f"{points} for each {what} in the tricks you win"


def house_rules(players: int, hands: int) -> str:
    """The house rules in use, or nothing for the standard game."""
    used = [f"{players} players"] * (players > 2) + [f"a series of {hands} hands"] * (hands > 1)
    return f"House rules: {listed(used)}." if used else ""


def introduce(state: State) -> str:
    _, turned, rule = state.deal
    house = house_rules(len(state.hands), len(state.deals))
    return f"The turned card is {turned}: {rule_in_words(rule)}. {house}".strip()


def narrate(event: Event, names: Sequence[str]) -> str:
    match event:
        case Power(exchanged=0):
            return f"{names[event.seat]} chose to go first."
        case Power():
            cards = counted(event.exchanged, "card")
            return f"{names[event.seat]} exchanged {cards} with {names[event.leader]}, who leads."
        case Exchange():
            gave, got = listed(map(str, event.gave)), listed(map(str, event.got))
            return f"{names[event.seat]} gave {gave}, and drew {got}."
        case Played():
            return f"{names[event.seat]} {'played' if event.led else 'led'} {event.card}."
        case Trick():
            return f"{names[event.winner]} won the trick, for {counted(event.points, 'point')}."
        case ParityPaid():
            who, rule = listed(names[seat] for seat in event.seats), event.rule
            points = counted(rule.points, "point")
            return f"{who} scored {points} for an {rule.parity} number of tricks."
        case NewHand():
            return (
                f"Hand {event.number} of the series (a house rule) was dealt. "
                f"{names[event.chooser]} chooses the power."
            )


def verdict(state: State, names: Sequence[str]) -> str:
    who = listed(names[seat] for seat in state.winners)
    best, second = sorted(state.scores, reverse=True)[:2]
    if len(state.winners) > 1:
        return f"{who} shared the win, with {counted(best, 'point')} each."
    return f"{who} won with the most points, {best} to {second}."
