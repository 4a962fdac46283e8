"""Every fact in a CuBirds hint is checked against the real rules and the real hands."""

import random
from collections import Counter

import pytest

from games.chance import Luck
from games.coach import contrast, explain, facts
from games.cubirds.computer import drawbacks, gains
from games.cubirds.computer.memory import recall
from games.cubirds.events import NewRound, WentOut
from games.cubirds.moves import FLOCK_OF, FLOCKS, LAYS
from games.cubirds.rules import with_item
from games.cubirds.species import BIRDS, SPECIES, flock_keeps, tally
from tests.computers.claims import claim_of, kinds_of_fact
from tests.computers.positions import cubirds, one_lay_from_winning, played


def play(match, *moves):
    """Those of the moves that are on offer within this turn."""
    turns = match.state.turns
    for move in moves:
        if move in match.legal and match.state.turns == turns:
            match = match.play(move, Luck(random.Random(0)))
    return match


def small(bird):
    return SPECIES[bird].small_flock


class Truth:
    """One method for each kind of fact, which says whether it holds."""

    def __init__(self, match, move):
        self.match, self.move, self.state = match, move, match.state
        self.seat = match.state.to_act
        self.hand = self.state.hands[self.seat]
        self.collection = self.state.collections[self.seat]
        self.rivals = [hand for seat, hand in enumerate(self.state.hands) if seat != self.seat]

    def hand_after(self, move):
        if move not in LAYS:
            return self.hand
        after = play(self.match, move)
        turn = after.state.so_far or after.state.last
        return tally(turn.taken, tuple(n * (bird != turn.bird) for bird, n in enumerate(self.hand)))

    def flocked(self, bird):
        return play(self.match, self.move, "no-draw", FLOCK_OF[bird]).state

    def gone_out(self, *moves):
        after = play(self.match, *moves, "no-draw", *FLOCK_OF)
        return after, [type(event) for event in after.events[len(self.match.events) :]]

    def unseen(self, birds=BIRDS):
        """From the true piles and hands, less what this seat has watched go there."""
        memory = recall(self.match.view(self.seat), self.match.events_for(self.seat))
        hidden = [tally(self.state.draw_pile), self.state.discard, *self.rivals]
        watched = [known for seat, known in enumerate(memory.known) if seat != self.seat]
        watched += [memory.public_discards, memory.own_discards]
        return sum(sum(c[b] for c in hidden) - sum(c[b] for c in watched) for b in birds)

    def species(self, hand):
        return sum(map(bool, hand))

    def wins(self, fact):
        at_once = play(self.match, self.move).state.winners == (self.seat,)
        if self.move == "draw":
            return play(self.match, "draw", FLOCK_OF[fact.bird]).state.winners == (self.seat,)
        return self.flocked(fact.bird).winners == (self.seat,) and at_once == fact.at_once

    def ends_round(self, fact):
        now = play(self.match, self.move).events[len(self.match.events) :]
        ends_now = any(isinstance(event, WentOut) for event in now)
        ends = WentOut in self.gone_out(self.move)[1] and (ends_now or not fact.at_once)
        return ends and fact.rivals_cards == sum(map(sum, self.rivals))

    def rival_holds_flock(self, fact):
        holds = any(hand[fact.bird] >= fact.at_least >= small(fact.bird) for hand in self.rivals)
        return holds and WentOut in self.gone_out(self.move)[1]

    def last_round(self, fact):
        state = self.gone_out()[0].state
        return state.to_act is None and (self.seat in state.winners) == fact.winning

    def can_flock(self, fact):
        collected = self.flocked(fact.bird).collections[self.seat][fact.bird]
        held = self.hand_after(self.move)[fact.bird]
        return (held, collected) == fact[1:] and collected > self.collection[fact.bird]

    def nears_flock(self, fact):
        return self.hand_after(self.move)[fact.bird] == fact.held < small(fact.bird)

    def nears_big_flock(self, fact):
        held = self.hand_after(self.move)[fact.bird]
        return held == fact.held and flock_keeps(fact.bird, held) == 1

    def species_left(self, fact):
        return self.species(self.hand_after(self.move)) == fact.species

    def furthest_from_flock(self, fact):
        short = {bird: small(bird) - n for bird, n in enumerate(self.hand) if n}
        return short[LAYS[self.move].bird] == fact.short_by == max(short.values()) > 0

    def may_draw(self, fact):
        offered = "draw" in play(self.match, self.move).legal
        return offered and self.hand_after(self.move)[fact.keeping] == fact.held > 0

    def outs(self, fact):
        sizes = [(s.small_flock, s.big_flock) for s in SPECIES]
        return fact == (
            self.unseen(b for b in BIRDS if self.hand[b] + 1 in sizes[b]),
            self.unseen(),
        )

    def needs(self, fact):
        return fact[1:] == (small(fact.bird) - self.hand[fact.bird], self.unseen([fact.bird]))

    def new_species(self, fact):
        after = self.species(play(self.match, self.move).state.collections[self.seat])
        return after == fact.species > self.species(self.collection)

    def toward_set(self, fact):
        return self.flocked(fact.bird).collections[self.seat][fact.bird] == fact.collected

    def big_flock_near(self, fact):
        held = self.hand[fact.bird]
        return flock_keeps(fact.bird, held) == 1 and self.big_flock_far(fact)

    def in_rows(self, fact):
        return sum(self.state.rows, ()).count(fact.bird) == fact.cards

    def flock_can_wait(self, fact):
        return FLOCK_OF[fact.bird] in set(self.match.legal) - {self.move}

    def lets_rival_flock(self, fact):
        after = play(self.match, fact.other, "no-draw", "no-flock")
        rival = after.state.to_act
        for lay in after.legal:
            end = play(after, lay, FLOCK_OF[fact.bird]).state
            if end.turns > after.state.turns and end.last.flock == fact.bird:
                enough = end.last.flock_size >= fact.at_least and fact.bird in end.last.taken
                if enough and (end.winners == (rival,) or not fact.wins):
                    return True
        return False

    def collects(self, fact):
        return max(map(flock_keeps, BIRDS, self.hand_after(fact.other))) == fact.birds < 2

    def gives_up(self, fact):
        bird = LAYS[fact.other].bird
        return self.hand[bird] == fact.held and bird != LAYS[self.move].bird

    def more_to_shed(self, fact):
        return fact[1:] == tuple(self.species(self.hand_after(m)) for m in (fact.other, self.move))

    def leaves_together(self, fact):
        bird, row, _ = LAYS[fact.other]
        after = play(self.match, fact.other).state
        refill = (after.so_far or after.last).refill
        return after.rows[row].count(bird) - refill.count(bird) == fact.cards

    def fewer_of(self, fact):
        theirs, ours = (self.hand_after(move)[fact.bird] for move in (fact.other, self.move))
        return theirs == fact.held < ours

    def stays_short(self, fact):
        own = self.hand_after(self.move)
        nearer = any(small(b) - own[b] < fact.short_by for b in BIRDS if own[b] > self.hand[b])
        short = small(fact.bird) - self.hand_after(fact.other)[fact.bird]
        return nearer and short == fact.short_by > 0

    def takes_nothing(self, fact):
        return sum(self.hand_after(fact.other)) == sum(self.hand) - self.hand[LAYS[fact.other].bird]

    def passing_keeps(self, fact):
        return self.species(self.hand) == fact.species

    def refills_rivals(self, fact):
        return NewRound in self.gone_out()[1] and fact.fewest == min(map(sum, self.rivals))

    def draw_clutters(self, fact):
        return fact == (self.unseen(b for b in BIRDS if not self.hand[b]), self.unseen())

    def draw_plays_on(self, fact):
        return WentOut not in map(type, play(self.match, "draw").events[len(self.match.events) :])

    def rival_nearly_out(self, fact):
        return fact.cards in map(sum, self.rivals)

    def big_flock_far(self, fact):
        return max(0, SPECIES[fact.bird].big_flock - self.hand[fact.bird]) == fact.short_by

    def no_new_species(self, fact):
        return self.collection[fact.bird] > 0 and self.flock_can_wait(fact)

    def smaller_flock(self, fact):
        kept = [flock_keeps(bird, self.hand[bird]) for bird in (fact.bird, FLOCKS[self.move])]
        return kept == [1, 2]


