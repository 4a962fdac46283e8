"""Each rule and ruling of Astrobirdz, and our house rules."""

import random
from collections import Counter
from math import inf

import pytest

from games.astrobirdz.deck import HOUSE_DECK, deck_json
from games.errors import DeckError, IllegalMoveError
from games.match import Match
from games.records import outcome
from games.registry import GAMES
from tests.harness.positions import HANDS, NO_BONUS, astrobirdz


def plays(cards):
    return ["go-first", *(f"play {card}" for card in cards.split(", "))]


# Seat 0 takes the first trick, and seat 1 the other four.
WHOLE = plays("blue 9, blue 4, green 5, green 8, pink 9, pink 2, pink 6, blue 1, green 3, yellow 7")


def deal(experience, seed=0, **options):
    return Match.deal(GAMES["astrobirdz"], experience, options, random.Random(seed)).state


def test_five_cards_each_and_the_turned_cards_rule():
    state = deal([0, 0])
    assert len({*state.hands[0], *state.hands[1], state.deal.turned}) == 11
    assert state.deal.rule == dict(HOUSE_DECK)[state.deal.turned]


@pytest.mark.parametrize(
    ("experience", "choosers"),
    [([3, 2], {1}), ([2, 2], {0, 1}), ([inf, 4], {1}), ([900, 5], {0, 1})],
)
def test_the_less_experienced_chooses_and_lots_break_a_tie(experience, choosers):
    assert {deal(experience, seed).to_act for seed in range(20)} == choosers


def test_going_first_leads():
    assert outcome(astrobirdz(moves=["go-first"]))["to_act"] == 0


def test_an_exchange_swaps_cards_and_the_opponent_leads():
    end = outcome(astrobirdz(moves=["exchange pink 2, blue 1"], drawn=["pink 9", "blue 4"]))
    assert end["hands"][0] == ["blue 4", "blue 9", "green 5", "pink 9", "yellow 7"]
    assert end["hands"][1] == ["blue 1", "green 3", "green 8", "pink 2", "pink 6"]
    assert end["to_act"] == 1


def test_you_never_draw_your_own_card_back():
    drawn = {str(astrobirdz().play("exchange blue 1").events[1].got[0]) for _ in range(200)}
    assert drawn == set(HANDS[1].split(", "))


def test_the_cards_exchanged_are_known_to_those_two_alone():
    third = "yellow 1, yellow 2, yellow 3, yellow 4, yellow 5"
    match = astrobirdz((*HANDS, third), moves=["exchange blue 1"], drawn=["pink 9"])
    assert [len(match.events_for(seat)) for seat in (0, 1, 2, None)] == [2, 2, 1, 1]
    assert match.events_for(None)[0] == (0, 1, 1)


def test_you_follow_colour_if_you_can():
    match = astrobirdz(moves=plays("green 5"))
    assert match.legal == ("play green 3", "play green 8")
    with pytest.raises(IllegalMoveError, match="must follow green"):
        match.play("play pink 9")
    assert len(astrobirdz(moves=plays("yellow 7")).legal) == 5


@pytest.mark.parametrize(
    ("trick", "winner"),
    [
        ("green 5, green 8", 1),
        ("green 5, green 3", 0),
        ("yellow 7, pink 6", 1),
        ("yellow 7, green 8", 0),
    ],
    ids=["higher", "lower", "trump", "off colour"],
)
def test_who_wins_a_trick_scores_and_leads(trick, winner):
    end = outcome(astrobirdz(moves=plays(trick)))
    assert (end["to_act"], end["scores"][winner], end["scores"][1 - winner]) == (winner, 1, 0)


@pytest.mark.parametrize(
    ("rule", "scores"),
    [
        ({"kind": "number", "numbers": [4, 9], "points": 2}, [5, 6]),
        ({"kind": "colour", "colour": "blue", "points": 3}, [7, 7]),
        ({"kind": "parity", "parity": "odd", "points": 3}, [4, 4]),
        ({"kind": "parity", "parity": "even", "points": 2}, [1, 6]),
    ],
)
def test_special_rules_count_both_cards_and_equal_points_share_the_win(rule, scores):
    end = outcome(astrobirdz(rule=rule, moves=WHOLE))
    assert (end["tricks"], end["scores"]) == ([1, 4], scores)
    assert end["winners"] == ([0, 1] if scores[0] == scores[1] else [1])


