"""Why an Astrobirdz move is good: what it gains, then what the obvious alternative would cost.

Each generator yields true facts, the most telling first.
"""

from collections.abc import Iterator, Sequence

from games.astrobirdz.cards import Card
from games.astrobirdz.computer import drawbacks, gains
from games.astrobirdz.computer.memory import recall
from games.astrobirdz.events import Event, Exchange, NewHand
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.rules import best_of, playable
from games.astrobirdz.view import View
from games.facts import Fact, Reasons


def reasons(
    view: View,
    events: Sequence[Event],
    move: str,
    then: Sequence[str] | None,
    instead_of: str | None,
) -> Reasons:
    seat = _Seat(view, events)
    others = cards_in(instead_of) if instead_of and instead_of != GO_FIRST else ()
    if move == GO_FIRST:
        return Reasons(seat.first_gains(), seat.exchange_drawbacks(others or view.hand))
    if view.phase == "power":
        given = cards_in(move)
        return Reasons(seat.exchange_gains(given), seat.other_power_drawbacks(given, others))
    (card,) = cards_in(move)
    if len(view.legal) == 1:
        followed = len(set(view.hand)) > 1
        return Reasons([gains.only_card(card.colour if followed else None)], ())
    other = others[0] if others else seat.obvious_card(card)
    gained, costs = list(seat.play_gains(card, other)), list(seat.play_drawbacks(card, other))
    if instead_of:  # A likeness is no reason to prefer a card.
        costs = [each for each in costs if each.kind is not drawbacks.as_good]
    if not gained and not seat.ahead(card) and seat.ahead(other):
        gained = [gains.gives_trick()]
    elif not (gained or instead_of) and seat.ahead(card):
        gained = [seat.risk(card)]
    return Reasons(gained, costs)


def dealt_cards(turn: Sequence[Event]) -> bool:
    return any(isinstance(event, Exchange | NewHand) for event in turn)


