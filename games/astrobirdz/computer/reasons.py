"""Why an Astrobirdz move is good, from facts that the player can check."""

from collections.abc import Sequence

from games.astrobirdz.cards import Card
from games.astrobirdz.computer.memory import Memory, recall
from games.astrobirdz.events import Event
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.rules import best_of, playable
from games.astrobirdz.view import View
from games.words import counted, listed


def explain(view: View, events: Sequence[Event], move: str) -> str:
    if move == GO_FIRST:
        trumps = sum(card.colour == view.turned.colour for card in view.hand)
        holding = counted(trumps, "trump") if trumps else "no trumps"
        return f"gives you the first lead and keeps your hand, which has {holding}"
    if view.phase == "power":
        return _exchange(view, cards_in(move))
    (card,) = cards_in(move)
    if len(view.legal) == 1:
        return "is the only card you can play"
    if view.trick and best_of((*view.trick, card), view.turned.colour) != len(view.trick):
        return _losing(view, card)
    return _contending(view, recall(view, events), card)


def _exchange(view: View, cards: Sequence[Card]) -> str:
    swap = f"swaps {listed(map(str, cards))} for {counted(len(cards), 'card')} of your rival's"
    kept = list(view.hand)
    for card in cards:
        kept.remove(card)
    shed = {card.colour for card in cards} - {card.colour for card in kept} - {view.turned.colour}
    if shed and any(card.colour == view.turned.colour for card in kept):
        return f"{swap}, and with no {listed(sorted(shed), 'or')} left you could trump it"
    return f"{swap}, and you will know part of their hand"


def _losing(view: View, card: Card) -> str:
    assert view.seat is not None
    rule, trump = view.rule, view.turned.colour
    choices = playable(view.hand, view.trick)
    winners = [c for c in choices if best_of((*view.trick, c), trump) == len(view.trick)]
    if winners and rule.parity_bonus(view.tricks[view.seat]):
        bonus = counted(rule.points, "point")
        return f"ducks the trick, keeping your count {rule.parity}, which is worth {bonus}"
    if winners:
        return f"lets this trick go and saves {winners[0]} for later"
    if not rule.card_bonus([card]) and rule.card_bonus(choices):
        return "gives away no bonus in a trick that you cannot win"
    return "is the card you can best spare in a trick that you cannot win"


def _contending(view: View, memory: Memory, card: Card) -> str:
    assert view.seat is not None
    trick, trump, seats = (*view.trick, card), view.turned.colour, len(view.hand_sizes)
    points = counted(1 + view.rule.card_bonus(trick), "point")
    if len(trick) == seats:
        verb = "trumps" if card.colour == trump != trick[0].colour else "wins"
        return f"{verb} the trick for {points}"
    later = [(view.seat + offset) % seats for offset in range(1, seats - len(trick) + 1)]
    threats = [other for seat in later for other in memory.known[seat]]
    threats += [c for c in memory.unseen if any(c.colour not in memory.voids[s] for s in later)]
    beaters = [other for other in threats if best_of((*trick, other), trump) == len(trick)]
    if not beaters:
        return f"cannot be beaten, so it wins at least {points}"
    if card.colour != trump and all(other.colour == trump for other in beaters):
        return f"is the highest {card.colour} left against you, so only a trump can beat it"
    if view.trick:
        return f"beats the cards played so far, with {points} at stake"
    if card.colour == trump:
        return "leads a trump, which draws out any trump held against you"
    best = max(view.hand, key=lambda held: (held.colour == trump, held.number))
    if best != card:
        return f"leads {card.colour} and saves {best} for later"
    return "leads your highest card while you can choose the colour"