def short_of_cards(collection):
    rows = [
        "robin " * 19 + "warbler " * 19,
        "duck " * 13 + "parrot " * 13,
        "owl " * 9 + "toucan " * 10,
        "magpie " * 14 + "flamingo " * 2,
    ]
    return cubirds(rows, ["robin", "owl"], ["flamingo flamingo", collection]).play(
        "lay robin 3 left"
    )


def positions():
    yield from map(short_of_cards, ("magpie", "magpie magpie magpie"))
    for seed in range(12):
        level = ("medium", "medium", "easy", "random")[seed % 4]
        yield from played("cubirds", 2 + seed % 3, None, level, seed, moves=120).positions()


def some_plan(match, move, rng):
    """The move, and any legal way to go on, as far as a draw."""
    plan, after = [move], play(match, move)
    while after.state.turns == match.state.turns and plan[-1] != "draw":
        plan.append(rng.choice(after.legal))
        after = play(after, plan[-1])
    return tuple(plan)


def samples():
    """Yield a position, all that its seat knows, a plan, and another first move."""
    rng = random.Random(0)
    for match in positions():
        seat = match.state.to_act
        for move in rng.sample(match.legal, min(3, len(match.legal))):
            known = match.game, match.view(seat), match.events_for(seat)
            other = rng.choice([each for each in match.legal if each != move])
            yield match, known, some_plan(match, move, rng), other


