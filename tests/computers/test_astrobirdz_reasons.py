"""Every fact in an Astrobirdz hint is checked against the real rules and the real hands."""

import random
from collections import Counter

from games.astrobirdz.cards import Rule
from games.astrobirdz.computer import drawbacks, gains
from games.astrobirdz.events import Exchange, NewHand, Played, Trick
from games.astrobirdz.moves import cards_in
from games.coach import contrast, explain, facts
from tests.computers.claims import claim_of, kinds_of_fact
from tests.computers.positions import TWIN_DECK, astrobirdz, played


class Truth:
    """One method for each kind of fact, which says whether it holds."""

    def __init__(self, match, move):
        self.match, self.move, self.state = match, move, match.state
        self.seat, self.trick = self.state.to_act, self.state.trick
        self.hand, self.rule = self.state.hands[self.seat], self.state.deal.rule
        self.trump = self.state.deal.turned.colour
        self.cards = () if move == "go-first" else cards_in(move)
        self.card = self.cards[0] if self.cards else None
        self.kept = list((Counter(self.hand) - Counter(self.cards)).elements())
        self.rivals = [(self.seat + step) % match.players for step in range(1, match.players)]
        self.later = self.rivals[: match.players - 1 - len(self.trick)]
        events = match.events_for(self.seat)
        deals = [at for at, event in enumerate(events) if isinstance(event, NewHand)]
        self.events = events[deals[-1] if deals else 0 :]

    def could_not_follow(self, seat):
        plays = (e for e in self.events if isinstance(e, Played) and e.seat == seat and e.led)
        return {each.led.colour for each in plays if each.led.colour != each.card.colour}

    def out(self, seats):
        """The cards that those seats could hold, which must include all that they do."""
        known = {seat: Counter() for seat in range(self.match.players)}
        unseen = Counter(card for card, _ in self.state.deck)
        unseen.subtract([self.state.deal.turned, *self.hand])
        for event in self.events:
            if isinstance(event, Exchange):
                known[event.other].update(event.gave)
                known[event.seat].update(event.got)
            elif isinstance(event, Played):
                unseen[event.card] -= 1
                known[event.seat] -= Counter([event.card])
        unseen -= sum((known[seat] for seat in self.rivals), Counter())
        hiding = [seat for seat in seats if known[seat].total() < len(self.state.hands[seat])]
        cards = [card for seat in seats for card in known[seat].elements()]
        for card in unseen.elements():
            cards += [card] * any(card.colour not in self.could_not_follow(s) for s in hiding)
        assert not Counter(c for seat in seats for c in self.state.hands[seat]) - Counter(cards)
        return cards

    def beats(self, card, other):
        return (
            card.number > other.number if card.colour == other.colour else card.colour == self.trump
        )

    def beaters(self, card):
        return [each for each in self.out(self.later) if self.beats(each, card)]

    def ahead(self, card):
        live = [each for each in self.trick if each.colour in (self.trump, self.trick[0].colour)]
        return all(self.beats(card, each) for each in live)

    def endings(self, card):
        """The trick after this card, for several ways that the real hands could finish it."""
        for seed in range(4):
            rng, match = random.Random(seed), self.match.play(f"play {card}")
            while match.state.trick:
                match = match.play(rng.choice(match.legal))
            yield next(event for event in reversed(match.events) if isinstance(event, Trick))

    def strength(self, card):
        return card.colour == self.trump, card.number

    def bonus(self, card):
        return self.rule.points * (
            card.number in self.rule.numbers or card.colour == self.rule.colour
        )

    def pays(self, tricks):
        return self.rule.points * (self.rule.parity == ("odd" if tricks % 2 else "even"))

    def only_card(self, fact):
        followed = fact.must_follow is None or fact.must_follow == self.trick[0].colour
        return self.match.legal == (self.move,) and followed

    def takes_trick(self, fact):
        ends = list(self.endings(self.card))
        exact = not fact.last_to_play or (ends[0].points == fact.points and not self.later)
        wins = all(end.winner == self.seat and end.points >= fact.points for end in ends)
        return wins and exact and not self.beaters(self.card)

    def only_trumps_beat(self, fact):
        colours = {card.colour for card in self.beaters(self.card)}
        return self.ahead(self.card) and colours == {self.trump} and fact.colour == self.card.colour

    def few_beat(self, fact):
        counts = (len(self.beaters(self.card)), len(self.out(self.later)))
        return self.ahead(self.card) and fact == counts

    def cannot_win(self, fact):
        cards = [cards_in(move)[0] for move in self.match.legal]
        return fact.best in self.trick and not any(self.beats(card, fact.best) for card in cards)

    def weakest(self, fact):
        return self.strength(self.card) == min(map(self.strength, self.hand)) and not self.bonus(
            self.card
        )

    def gives_trick(self, fact):
        lost = all(end.winner != self.seat for end in self.endings(self.card))
        return self.kept and lost and not self.ahead(self.card)

    def likely(self):
        return (
            self.ahead(self.card) and len(self.beaters(self.card)) <= len(self.out(self.later)) / 3
        )

    def keeps_parity(self, fact):
        same = fact.tricks == self.state.tricks[self.seat] and not self.likely()
        return same and self.pays(fact.tricks) == fact.points

    def reaches_parity(self, fact):
        one_more = fact.tricks == self.state.tricks[self.seat] + 1 and self.likely()
        return one_more and self.pays(fact.tricks) == fact.points

    def voids(self, fact):
        colours = {card.colour for card in self.kept}
        return self.trump in colours and fact.colour in {c.colour for c in self.cards} - colours

    def forces_trumps(self, fact):
        leads_trump = not self.trick and self.card.colour == self.trump != fact.protects.colour
        trumps_out = self.trump in {card.colour for card in self.out(self.rivals)}
        return leads_trump and trumps_out and fact.protects in self.kept

    def plays_last(self, fact):
        return self.match.play(self.move).state.leader == self.rivals[0]

    def outranked(self, fact):
        unseen = self.out(self.rivals)
        stronger = [card for card in unseen if self.strength(card) > self.strength(fact.card)]
        return fact.card in self.cards and fact[1:] == (len(stronger), len(unseen))

    def passes_bonus(self, fact):
        return fact.card in self.cards and self.bonus(fact.card) == fact.points

    def strong_lead(self, fact):
        return fact.card in self.hand and len(self.beaters(fact.card)) == fact.beaten_by

    def loses(self, fact):
        return not self.ahead(fact.other) and all(
            e.winner != self.seat and e.points >= fact.points for e in self.endings(fact.other)
        )

    def risks_bonus(self, fact):
        at_risk = self.beaters(fact.other) if self.ahead(fact.other) else fact.surely
        sure = not fact.surely or all(e.winner != self.seat for e in self.endings(fact.other))
        return at_risk and sure and self.bonus(fact.other) == fact.points

    def wins_less(self, fact):
        return (
            self.ahead(fact.other) and self.bonus(self.card) - self.bonus(fact.other) == fact.points
        )

    def may_be_trumped(self, fact):
        voids = map(self.could_not_follow, self.later)
        return any(fact.other.colour in void and self.trump not in void for void in voids)

    def more_beat(self, fact):
        safer = self.ahead(self.card) and len(self.beaters(self.card)) < fact.cards
        return safer and self.ahead(fact.other) and len(self.beaters(fact.other)) == fact.cards

    def spends_trump(self, fact):
        return fact.other in self.kept and fact.other.colour == self.trump

    def spends_stronger(self, fact):
        alike = [card for card in self.out(self.rivals) if card.colour == fact.other.colour]
        kept = fact.other in self.kept and self.strength(fact.other) > self.strength(self.card)
        return kept and sum(card > fact.other for card in alike) == fact.higher

    def spends_loser(self, fact):
        return self.rule.parity and fact.other in self.kept and fact.other.number < self.card.number

    def spends_spare(self, fact):
        alike = fact.other.colour == fact.guards.colour
        return alike and set(fact) <= set(self.kept) and fact.guards > fact.other

    def as_good(self, fact):
        low, high = sorted((self.card, fact.other))
        between = [card for card in self.out(self.rivals) if low < card < high]
        return low.colour == high.colour and not between

    def gives_up_lead(self, fact):
        return self.match.play(f"exchange {fact.weakest}").state.leader != self.seat

    def gives_away(self, fact):
        stronger = all(self.strength(fact.other) > self.strength(card) for card in self.cards)
        return fact.other in self.kept and stronger


