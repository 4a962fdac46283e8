"""What a seat or a spectator may see of Astrobirdz."""

from typing import NamedTuple

from games.astrobirdz.cards import Card, Deck, Rule
from games.astrobirdz.events import HandScored, Trick
from games.astrobirdz.rules import legal_moves
from games.astrobirdz.state import Hand, Phase, State


class View(NamedTuple):
    seat: int | None
    hand: Hand  # A spectator's hand is empty.
    hand_sizes: tuple[int, ...]
    deck: Deck  # This holds every card of the game, in its printed order.
    turned: Card
    rule: Rule
    hand_number: int  # Hands count from 1.
    series_length: int
    chooser: int
    phase: Phase
    to_act: int | None
    leader: int
    trick: tuple[Card, ...]  # The cards are in the order played, starting with the leader's.
    last_trick: Trick | None
    tricks: tuple[int, ...]  # Each seat has won this many tricks in this hand.
    scores: tuple[int, ...]  # The scores add up over the series.
    turns: int
    winners: tuple[int, ...]
    legal: tuple[str, ...]
    finished_hands: tuple[HandScored, ...]

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(sorted({card.colour for card, _ in self.deck}))


def view(state: State, seat: int | None) -> View:
    return View(
        seat=seat,
        hand=() if seat is None else state.hands[seat],
        hand_sizes=tuple(map(len, state.hands)),
        deck=state.deck,
        turned=state.deal.turned,
        rule=state.deal.rule,
        hand_number=state.hand_number,
        series_length=len(state.deals),
        chooser=state.chooser,
        phase=state.phase,
        to_act=state.to_act,
        leader=state.leader,
        trick=state.trick,
        last_trick=state.last_trick,
        tricks=state.tricks,
        scores=state.scores,
        turns=state.turns,
        winners=state.winners,
        legal=legal_moves(state) if seat == state.to_act else (),
        finished_hands=state.finished_hands,
    )