def test_no_tricks_is_even_and_parity_pays_only_at_the_end():
    hands = [", ".join(f"{colour} {n}" for n in range(1, 6)) for colour in ("blue", "green")]
    moves = plays(", ".join(f"blue {n}, green {n}" for n in range(1, 6)))
    rule = {"kind": "parity", "parity": "even", "points": 3}
    assert outcome(astrobirdz(hands, rule=rule, moves=moves[:-1]))["scores"] == [4, 0]
    assert outcome(astrobirdz(hands, rule=rule, moves=moves))["scores"] == [5, 3]


def test_between_twins_the_one_led_wins():
    hands = ("blue 1, blue 1, blue 2, blue 3, blue 4", "blue 2, green 1, green 2, green 3, green 4")
    twins = {"options": {"deck": deck_json(HOUSE_DECK * 2)}}
    assert outcome(astrobirdz(hands, moves=plays("blue 2, blue 2"), **twins))["tricks"] == [1, 0]
    legal = astrobirdz(hands, **twins).legal
    assert "exchange blue 1, blue 1" in legal
    assert len(legal) == len(set(legal))


def test_the_house_deck():
    colours = ("blue", "green", "pink", "yellow")
    assert [card for card, _ in HOUSE_DECK] == [(c, n) for c in colours for n in range(1, 10)]
    rules = [rule for _, rule in HOUSE_DECK]
    assert Counter(rule.kind for rule in rules) == {"number": 12, "colour": 12, "parity": 12}
    assert {rule.points for rule in rules} == {1, 2, 3}
    assert len(set(rules)) >= 24


def test_in_a_series_points_add_up_and_the_trailing_player_chooses():
    second = {
        "hands": [h.split(", ") for h in reversed(HANDS)],
        "turned": "pink 4",
        "rule": NO_BONUS,
    }
    series = {"options": {"hands": 2}, "later_hands": [second]}
    end = outcome(astrobirdz(moves=WHOLE, **series))
    assert (end["scores"], end["tricks"], end["to_act"], end["winners"]) == ([1, 4], [0, 0], 0, [])
    tied = {"kind": "parity", "parity": "odd", "points": 3}
    assert astrobirdz(rule=tied, moves=WHOLE, **series).state.to_act == 1
    again = plays(
        "blue 4, blue 9, green 5, green 8, pink 9, pink 2, pink 6, blue 1, green 3, yellow 7"
    )
    end = outcome(astrobirdz(moves=WHOLE + again, **series))
    assert (end["scores"], end["winners"]) == ([5, 5], [0, 1])


def test_with_three_everyone_plays_to_a_trick():
    third = "pink 1, yellow 2, yellow 3, yellow 4, yellow 5"
    end = outcome(astrobirdz((*HANDS, third), moves=plays("blue 9, blue 4, pink 1")))
    assert (end["tricks"], end["to_act"]) == ([0, 0, 1], 2)


def test_a_deck_too_small_for_the_players_says_so():
    with pytest.raises(DeckError, match="15 cards, enough for only 2 players"):
        deal([0] * 3, deck=HOUSE_DECK[:15])


def test_every_parity_rule_of_the_house_deck_can_change_who_wins_a_duel():
    def lead(tricks, rule):
        odd = tricks % 2 == 1
        return 2 * tricks - 5 + rule["points"] * (1 if odd == (rule["parity"] == "odd") else -1)

    rules = [each["rule"] for each in deck_json(HOUSE_DECK) if each["rule"]["kind"] == "parity"]
    assert len(rules) == 12
    assert all(any(lead(tricks, rule) <= 0 for tricks in (3, 4, 5)) for rule in rules)