class _Seat:
    """This holds all that the seat to act knows."""

    def __init__(self, view: View, events: Sequence[Event]) -> None:
        assert view.seat is not None
        self.view, self.rule, self.trump = view, view.rule, view.turned.colour
        self.memory, self.tricks = recall(view, events), view.tricks[view.seat]
        seats = len(view.hand_sizes)
        rivals = [(view.seat + offset) % seats for offset in range(1, seats)]
        self.later = rivals[: seats - 1 - len(view.trick)]
        self.out, self.out_later = self._held_by(rivals), self._held_by(self.later)
        self.trumps_out = any(card.colour == self.trump for card in self.out)

    def _held_by(self, seats: Sequence[int]) -> list[Card]:
        """Return the cards that those seats could hold."""
        known, voids = self.memory.known, self.memory.voids
        hiding = [seat for seat in seats if len(known[seat]) < self.view.hand_sizes[seat]]
        unseen = (c for c in self.memory.unseen if any(c.colour not in voids[s] for s in hiding))
        return [*(card for seat in seats for card in known[seat]), *unseen]

    def strength(self, card: Card) -> tuple[bool, int]:
        return card.colour == self.trump, card.number

    def ahead(self, card: Card) -> bool:
        """Return whether the card beats those played to this trick so far."""
        return best_of((*self.view.trick, card), self.trump) == len(self.view.trick)

    def beaters(self, card: Card) -> list[Card]:
        """Return the cards that could still take the trick from a card that is winning it."""
        trick = (*self.view.trick, card)
        return [c for c in self.out_later if best_of((*trick, c), self.trump) == len(trick)]

    def likely(self, card: Card) -> bool:
        """Return whether the card will probably take the trick."""
        return self.ahead(card) and len(self.beaters(card)) * 3 <= len(self.out_later)

    def risk(self, card: Card) -> Fact:
        return gains.few_beat(len(self.beaters(card)), len(self.out_later))

    def obvious_card(self, card: Card) -> Card:
        """Return the alternative that a player would think of first.

        For a lead, it is the strongest other card. Otherwise it is the cheapest card that would be
        winning the trick, or else the weakest.
        """
        others = [c for c in playable(self.view.hand, self.view.trick) if c != card]
        if not self.view.trick:
            return max(others, key=self.strength)
        return min(others, key=lambda c: (not self.ahead(c), self.strength(c)))

    def play_gains(self, card: Card, other: Card) -> Iterator[Fact]:
        trick, rule = self.view.trick, self.rule
        beaters, side = self.beaters(card), [c for c in self.view.hand if c.colour != self.trump]
        likely = self.likely(card)
        if self.ahead(card) and not beaters:
            yield gains.takes_trick(1 + rule.card_bonus((*trick, card)), not self.later)
        elif not any(map(self.ahead, playable(self.view.hand, trick))):
            yield gains.cannot_win(trick[best_of(trick, self.trump)])
        elif not likely and self.likely(other) and (points := rule.parity_bonus(self.tricks)):
            yield gains.keeps_parity(self.tricks, points)
        elif likely and not self.likely(other) and (points := rule.parity_bonus(self.tricks + 1)):
            yield gains.reaches_parity(self.tricks + 1, points)
        elif not trick and card.colour == self.trump != other.colour and side:
            yield gains.forces_trumps(max(side, key=self.strength))
        elif likely and card.colour != self.trump and {c.colour for c in beaters} == {self.trump}:
            yield gains.only_trumps_beat(card.colour)
        elif likely:
            yield self.risk(card)
        yield from self._voiding([card])
        weakest = min(self.view.hand, key=self.strength)
        is_weaker = card == weakest and self.strength(card) < self.strength(other)
        if is_weaker and not likely and not rule.card_bonus([card]):
            yield gains.weakest()

    def play_drawbacks(self, card: Card, other: Card) -> Iterator[Fact]:
        rule, ahead, other_ahead = self.rule, self.ahead(card), self.ahead(other)
        risk, other_risk = len(self.beaters(card)), len(self.beaters(other))
        bonus, other_bonus = rule.card_bonus([card]), rule.card_bonus([other])
        if ahead and not other_ahead:
            yield drawbacks.loses(other, 1 + rule.card_bonus((*self.view.trick, other)))
        if other_bonus > bonus and (other_risk or not other_ahead):
            yield drawbacks.risks_bonus(other, other_bonus, surely=not other_ahead)
        if ahead and other_ahead and not risk and bonus > other_bonus:
            yield drawbacks.wins_less(other, bonus)
        if not self.view.trick and self._trumpable(other) and not self._trumpable(card):
            yield drawbacks.may_be_trumped(other)
        if ahead and other_ahead and other_risk > risk:
            yield drawbacks.more_beat(other, other_risk)
        if ahead == other_ahead and bonus == other_bonus and self._touching(card, other):
            yield drawbacks.as_good(other)
            return
        yield from self._keeping(card, other)

    def _trumpable(self, card: Card) -> bool:
        """Return whether a later player is known to lack its colour, and may hold a trump."""
        voids = (self.memory.voids[seat] for seat in self.later)
        return self.trumps_out and any(card.colour in v and self.trump not in v for v in voids)

    def _keeping(self, card: Card, other: Card) -> Iterator[Fact]:
        alike = [c for c in self.view.hand if c.colour == other.colour and c != card]
        higher = sum(c.colour == other.colour and c.number > other.number for c in self.out)
        if other.colour == self.trump != card.colour:
            yield drawbacks.spends_trump(other)
        if self.strength(other) > self.strength(card):
            yield drawbacks.spends_stronger(other, higher)
        elif self.rule.parity and other.number < card.number:
            yield drawbacks.spends_loser(other)
        if other.colour != card.colour and max(alike) > other:
            yield drawbacks.spends_spare(other, max(alike))

    def _touching(self, card: Card, other: Card) -> bool:
        low, high = sorted((card, other))
        others = (*self.out, *self.view.trick)
        return card.colour == other.colour and not any(low <= c <= high for c in others)

    def _voiding(self, given: Sequence[Card]) -> Iterator[Fact]:
        kept = list(self.view.hand)
        for card in given:
            kept.remove(card)
        colours = {card.colour for card in kept}
        if self.trump in colours and len(kept) > 1:
            yield from map(gains.voids, sorted({card.colour for card in given} - colours))

    def first_gains(self) -> Iterator[Fact]:
        card = min(self.view.hand, key=lambda held: len(self.beaters(held)))
        yield gains.strong_lead(card, len(self.beaters(card)))

    def exchange_drawbacks(self, cards: Sequence[Card]) -> Iterator[Fact]:
        yield drawbacks.gives_up_lead(min(cards, key=self.strength))

    def exchange_gains(self, given: Sequence[Card]) -> Iterator[Fact]:
        best, unseen = max(given, key=self.strength), self.memory.unseen
        stronger = sum(self.strength(card) > self.strength(best) for card in unseen)
        if stronger * 2 >= len(unseen):
            yield gains.outranked(best, stronger, len(unseen))
        for card in given:
            if points := self.rule.card_bonus([card]):
                yield gains.passes_bonus(card, points)
        yield from self._voiding(given)
        yield gains.plays_last(len(self.view.hand_sizes))

    def other_power_drawbacks(
        self, given: Sequence[Card], others: Sequence[Card]
    ) -> Iterator[Fact]:
        if not others:
            yield gains.plays_last(len(self.view.hand_sizes))
        for card in sorted(set(others) - set(given), key=self.strength, reverse=True):
            if self.strength(card) > max(map(self.strength, given)):
                yield drawbacks.gives_away(card)
