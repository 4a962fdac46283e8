"""A sound player that weighs the trick in front of it against keeping a card for later."""

from collections.abc import Sequence

from games.astrobirdz.cards import Card
from games.astrobirdz.computer.memory import Memory, recall
from games.astrobirdz.events import Event
from games.astrobirdz.moves import GO_FIRST, cards_in, exchange_move
from games.astrobirdz.rules import best_of
from games.astrobirdz.view import View

KEEPING = 0.7  # A card that is kept is expected to deliver this share of its strength later.
WORTH_SWAPPING = 0.1  # A card is exchanged if it is this much weaker than the average unseen card.


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    memory = recall(view, events)
    if view.phase == "power":
        return _power(view, memory)
    return max(view.legal, key=lambda move: _worth(view, memory, *cards_in(move)))


def _share_beaten(view: View, memory: Memory, card: Card) -> float:
    """Return the share of the unseen cards that would lose to this one if it were led."""
    beaten = sum(best_of((card, other), view.turned.colour) == 0 for other in memory.unseen)
    return beaten / max(1, len(memory.unseen))


def _strength(view: View, memory: Memory, card: Card) -> float:
    """Roughly, the chance that a card takes a trick. A side colour also needs the lead."""
    return _share_beaten(view, memory, card) ** 3 * (
        1 if card.colour == view.turned.colour else 0.6
    )


def _power(view: View, memory: Memory) -> str:
    strength = {card: _strength(view, memory, card) for card in {*view.hand, *memory.unseen}}
    average = sum(strength[card] for card in memory.unseen) / len(memory.unseen)
    weakest = sorted(view.hand, key=strength.__getitem__)[:2]
    if all(strength[card] < average - WORTH_SWAPPING for card in weakest):
        return exchange_move(weakest)
    return GO_FIRST


def _chance_of_trick(view: View, memory: Memory, card: Card) -> float:
    trump, trick = view.turned.colour, (*view.trick, card)
    if best_of(trick, trump) != len(view.trick):
        return 0
    unseen, led = memory.unseen or [card], trick[0].colour
    beaters = [other for other in unseen if best_of((*trick, other), trump) == len(trick)]
    following = sum(other.colour == led for other in beaters) / len(unseen)
    trumping = len(beaters) / len(unseen) - following
    cards = len(view.hand)
    void = (1 - sum(other.colour == led for other in unseen) / len(unseen)) ** cards
    survives_one = (1 - following) ** cards - void * (1 - (1 - trumping) ** cards)
    return max(0, survives_one) ** (len(view.hand_sizes) - len(trick))


def _worth(view: View, memory: Memory, card: Card) -> float:
    assert view.seat is not None
    rule, chance = view.rule, _chance_of_trick(view, memory, card)
    # If this player does not take the trick, a rival gains the same points.
    now = (1 + rule.card_bonus((*view.trick, card))) * (2 * chance - 1)
    later = (1 + rule.card_bonus([card])) * (2 * KEEPING * _strength(view, memory, card) - 1)
    if len(view.hand) == 2 and rule.parity:
        last = view.hand[1 - view.hand.index(card)]
        won = view.tricks[view.seat]
        with_lead = _share_beaten(view, memory, last) ** (len(view.hand_sizes) - 1)
        # Without the lead, only a trump is likely to take the last trick.
        without_lead = with_lead if last.colour == view.turned.colour else with_lead / 8
        for taken, odds, again in ((1, chance, with_lead), (0, 1 - chance, without_lead)):
            bonus = again * rule.parity_bonus(won + taken + 1)
            now += 2 * odds * (bonus + (1 - again) * rule.parity_bonus(won + taken))
    return now - later
