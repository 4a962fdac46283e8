"""Astrobirdz in plain sentences."""

from collections.abc import Sequence

from games.astrobirdz.cards import Card, Rule
from games.astrobirdz.events import (
    Event,
    Exchange,
    HandScored,
    NewHand,
    ParityPaid,
    Played,
    Power,
    Trick,
)
from games.astrobirdz.names import card_in_words, card_of_colour, cards_in_words
from games.astrobirdz.state import State
from games.words import listed, tr, tr_plural


def points_in_words(points: int) -> str:
    return tr_plural("{count} point", "{count} points", points)


def rule_in_words(rule: Rule) -> str:
    """Return a noun phrase, such as `2 extra points for each blue card in the tricks you win`."""
    if rule.parity == "even":
        return tr_plural(
            "{count} extra point for ending with an even number of tricks (none is even)",
            "{count} extra points for ending with an even number of tricks (none is even)",
            rule.points,
        )
    if rule.parity == "odd":
        return tr_plural(
            "{count} extra point for ending with an odd number of tricks",
            "{count} extra points for ending with an odd number of tricks",
            rule.points,
        )
    if rule.colour:
        return tr_plural(
            "{count} extra point for each {coloured_card} in the tricks you win",
            "{count} extra points for each {coloured_card} in the tricks you win",
            rule.points,
            coloured_card=card_of_colour(rule.colour),
        )
    return tr_plural(
        "{count} extra point for each {numbers} in the tricks you win",
        "{count} extra points for each {numbers} in the tricks you win",
        rule.points,
        numbers=listed(map(str, rule.numbers), "or"),
    )


def house_rules(players: int, hands: int) -> str:
    """Return the house rules in use, or nothing for the standard game."""
    if hands > 1 and players > 2:
        return tr_plural(
            "House rules: {players} players and a series of {count} hand.",
            "House rules: {players} players and a series of {count} hands.",
            hands,
            players=players,
        )
    if hands > 1:
        return tr_plural(
            "House rules: a series of {count} hand.",
            "House rules: a series of {count} hands.",
            hands,
        )
    if players > 2:
        return tr_plural("House rules: {count} player.", "House rules: {count} players.", players)
    return ""


def introduce(state: State) -> str:
    house = house_rules(len(state.hands), len(state.deals))
    return f"{_turned(state.deal.turned, state.deal.rule)} {house}".strip()


def _turned(card: Card, rule: Rule) -> str:
    values = {"card": card_in_words(card), "bonus": rule_in_words(rule)}
    return tr("The turned card is {card}: {bonus}.", **values)


def narrate(event: Event, names: Sequence[str]) -> str:
    match event:
        case Power(exchanged=0):
            return tr("{name} chose to go first.", name=names[event.seat])
        case Power():
            return tr_plural(
                "{name} exchanged {count} card with {other}, who leads.",
                "{name} exchanged {count} cards with {other}, who leads.",
                event.exchanged,
                name=names[event.seat],
                other=names[event.leader],
            )
        case Exchange():
            gave, got = cards_in_words(event.gave), cards_in_words(event.got)
            name = names[event.seat]
            return tr("{name} gave {gave}, and drew {got}.", name=name, gave=gave, got=got)
        case Played():
            name, card = names[event.seat], card_in_words(event.card)
            if event.led:
                return tr("{name} played {card}.", name=name, card=card)
            return tr("{name} led {card}.", name=name, card=card)
        case Trick():
            name, points = names[event.winner], points_in_words(event.points)
            return tr("{name} won the trick, for {points}.", name=name, points=points)
        case ParityPaid():
            return _parity_paid(event, names)
        case HandScored():
            scores = ", ".join(f"{name} {n}" for name, n in zip(names, event.points, strict=True))
            return tr("Points in hand {number}: {scores}.", number=event.number, scores=scores)
        case NewHand():
            dealt = tr("Hand {number} of the series (a house rule) was dealt.", number=event.number)
            chooser = tr("{name} chooses the power.", name=names[event.chooser])
            return f"{dealt} {_turned(event.turned, event.rule)} {chooser}"


def _parity_paid(paid: ParityPaid, names: Sequence[str]) -> str:
    who, points = listed(names[seat] for seat in paid.seats), points_in_words(paid.rule.points)
    values = {"name": who, "names": who, "points": points}
    match paid.rule.parity, len(paid.seats):
        case "even", 1:
            return tr("{name} scored {points} for an even number of tricks.", **values)
        case "even", _:
            return tr("{names} scored {points} for an even number of tricks.", **values)
        case _, 1:
            return tr("{name} scored {points} for an odd number of tricks.", **values)
    return tr("{names} scored {points} for an odd number of tricks.", **values)


def headline(events: Sequence[Event], names: Sequence[str]) -> str:
    match events:
        case [Played(), Trick() as trick, *_, NewHand() as dealt]:
            name, number = names[trick.winner], dealt.number - 1
            return tr("{name} won the last trick of hand {number}.", name=name, number=number)
        case [Played() as played, Trick() as trick, *_]:
            name, card = names[played.seat], card_in_words(played.card)
            if trick.winner == played.seat:
                return tr("{name} won the trick with {card}.", name=name, card=card)
            values = {"name": name, "card": card, "winner": names[trick.winner]}
            return tr("{name} played {card}, and {winner} won the trick.", **values)
    return narrate(events[0], names)


def verdict(state: State, names: Sequence[str]) -> str:
    who = listed(names[seat] for seat in state.winners)
    best, second = sorted(state.scores, reverse=True)[:2]
    if len(state.winners) > 1:
        points = points_in_words(best)
        return tr("{names} shared the win, with {points} each.", names=who, points=points)
    values = {"name": who, "best": best, "second": second}
    return tr("{name} won with the most points, {best} to {second}.", **values)
