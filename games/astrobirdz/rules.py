"""The rules of Astrobirdz, with the house rules for a series and for more than two players."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from games.astrobirdz.cards import Card, Deck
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
from games.astrobirdz.moves import GO_FIRST, cards_in, exchange_move, notation, play_move
from games.astrobirdz.names import card_in_words, cards_in_words, colour_in_words
from games.astrobirdz.state import HAND_SIZE, Deal, Hand, State, opening
from games.base import SEASONED
from games.chance import Chance
from games.errors import DeckError, IllegalMoveError, MalformedMoveError
from games.words import tr, tr_plural

Step = tuple[State, tuple[Event, ...]]


def start(experience: Sequence[float], options: Mapping[str, Any], rng: random.Random) -> State:
    # Reading a deck needs Pydantic, which the drawing worker would otherwise load with the rules.
    from games.astrobirdz.deck import HOUSE_DECK

    deck, hands = options.get("deck", HOUSE_DECK), options.get("hands", 1)
    players = len(experience)
    if len(deck) <= HAND_SIZE * players:
        most = (len(deck) - 1) // HAND_SIZE
        raise DeckError(
            tr_plural(
                "This deck has {cards} cards, enough for only {count} player.",
                "This deck has {cards} cards, enough for only {count} players.",
                most,
                cards=len(deck),
            )
        )
    deals = tuple(_deal(deck, players, rng) for _ in range(hands))
    counted = [min(games, SEASONED) for games in experience]
    return opening(
        deck, deals, rng.choice([s for s in range(players) if counted[s] == min(counted)])
    )


def _deal(deck: Deck, players: int, rng: random.Random) -> Deal:
    turned, *rest = rng.sample(deck, HAND_SIZE * players + 1)
    hands = (tuple(sorted(card for card, _ in rest[seat::players])) for seat in range(players))
    return Deal(tuple(hands), turned.card, turned.rule)


def playable(hand: Hand, trick: Sequence[Card]) -> Hand:
    following = tuple(card for card in hand if trick and card.colour == trick[0].colour)
    return following or hand


def best_of(trick: Sequence[Card], trump: str) -> int:
    """Return the index of the winning card. Of two identical cards, the earlier wins."""
    led = trick[0].colour
    ranks = [(card.colour == trump, card.colour == led, card.number) for card in trick]
    return ranks.index(max(ranks))


def legal_moves(state: State) -> tuple[str, ...]:
    if state.to_act is None:
        return ()
    hand = state.hands[state.to_act]
    if state.phase == "play":
        return tuple(dict.fromkeys(map(play_move, playable(hand, state.trick))))
    offers = (*combinations(hand, 1), *combinations(hand, 2))
    return (GO_FIRST, *dict.fromkeys(map(exchange_move, offers)))


def apply(state: State, move: str, chance: Chance) -> Step:
    seat = state.to_act
    if seat is None:
        raise IllegalMoveError(tr("The game is over."))
    if move not in legal_moves(state):
        if notation(move) != move:
            raise MalformedMoveError(tr("That move is not in the notation of records."))
        raise IllegalMoveError(_cause(state, state.hands[seat], move))
    state = state._replace(turns=state.turns + 1)
    if move == GO_FIRST:
        return state._replace(phase="play"), (Power(seat, 0, seat),)
    if state.phase == "power":
        return _exchange(state, seat, cards_in(move), chance)
    return _play(state, seat, *cards_in(move))


def _cause(state: State, hand: Hand, move: str) -> str:
    if state.phase == "power" and move.startswith("play"):
        return tr("Choose your power first: go first, or exchange one or two cards.")
    if state.phase == "play" and not move.startswith("play"):
        return tr("The power has been chosen. Play a card.")
    if missing := Counter(cards_in(move)) - Counter(hand):
        card = next(iter(missing))
        values = {"card": card_in_words(card), "cards": cards_in_words(hand)}
        if card in hand:
            return tr("You hold only one {card}. Choose from {cards}.", **values)
        return tr("You do not hold {card}. Choose from {cards}.", **values)
    return tr(
        "You must follow {colour}, the colour led. Play {cards}.",
        colour=colour_in_words(state.trick[0].colour),
        cards=cards_in_words(playable(hand, state.trick), "or"),
    )


def _swap(hand: Hand, out: Iterable[Card], into: Iterable[Card] = ()) -> Hand:
    cards = list(hand)
    for card in out:
        cards.remove(card)
    return tuple(sorted([*cards, *into]))


def _exchange(state: State, seat: int, gave: tuple[Card, ...], chance: Chance) -> Step:
    hands = list(state.hands)
    other = (seat + 1) % len(hands)
    got = tuple(sorted(chance.draw(draw_occasion(state.hand_number), hands[other], len(gave))))
    hands[seat], hands[other] = _swap(hands[seat], gave, got), _swap(hands[other], got, gave)
    state = state._replace(hands=tuple(hands), phase="play", to_act=other, leader=other)
    return state, (Power(seat, len(gave), other), Exchange(seat, other, gave, got))


def draw_occasion(hand_number: int) -> str:
    return "drawn" if hand_number == 1 else f"drawn in hand {hand_number}"


def _credit(totals: tuple[int, ...], seats: Sequence[int], amount: int) -> tuple[int, ...]:
    return tuple(total + amount * (seat in seats) for seat, total in enumerate(totals))


def _play(state: State, seat: int, card: Card) -> Step:
    hands = list(state.hands)
    hands[seat] = _swap(hands[seat], [card])
    played = Played(seat, card, state.trick[0] if state.trick else None)
    cards = (*state.trick, card)
    state = state._replace(hands=tuple(hands), trick=cards, to_act=(seat + 1) % len(hands))
    if len(cards) < len(hands):
        return state, (played,)
    winner = (state.leader + best_of(cards, state.deal.turned.colour)) % len(hands)
    trick = Trick(state.leader, cards, winner, 1 + state.deal.rule.card_bonus(cards))
    state = state._replace(
        trick=(),
        last_trick=trick,
        leader=winner,
        to_act=winner,
        tricks=_credit(state.tricks, [winner], 1),
        scores=_credit(state.scores, [winner], trick.points),
    )
    if hands[seat]:
        return state, (played, trick)
    state, events = _end_hand(state, trick)
    return state, (played, trick, *events)


def _end_hand(state: State, last_trick: Trick) -> Step:
    rule, players = state.deal.rule, len(state.hands)
    paid = tuple(seat for seat, won in enumerate(state.tricks) if rule.parity_bonus(won))
    events: tuple[Event, ...] = (ParityPaid(paid, rule),) if paid else ()
    scores = _credit(state.scores, paid, rule.points)
    earlier = state.finished_hands
    points = tuple(scores[s] - sum(hand.points[s] for hand in earlier) for s in range(players))
    scored = HandScored(state.hand_number, last_trick, state.tricks, points)
    state = state._replace(finished_hands=(*earlier, scored))
    if len(state.deals) > 1:
        events += (scored,)
    if state.hand_number == len(state.deals):
        winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
        return state._replace(scores=scores, to_act=None, winners=winners), events
    # Among players trailing equally, the choice passes round the table.
    round_the_table = ((state.chooser + 1 + offset) % players for offset in range(players))
    chooser = min(round_the_table, key=scores.__getitem__)
    state = opening(state.deck, state.deals, chooser)._replace(
        hand_number=state.hand_number + 1,
        hands=state.deals[state.hand_number].hands,
        scores=scores,
        turns=state.turns,
        finished_hands=state.finished_hands,
    )
    return state, (*events, NewHand(state.hand_number, chooser, state.deal.turned, state.deal.rule))
