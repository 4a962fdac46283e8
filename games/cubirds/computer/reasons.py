"""Why a CuBirds move is good: what it gains, then what the obvious alternative would cost.

Each generator yields true facts, the most telling first.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from games.cubirds.computer import drawbacks, gains
from games.cubirds.computer.memory import recall
from games.cubirds.events import Drew, Event, NewRound
from games.cubirds.moves import DRAW, FLOCK_OF, FLOCKS, LAYS, NO_DRAW, SIDES
from games.cubirds.rules import enclosed, flock_wins, with_item
from games.cubirds.species import BIRDS, SPECIES, Counts, flock_keeps, tally
from games.cubirds.state import TURN_LIMIT, Row
from games.cubirds.view import View
from games.facts import Fact, Reasons

FEW_CARDS = 4  # A rival with this few cards threatens to end the round.
FEW_SPECIES = 2  # A player with this few species in hand can hope to end the round.
NEAR = 2  # A species is near a flock when it is at most this many cards short.


class Flock(NamedTuple):
    """The better of two flocks sorts higher."""

    wins: bool
    kept: int
    new_species: bool
    bird: int
    held: int


class Laid(NamedTuple):
    """This is a lay's result, before any refill or draw."""

    move: str
    bird: int
    taken: Row
    hand: Counts
    rows: tuple[Row, ...]
    together: int  # This many birds of the species laid lie side by side in its row.


def laid(view: View, move: str) -> Laid:
    bird, index, side = LAYS[move]
    row, cards = view.rows[index], (bird,) * view.hand[bird]
    taken = enclosed(row, bird, side)
    row = cards + row[len(taken) :] if side == "left" else row[: len(row) - len(taken)] + cards
    rows = (*view.rows[:index], row, *view.rows[index + 1 :])
    hand = tally(taken, with_item(view.hand, bird, 0))
    return Laid(move, bird, taken, hand, rows, row.count(bird))


def held(hand: Counts) -> list[int]:
    return [bird for bird in BIRDS if hand[bird]]


def short_by(bird: int, cards: int) -> int:
    return max(0, SPECIES[bird].small_flock - cards)


def short_of_big(bird: int, cards: int) -> int:
    return max(0, SPECIES[bird].big_flock - cards)


def flock_of(bird: int, cards: int, collection: Counts) -> Flock:
    wins = flock_wins(collection, bird, cards)
    return Flock(wins, flock_keeps(bird, cards), not collection[bird], bird, cards)


def flocks(hand: Counts, collection: Counts) -> list[Flock]:
    """Return the flocks that the hand could show, best first."""
    ready = (bird for bird in BIRDS if flock_keeps(bird, hand[bird]))
    return sorted((flock_of(bird, hand[bird], collection) for bird in ready), reverse=True)


def can_go_out(hand: Counts) -> bool:
    birds = held(hand)
    return len(birds) <= 1 and all(flock_keeps(bird, hand[bird]) for bird in birds)


def threat(rows: Sequence[Row], known: Sequence[int], collection: Counts) -> Flock | None:
    """The best flock that a player could gain from these rows with the cards known to be theirs."""
    takes = {
        enclosed(row, bird, side) for bird in BIRDS if known[bird] for row in rows for side in SIDES
    }
    found = (
        flock_of(bird, cards, collection)
        for taken in takes
        for bird in set(taken)
        if flock_keeps(bird, cards := known[bird] + taken.count(bird))
        > flock_keeps(bird, known[bird])
    )
    return max(found, default=None)


