"""The Astrobirdz players' memory and judgement, and their fast paths against the rules."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.astrobirdz import rules
from games.astrobirdz.cards import Rule
from games.astrobirdz.computer.hard import guess_hands, pack_of
from games.astrobirdz.computer.playout import ANY_CARD, play_deals
from games.astrobirdz.computer.solver import new_solution, solve_deals
from games.astrobirdz.deck import HOUSE_DECK
from games.astrobirdz.moves import GO_FIRST, play_move
from games.chance import Luck
from games.match import Match
from games.registry import GAMES
from tests.computers.positions import TWIN_DECK, astrobirdz, move_of, played

DECKS = st.sampled_from([HOUSE_DECK, TWIN_DECK])


def first_lead(deck, players, rng):
    return Match.deal(GAMES["astrobirdz"], [0] * players, {"deck": deck}, rng).play(GO_FIRST)


def best_margin(state):
    """Seat 0's points less seat 1's after perfect play, by the real rules and brute force."""
    if state.to_act is None:
        return state.scores[0] - state.scores[1]
    margins = [best_margin(rules.apply(state, m, Luck())[0]) for m in rules.legal_moves(state)]
    return min(margins) if state.to_act else max(margins)


@settings(max_examples=30, deadline=None)
@given(DECKS, st.integers(0, 2**32), st.integers(0, 3))
@pytest.mark.long
def test_the_solver_agrees_with_brute_force(deck, seed, tricks_played):
    rng = random.Random(seed)
    match = first_lead(deck, 2, rng)
    for _ in range(2 * tricks_played):
        match = match.play(rng.choice(match.legal))
    state = match.state
    pack, index = pack_of(match.view(0))
    deals = np.array([[[index[card] for card in hand] for hand in state.hands]])
    margins = np.zeros((1, deals.shape[2] + 1), np.int64)
    solve_deals(pack, deals, state.leader, state.tricks[0] % 2, new_solution(), margins)
    assert margins[0, -1] + state.scores[0] - state.scores[1] == best_margin(state)


def possible_results(state):
    if state.to_act is None:
        return {(state.tricks, state.scores)}
    after = (rules.apply(state, move, Luck())[0] for move in rules.legal_moves(state))
    return set().union(*map(possible_results, after))


@settings(max_examples=100, deadline=None)
@given(DECKS, st.integers(0, 2**32), st.integers(3, 6))
def test_playouts_end_as_the_rules_allow(deck, seed, players):
    rng = random.Random(seed)
    players = min(players, len(deck) // 5)
    match = first_lead(deck, players, rng)
    while len(match.state.hands[0]) > (3 if players == 3 else 2) or match.state.trick:
        match = match.play(rng.choice(match.legal))
    state, (pack, index) = match.state, pack_of(match.view(0))
    lead = rng.randrange(len(state.hands[0]))
    fixed = np.array([lead if seat == state.leader else ANY_CARD for seat in range(players)])
    deals = np.array([[[index[card] for card in hand] for hand in state.hands]] * 20)
    tricks, scores = np.array([state.tricks] * 20), np.array([state.scores] * 20)
    luck = np.random.default_rng(seed).integers(2**62, size=deals.shape)
    play_deals(pack, deals, state.leader, fixed, luck, tricks, scores)
    allowed = possible_results(match.play(play_move(state.hands[state.leader][lead])).state)
    assert (
        set(zip(map(tuple, tricks.tolist()), map(tuple, scores.tolist()), strict=True)) <= allowed
    )


def guessed_hands(match, seat):
    """Some guesses by a seat at the hand of the next."""
    view = match.view(seat)
    index = pack_of(view)[1]
    deals = guess_hands(view, match.events_for(seat), index, np.random.default_rng(0), 200)
    return [{list(index)[card] for card in deal[1]} for deal in deals]


HANDS = ["blue 1, blue 9, green 2, green 3, pink 4", "green 7, green 8, pink 1, pink 2, yellow 3"]


def test_guesses_remember_a_colour_not_followed():
    match = astrobirdz(HANDS, "yellow 9", moves=[GO_FIRST, "play blue 9", "play pink 1"])
    cards = set().union(*guessed_hands(match, 0))
    assert {card.colour for card in cards} == {"green", "pink", "yellow"}
    assert not {"pink 1", "yellow 9", "green 2"} & set(map(str, cards))


@pytest.mark.parametrize("seat", [0, 1])
def test_guesses_remember_the_cards_exchanged(seat):
    match = astrobirdz(HANDS, "yellow 9", moves=["exchange blue 1, green 2"])
    handed_over = set(match.start.hands[seat]) - set(match.state.hands[seat])
    assert set.intersection(*guessed_hands(match, seat)) == handed_over


def test_cards_of_an_earlier_hand_are_back_in_the_deck():
    match = played("astrobirdz", 2, {"hands": 2}, moves=11)
    assert match.state.hand_number == 2
    assert len(set().union(*guessed_hands(match, 0))) == len(HOUSE_DECK) - 6


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_trick_is_ducked_for_the_parity_bonus(level):
    # Seat 1 has two tricks. Its low card can take no other, and the top trump must take one.
    hands = ["blue 1, blue 2, blue 8, green 5, pink 2", "blue 3, blue 4, blue 5, yellow 9, pink 1"]
    tricks = ["blue 1", "blue 3", "blue 4", "blue 2", "blue 5", "blue 8", "green 5"]
    moves = [GO_FIRST, *(f"play {card}" for card in tricks)]
    match = astrobirdz(hands, "yellow 1", Rule("parity", 3, parity="odd"), moves)
    assert move_of(match, level, effort=0.2) == "play pink 1"


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_the_power_suits_the_hand(level):
    trumps = "yellow 5, yellow 6, yellow 7, yellow 8, yellow 9"
    rubbish = "blue 1, green 1, yellow 7, yellow 8, pink 1"
    assert move_of(astrobirdz([trumps, HANDS[0]], "yellow 1"), level, effort=0.2) == GO_FIRST
    swap = move_of(astrobirdz([rubbish, HANDS[1]], "yellow 1"), level, effort=0.2)
    assert swap.startswith("exchange")
    assert "yellow" not in swap