def positions():
    for seed in range(36):
        players = 2 + seed % 4
        options = {"deck": TWIN_DECK, "hands": 2} if seed % 8 < 1 or seed == 1 else {}
        yield from played("astrobirdz", players, options, "random", seed).positions()


def samples():
    """Yield a position, all that its seat knows, a move, and any other."""
    rng = random.Random(0)
    for match in positions():
        seat = match.state.to_act
        for move in match.legal:
            other = rng.choice([each for each in match.legal if each != move] or [None])
            yield match, (match.game, match.view(seat), match.events_for(seat)), move, other


def test_every_fact_is_true_and_every_kind_is_met():
    met = Counter()
    for match, known, move, instead_of in samples():
        truth = Truth(match, move)
        assert len(" ".join(explain(*known, (move,)))) <= 170
        assert not instead_of or 0 < len(contrast(*known, (move,), instead_of, 0.1)) <= 170
        for other in (None, instead_of):
            found = facts(*known, (move,), other)
            assert (other is None) <= len(found) <= 2
            for fact in map(claim_of, found):
                met[type(fact).__name__] += 1
                assert getattr(truth, type(fact).__name__)(fact), (fact, move, match.moves)
    assert set(met) == kinds_of_fact(gains, drawbacks)


def test_no_reason_for_one_card_over_another_is_as_true_of_the_other():
    told = Counter()
    for match, known, move, other in samples():
        if other is None:
            continue
        found, reverse = facts(*known, (move,), other), facts(*known, (other,), move)
        assert not {fact.words() for fact in found} & {fact.words() for fact in reverse}
        for fact in map(claim_of, found) if move.startswith("play") else ():
            mirrored = fact._replace(other=cards_in(move)[0]) if "other" in fact._fields else fact
            holds = getattr(Truth(match, other), type(fact).__name__)(mirrored)
            assert not holds, (fact, move, other, match.moves)
            told[type(fact).__name__] += 1
    assert (len(told) > 12, told.total() > 500) == (True, True)


def test_a_hint_names_the_gain_and_what_the_alternative_costs():
    hands = [
        "blue 1, blue 9, green 2, pink 4, yellow 8",
        "green 1, green 8, pink 1, pink 2, yellow 3",
    ]
    match = astrobirdz(hands, "yellow 9", Rule("number", 2, (3,)), ["go-first", "play blue 9"])
    assert explain(match.game, match.view(1), match.events_for(1), ("play yellow 3",)) == [
        "It wins the trick, for 3 points.",
        "Playing green 1 would hand a rival at least 1 point.",
    ]