def reasons(
    view: View,
    events: Sequence[Event],
    move: str,
    then: Sequence[str] | None,
    instead_of: str | None,
) -> Reasons:
    seat = _Seat(view, events, then)
    if move in LAYS:
        own = laid(view, move)
        lays = [laid(view, instead_of)] if instead_of else seat.obvious_lays(own)
        costs = (cost for other in lays for cost in seat.lay_drawbacks(own, other))
        return _unless_won(seat.lay_gains(own, lays[0] if instead_of else None), costs)
    if move == DRAW:
        return _unless_won(seat.draw_gains(), seat.pass_drawbacks())
    if move == NO_DRAW:
        return _unless_won(seat.pass_gains(), seat.draw_drawbacks())
    others = [flock for flock in seat.flocks if flock.bird != FLOCKS.get(move)]
    if instead_of:
        others = [flock for flock in others if flock.bird == FLOCKS.get(instead_of)]
    if move not in FLOCKS:
        return Reasons(seat.waiting_gains(others[0]), seat.hasty_drawbacks(others[0]))
    flock = flock_of(FLOCKS[move], view.hand[FLOCKS[move]], seat.collection)
    return _unless_won(seat.flock_gains(flock), seat.other_flock_drawbacks(flock, others))


def dealt_cards(turn: Sequence[Event]) -> bool:
    return any(isinstance(event, Drew | NewRound) for event in turn)


def _unless_won(gained: Iterable[Fact], costs: Iterable[Fact]) -> Reasons:
    """A win needs no second reason."""
    found = list(gained)
    return (
        Reasons(found[:1], ()) if found and found[0].kind is gains.wins else Reasons(found, costs)
    )


def _nearest(birds: Sequence[int], hand: Counts) -> int:
    return min(birds, key=lambda bird: (short_by(bird, hand[bird]), -hand[bird], bird))


