"""The CuBirds players' memory and judgement."""

import itertools

import numpy as np
import pytest

from games.computers import LEVELS
from games.cubirds.computer import hard, playout, search
from games.cubirds.computer.features import FEATURE_ROWS, FEATURES, describe
from games.cubirds.computer.hard import true_table
from games.cubirds.computer.memory import Memory, recall
from games.cubirds.species import BIRDS, FULL_DECK, IDS
from tests.computers.positions import cubirds, move_of, one_lay_from_winning, played

QUIET_ROWS = ["robin warbler", "magpie robin", "warbler magpie"]


def unpack(heap):
    return tuple(int(heap).to_bytes(8, "little"))


def guesses(match, number):
    seat = match.state.to_act
    knowledge = hard.knowledge_of(match.view(seat), match.events_for(seat))
    for luck in range(number):
        table = np.zeros(playout.FIELDS, np.int64)
        search.deal_unseen(knowledge, table, luck)
        yield table


def positions(players):
    games = (played("cubirds", players, level=level) for level in ("medium", "random"))
    return [match for game in games for match in game.positions() if match.legal]


@pytest.mark.parametrize("players", [2, 4])
def test_memory_never_rules_out_the_truth(players):
    for match in positions(players):
        state = match.state
        memory = recall(match.view(state.to_act), match.events_for(state.to_act))
        for bird in BIRDS:
            assert memory.public_discards[bird] + memory.own_discards[bird] <= state.discard[bird]
            for hand, known, maybe in zip(state.hands, memory.known, memory.maybe, strict=True):
                assert 0 <= hand[bird] - known[bird] <= maybe[bird]


@pytest.mark.parametrize("players", [2, 4])
def test_a_guess_has_every_card_once_and_fits_the_view(players):
    for match in positions(players):
        state = match.state
        (table,) = guesses(match, 1)
        hands = [unpack(heap) for heap in table[playout.HAND :][:players]]
        assert hands[state.to_act] == state.hands[state.to_act]
        assert list(map(sum, hands)) == list(map(sum, state.hands))
        assert sum(unpack(table[playout.PILE])) == len(state.draw_pile)
        heaps = [*table[:4], *table[playout.HAND : playout.KNOWN], *table[playout.PILE :][:2]]
        assert tuple(map(sum, zip(*map(unpack, heaps), strict=True))) == FULL_DECK


def test_guesses_remember_what_was_taken_and_laid():
    match = cubirds(
        ["owl owl duck", *QUIET_ROWS],
        ["duck robin robin parrot magpie", "toucan warbler"],
        ["robin", "robin"],
    ).play("lay duck 1 left")
    hands = {unpack(table[playout.HAND]) for table in guesses(match, 200)}
    assert min(hand[IDS.index("owl")] for hand in hands) == 2
    assert max(hand[IDS.index("duck")] for hand in hands) == 0
    assert len(hands) > 20


def test_the_network_is_told_nothing_of_hidden_cards():
    for match in positions(3)[::5]:
        described = set()
        for table in guesses(match, 4):
            features = np.zeros(FEATURES, np.uint16)
            describe(table, False, features)
            described.add(tuple(features))
        assert len(described) == 1


def test_features_stay_within_the_weights_however_odd_the_game():
    # Compiled code checks no bounds.
    features = np.zeros(FEATURES, np.uint16)
    for match, drawing in itertools.product(positions(2) + positions(5), (False, True)):
        describe(true_table(match.state, Memory(match.players)), drawing, features)
        assert features.max() < FEATURE_ROWS
        assert (np.diff(features.reshape(-1, 8).astype(int)) > 0).all()


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_winning_lay_is_found(level):
    assert move_of(one_lay_from_winning(), level) == "lay duck 1 left"


@pytest.mark.parametrize("level", LEVELS)
def test_a_winning_flock_is_shown(level):
    assert move_of(one_lay_from_winning().play("lay duck 1 left"), level) == "flock owl"


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_the_round_is_ended_on_a_rival_with_a_full_hand(level):
    match = cubirds(
        ["owl duck", *QUIET_ROWS],
        ["parrot", "robin " * 8 + "warbler " * 5 + "magpie " * 4],
        ["robin", "duck"],
    )
    assert move_of(match.play("lay parrot 1 left"), level) == "no-draw"


def test_hard_keeps_a_bird_from_a_rival_seen_to_need_it():
    # The rival is seen to take two owls and a duck. With a third owl it would win.
    match = cubirds(
        ["owl owl duck toucan", "duck magpie", "duck robin", "duck warbler"],
        ["toucan parrot parrot parrot robin", "owl flamingo magpie magpie robin warbler"],
        ["toucan toucan toucan owl owl", "parrot"],
    ).play("lay toucan 1 left")
    for seed in range(3):
        assert not move_of(match, "hard", seed, effort=0.2).startswith("lay owl")


def test_the_backstop_cuts_a_search_short(monkeypatch):
    rounds = []
    try_moves = search.try_moves
    monkeypatch.setattr(search, "try_moves", lambda *given: rounds.append(try_moves(*given)))
    match = played("cubirds", 2, moves=0)
    move_of(match, "hard", effort=0.1)
    assert len(rounds) > 1
    rounds.clear()
    monkeypatch.setattr(hard, "BACKSTOP_SECONDS", -1)
    assert move_of(match, "hard", effort=0.1) in match.legal
    assert len(rounds) == 1