def test_every_fact_is_true_and_every_kind_is_met():
    met = Counter()
    for match, known, plan, instead_of in samples():
        truth = Truth(match, plan[0])
        assert 0 < len(" ".join(explain(*known, plan))) <= 170
        assert 0 < len(contrast(*known, plan, instead_of, 0.1)) <= 170
        for other in (None, instead_of):
            found = facts(*known, plan, other)
            assert len(found) <= 2
            for fact in map(claim_of, found):
                met[type(fact).__name__] += 1
                assert getattr(truth, type(fact).__name__)(fact), (fact, plan, known[1])
                assert other is None or getattr(fact, "other", other) == other
    assert set(met) == kinds_of_fact(gains, drawbacks)


def is_known_threat(match, fact):
    """Whether the next player can flock after that lay, with cards that all saw them take."""
    after = play(match, fact.other, "no-draw", "no-flock")
    rival, seat = after.state.to_act, match.state.to_act
    known = recall(after.view(seat), after.events_for(seat)).known[rival]
    seen = after._replace(
        state=after.state._replace(hands=with_item(after.state.hands, rival, tuple(known)))
    )
    takes = (Truth(seen, lay).hand_after(lay)[fact.bird] for lay in seen.legal)
    return any(held >= fact.at_least for held in takes)


def test_no_reason_for_one_lay_over_another_is_as_true_of_the_other():
    told, untold = Counter(), 0
    for match, known, plan, other in samples():
        found = facts(*known, plan, other)
        reverse = facts(*known, some_plan(match, other, random.Random(0)), plan[0])
        assert not {fact.words() for fact in found} & {fact.words() for fact in reverse}
        for fact in map(claim_of, found) if other in LAYS else ():
            mirrored = fact._replace(other=plan[0]) if "other" in fact._fields else fact
            holds = getattr(Truth(match, other), type(fact).__name__)(mirrored)
            if type(fact).__name__ == "gives_up":  # Its sentence also has the flock's size.
                holds = holds and small(LAYS[other].bird) == small(LAYS[plan[0]].bird)
            if type(fact).__name__ == "lets_rival_flock":  # The coach cannot count hidden cards.
                holds = holds and is_known_threat(match, mirrored)
            assert not holds, (fact, plan, other)
            told[type(fact).__name__] += 1
        if not found:
            assert "my search prefers it by about 14%" in contrast(*known, plan, other, 0.14)
            untold += 1
    assert (len(told) > 12, told.total() > 1000, untold > 100) == (True, True, True)


def words(match, *plan):
    seat = match.state.to_act
    return " ".join(explain(match.game, match.view(seat), match.events_for(seat), plan))


def test_a_win_needs_no_second_reason():
    expected = "You can then flock your owls and win the game."
    assert words(one_lay_from_winning(), "lay duck 1 left") == expected


@pytest.mark.parametrize(
    ("moves", "plan", "expected"),
    [
        (
            [],
            ["lay duck 1 left", "flock owl"],
            "You can then flock 3 owls, a species that you lack. "
            "Laying your ducks on the left of row 2 completes no flock.",
        ),
        (
            [],
            ["lay duck 1 left", "no-flock"],
            "You then hold 3 owls, and 4 make a big flock. "
            "Laying your ducks on the left of row 2 leaves you 4 robins short.",
        ),
        (
            ["lay duck 1 left"],
            ["flock owl"],
            "That gives you 2 of the 7 species that win. "
            "Waiting is a risk: a rival with just 2 cards may end the round.",
        ),
    ],
)
def test_a_hint_names_the_gain_and_what_the_alternative_costs(moves, plan, expected):
    rows = ["owl owl duck", "robin duck", "magpie robin", "warbler magpie"]
    match = cubirds(rows, ["owl duck robin", "parrot parrot"], ["toucan", "toucan"])
    assert words(play(match, *moves), *plan) == expected