class _Seat:
    """This holds all that the seat to act knows, and how it means to end its turn."""

    def __init__(self, view: View, events: Sequence[Event], then: Sequence[str] | None) -> None:
        assert view.seat is not None
        self.then = then
        self.surely_draws = DRAW in (then or ())
        self.view, self.hand, self.memory = view, view.hand, recall(view, events)
        self.collection = view.collections[view.seat]
        self.flocks = flocks(view.hand, self.collection)
        seats = len(view.hand_sizes)
        self.rivals = [(view.seat + offset) % seats for offset in range(1, seats)]
        self.fewest = min(view.hand_sizes[rival] for rival in self.rivals)
        self.unseen = self.memory.unseen(view)
        self.game_goes_on = view.turns + 1 < TURN_LIMIT

    def plans(self, move: str) -> bool:
        return self.then is None or move in self.then

    def planned_flocks(self, hand: Counts) -> list[Flock]:
        return [each for each in flocks(hand, self.collection) if self.plans(FLOCK_OF[each.bird])]

    def goes_out(self, hand: Counts) -> bool:
        """Whether the plan empties this hand."""
        sheds = self.planned_flocks(hand) if any(hand) else not self.surely_draws
        return can_go_out(hand) and bool(sheds)

    def obvious_lays(self, own: Laid) -> list[Laid]:
        """Return the other lays. Those that leave a different hand and take most come first."""
        others = (laid(self.view, move) for move in self.view.legal if move != own.move)
        return sorted(others, key=lambda lay: (lay.hand == own.hand, -len(lay.taken), lay.together))

    def lay_gains(self, own: Laid, other: Laid | None) -> Iterator[Fact]:
        hand, birds = own.hand, held(own.hand)
        yield from self._finishing(hand, at_once=False)
        for flock in self.planned_flocks(hand)[:1]:
            yield gains.can_flock(flock.bird, flock.held, self.collection[flock.bird] + flock.kept)
        grown = [b for b in sorted(set(own.taken)) if not other or other.hand[b] < hand[b]]
        for bird in grown:
            if flock_keeps(bird, hand[bird]) == 1 and FLOCK_OF[bird] not in (self.then or ()):
                yield gains.nears_big_flock(bird, hand[bird])
        growing = [bird for bird in grown if short_by(bird, hand[bird])]
        nearest = _nearest(growing, hand) if growing else None
        if nearest is not None and short_by(nearest, hand[nearest]) <= NEAR:
            yield gains.nears_flock(nearest, hand[nearest])
        if 0 < len(birds) <= FEW_SPECIES and not self.surely_draws:
            yield gains.species_left(len(birds))
        short = [short_by(bird, self.hand[bird]) for bird in held(self.hand)]
        if min(short) < max(short) == short_by(own.bird, self.hand[own.bird]):
            yield gains.furthest_from_flock(own.bird, max(short))
        may_draw = not own.taken and self.view.draw_size + self.view.discard_size
        if birds and may_draw and self.plans(DRAW):
            yield gains.may_draw(keeping := _nearest(birds, hand), hand[keeping])
        if nearest is not None:
            yield gains.nears_flock(nearest, hand[nearest])
        if (birds or not self.game_goes_on) and not self.surely_draws:
            yield gains.species_left(len(birds))

    def lay_drawbacks(self, own: Laid, other: Laid) -> Iterator[Fact]:
        if self.goes_out(own.hand):
            yield from self._lost_flock(own.hand)
        ours, theirs = self._threat(own), self._threat(other)
        if theirs and (not ours or theirs[:2] > ours[:2]):
            yield drawbacks.lets_rival_flock(other.move, theirs.bird, theirs.held, theirs.wins)
        other_kept = max(map(flock_keeps, BIRDS, other.hand))
        if any(other_kept < flock.kept for flock in self.planned_flocks(own.hand)):
            yield drawbacks.collects(other.move, other_kept)
        given, other_given = (short_by(lay.bird, self.hand[lay.bird]) for lay in (own, other))
        if other_given < given and other_given <= NEAR:
            yield drawbacks.gives_up(other.move, self.hand[other.bird])
        species, other_species = len(held(own.hand)), len(held(other.hand))
        if 0 < species < other_species and not self.surely_draws:
            yield drawbacks.more_to_shed(other.move, other_species, species)
        left, other_left = (short_by(lay.bird, lay.together) for lay in (own, other))
        if other.together > own.together and other_left < left:
            yield drawbacks.leaves_together(other.move, other.together)
        for bird in sorted(set(own.taken) & set(other.taken)):
            if other.hand[bird] < own.hand[bird]:
                yield drawbacks.fewer_of(other.move, bird, other.hand[bird])
        if other.taken:
            bird = _nearest(other.taken, other.hand)
            short = short_by(bird, other.hand[bird])
            nearer = any(short_by(each, own.hand[each]) < short for each in own.taken)
            if nearer and own.hand[bird] != other.hand[bird]:
                yield drawbacks.stays_short(other.move, bird, short)
        elif own.taken:
            yield drawbacks.takes_nothing(other.move)
        if other_given < given:
            yield drawbacks.gives_up(other.move, self.hand[other.bird])

    def draw_gains(self) -> Iterator[Fact]:
        hand, unseen = self.hand, self.unseen
        yield from (gains.wins(flock.bird, at_once=False) for flock in self.flocks if flock.wins)
        better = (b for b in BIRDS if flock_keeps(b, hand[b] + 1) > flock_keeps(b, hand[b]))
        if outs := sum(unseen[bird] for bird in better):
            yield gains.outs(outs, sum(unseen))
        if wanted := [b for b in held(hand) if 0 < short_by(b, hand[b]) <= unseen[b]]:
            bird = _nearest(wanted, hand)
            yield gains.needs(bird, short_by(bird, hand[bird]), unseen[bird])

    def pass_drawbacks(self) -> Iterator[Fact]:
        if can_go_out(self.hand):
            yield self._cost_of_going_out()
        else:
            yield drawbacks.passing_keeps(len(held(self.hand)))

    def pass_gains(self) -> Iterator[Fact]:
        yield from self._finishing(self.hand, at_once=not any(self.hand))
        if any(self.hand) or not self.game_goes_on:
            yield gains.species_left(len(held(self.hand)))

    def draw_drawbacks(self) -> Iterator[Fact]:
        if self.goes_out(self.hand):
            yield from self._last_round_won()
            yield from self._lost_flock(self.hand)
        if not any(self.hand) and self.game_goes_on:
            yield drawbacks.draw_plays_on()
        elif strangers := sum(self.unseen[bird] for bird in BIRDS if not self.hand[bird]):
            yield drawbacks.draw_clutters(strangers, sum(self.unseen))

    def flock_gains(self, flock: Flock) -> Iterator[Fact]:
        if flock.wins:
            yield gains.wins(flock.bird, at_once=True)
        elif can_go_out(self.hand):
            yield from self._finishing(with_item(self.hand, flock.bird, 0), at_once=True)
        if flock.new_species:
            yield gains.new_species(len(held(self.collection)) + 1)
        else:
            yield gains.toward_set(flock.bird, self.collection[flock.bird] + flock.kept)

    def other_flock_drawbacks(self, flock: Flock, others: Sequence[Flock]) -> Iterator[Fact]:
        if can_go_out(self.hand):
            yield from self._last_round_won()
            yield from self._lost_flock(self.hand)
            return
        for other in others[:1]:
            if flock.new_species and not other.new_species:
                yield drawbacks.no_new_species(other.bird)
            if other.kept < flock.kept:
                yield drawbacks.smaller_flock(other.bird)
            yield gains.flock_can_wait(other.bird)
        if self.fewest <= FEW_CARDS:
            yield drawbacks.rival_nearly_out(self.fewest)
        yield drawbacks.big_flock_far(flock.bird, short_of_big(flock.bird, flock.held))

    def waiting_gains(self, flock: Flock) -> Iterator[Fact]:
        if short := short_of_big(flock.bird, flock.held):
            yield gains.big_flock_near(flock.bird, short)
            if cards := sum(row.count(flock.bird) for row in self.view.rows):
                yield gains.in_rows(flock.bird, cards)
        yield gains.flock_can_wait(flock.bird)

    def hasty_drawbacks(self, flock: Flock) -> Iterator[Fact]:
        if flock.wins:
            return
        if can_go_out(self.hand):
            yield self._cost_of_going_out()
        if not flock.new_species:
            yield drawbacks.no_new_species(flock.bird)

    def _finishing(self, hand: Counts, at_once: bool) -> Iterator[Fact]:
        ready = flocks(hand, self.collection)
        if ready and ready[0].wins:
            yield gains.wins(ready[0].bird, at_once=False)
        elif self.goes_out(hand) and self.game_goes_on:
            yield gains.ends_round(sum(self.view.hand_sizes) - sum(self.hand), at_once)

    def _lost_flock(self, hand: Counts) -> list[Fact]:
        """Find a flock that a rival is known to hold, and would discard if the round ended."""
        ready = flocks(hand, self.collection)
        if not self.game_goes_on or (ready and ready[0].wins):
            return []
        known = (enumerate(self.memory.known[rival]) for rival in self.rivals)
        return [
            gains.rival_holds_flock(b, n) for each in known for b, n in each if flock_keeps(b, n)
        ]

    def _threat(self, lay: Laid) -> Flock | None:
        if not (any(lay.hand) and self.game_goes_on):
            return None
        following = self.rivals[0]
        return threat(lay.rows, self.memory.known[following], self.view.collections[following])

    def _wins_by_going_out(self) -> bool | None:
        """Whether emptying the hand now would win the game. It is None if play would go on."""
        view, kept = self.view, sum(flock.kept for flock in self.flocks)
        if view.can_deal(kept) and self.game_goes_on:
            return None
        largest = max(sum(view.collections[rival]) for rival in self.rivals)
        return sum(self.collection) + kept >= largest

    def _last_round_won(self) -> list[Fact]:
        return [gains.last_round(winning=True)] if self._wins_by_going_out() else []

    def _cost_of_going_out(self) -> Fact:
        wins = self._wins_by_going_out()
        return drawbacks.refills_rivals(self.fewest) if wins is None else gains.last_round(wins)
