"""Each rule and ruling of CuBirds."""

import random

import pytest

from games.cubirds.species import IDS, SPECIES, spread
from games.errors import IllegalMoveError
from games.match import Match
from games.records import outcome
from games.registry import GAMES
from tests.harness.positions import cards, cubirds


def after(*args, **kwargs):
    return outcome(cubirds(*args, **kwargs))


def test_the_species():
    assert [(s.id, s.cards, s.small_flock, s.big_flock) for s in SPECIES] == [
        ("flamingo", 7, 2, 3),
        ("owl", 10, 3, 4),
        ("toucan", 10, 3, 4),
        ("duck", 13, 4, 6),
        ("parrot", 13, 4, 6),
        ("magpie", 17, 5, 7),
        ("warbler", 20, 6, 9),
        ("robin", 20, 6, 9),
    ]


def test_set_up_with_repeats_returned_and_the_dealer_drawn_by_lot():
    dealers = set()
    for seed in range(40):
        state = Match.deal(GAMES["cubirds"], [0] * 4, rng=random.Random(seed)).state
        assert [(len(row), len(set(row))) for row in state.rows] == [(3, 3)] * 4
        assert [sum(hand) for hand in state.hands] == [8] * 4
        assert [sum(collection) for collection in state.collections] == [1] * 4
        assert (len(state.draw_pile), sum(state.discard)) == (110 - 12 - 36, 0)
        assert state.to_act == state.dealer
        dealers.add(state.dealer)
    assert dealers == {0, 1, 2, 3}


def test_a_lay_is_the_whole_species_and_takes_up_to_the_nearest_of_its_kind():
    end = after(rows=["owl duck 2 robin toucan"], moves=["lay robin 1 left"])
    assert end["rows"][0] == cards("4 robin toucan")
    assert end["hands"][0] == {"owl": 2, "duck": 1}
    assert end["to_act"] == 1


def test_a_lay_on_the_right():
    end = after(rows=["owl robin 2 duck"], moves=["lay robin 1 right"])
    assert (end["rows"][0], end["hands"][0]) == (cards("owl 3 robin"), {"owl": 1, "duck": 2})


@pytest.mark.parametrize(("side", "row"), [("right", "5 robin duck"), ("left", "duck 5 robin")])
def test_a_row_of_one_species_is_refilled_until_it_has_two(side, row):
    end = after(top="2 robin duck owl", moves=["lay robin 1 left"], refill_side=side)
    assert (end["rows"][0], end["draw_pile"][0]) == (cards(row), "owl")


@pytest.mark.parametrize("lay", ["lay robin 2 left", "lay robin 1 right"], ids=["apart", "beside"])
def test_taking_nothing_offers_two_cards(lay):
    assert after(moves=[lay])["legal"] == ["draw", "no-draw"]
    assert after(top="duck toucan", moves=[lay, "draw"])["hands"][0] == {
        "owl": 1,
        "toucan": 1,
        "duck": 1,
    }
    assert after(moves=[lay, "no-draw"])["hands"][0] == {"owl": 1}


@pytest.mark.parametrize(("held", "kept"), [(4, 1), (5, 1), (6, 2), (7, 2)])
def test_a_flock_keeps_one_or_two_and_discards_all_the_rest(held, kept):
    moves = ["lay robin 2 left", "no-draw", "flock duck"]
    end = after((f"robin {held} duck owl", "parrot"), moves=moves)
    assert end["collections"][0] == {"duck": kept, "magpie": 1}
    assert (end["discard"], end["hands"][0]) == ({"duck": held - kept}, {"owl": 1})


def test_cards_just_taken_or_drawn_count_for_a_flock():
    hands = ("robin 2 owl", "parrot")
    assert after(hands, moves=["lay robin 1 left"])["legal"] == ["flock owl", "no-flock"]
    assert "flock owl" in after(hands, top="owl duck", moves=["lay robin 2 left", "draw"])["legal"]


def test_one_flock_a_turn_and_never_too_small():
    match = cubirds(
        ("robin 3 owl 2 flamingo 3 duck", "parrot"), moves=["lay robin 2 left", "no-draw"]
    )
    assert match.play("flock owl").state.to_act == 1
    with pytest.raises(IllegalMoveError, match="ducks needs 4, and you hold 3"):
        match.play("flock duck")


@pytest.mark.parametrize(
    ("collection", "winners"),
    [
        ("flamingo toucan duck parrot magpie warbler", [0]),
        ("3 duck 2 owl", [0]),
        ("flamingo toucan duck parrot magpie owl", []),
        ("2 duck 2 parrot 5 owl", []),
    ],
)
def test_seven_species_or_two_threes_win_at_once(collection, winners):
    moves = ["lay robin 2 left", "no-draw", "flock owl"]
    end = after(("robin 3 owl duck", "parrot"), collections=(collection, "robin"), moves=moves)
    assert (end["winners"], end["to_act"]) == (winners, None if winners else 1)


def test_a_win_with_an_empty_hand_deals_no_new_round():
    moves = ["lay robin 2 left", "no-draw", "flock owl"]
    end = after(("robin 3 owl", "parrot"), collections=("3 duck 2 owl", "robin"), moves=moves)
    assert (end["hands"], end["dealer"]) == ([{}, {"parrot": 1}], 1)


def test_going_out_discards_every_hand_and_the_new_dealer_plays_first():
    moves = ["lay owl 2 left", "no-draw", "lay duck 2 left", "no-draw"]
    end = after(("owl toucan", "duck", "2 parrot"), top="8 robin 8 warbler 8 magpie", moves=moves)
    assert end["hands"] == [{"magpie": 8}, {"robin": 8}, {"warbler": 8}]
    assert (end["dealer"], end["to_act"], end["discard"]) == (1, 1, {"toucan": 1, "parrot": 2})
    assert end["rows"][1] == cards("duck owl parrot magpie warbler")


def test_drawing_after_your_last_cards_keeps_the_round_going():
    end = after(("owl", "duck"), top="robin parrot", moves=["lay owl 2 left", "draw"])
    assert (end["hands"], end["to_act"]) == ([{"parrot": 1, "robin": 1}, {"duck": 1}], 1)


def test_the_discards_are_shuffled_only_when_a_card_is_needed():
    draw = {"rest": 1, "discard": "toucan flamingo", "moves": ["lay robin 2 left", "draw"]}
    assert after(top="2 duck", **draw)["discard"] == {"flamingo": 1, "toucan": 1}
    end = after(top="duck", shuffles=["toucan flamingo"], **draw)
    assert (end["hands"][0], end["draw_pile"]) == ({"owl": 1, "toucan": 1, "duck": 1}, ["flamingo"])


def test_with_both_piles_empty_you_take_what_there_is_and_play_on():
    assert after(rest=1, moves=["lay robin 2 left"])["to_act"] == 1
    assert after(rest=1, top="duck", moves=["lay robin 2 left", "draw"])["hands"][0]["duck"] == 1
    end = after(rest=1, top="robin", moves=["lay robin 1 left"])
    assert (end["rows"][0], end["to_act"]) == (cards("4 robin"), 1)


@pytest.mark.parametrize(("second", "winners"), [("magpie", [0]), ("2 magpie", [0, 1])])
def test_without_cards_for_a_new_round_the_largest_collection_wins(second, winners):
    rows = ("19 robin 19 warbler", "13 duck 13 parrot", "9 owl 10 toucan", "14 magpie 2 flamingo")
    moves = ["lay robin 3 left", "no-draw"]
    end = after(("robin", "owl"), rows, ("2 flamingo", second), moves=moves)
    assert (end["winners"], end["hands"], end["dealer"]) == (winners, [{}, {}], 0)


def test_the_500th_turn_ends_the_game_as_it_stands():
    match = cubirds(("robin", "duck"), collections=("magpie", "2 magpie"))
    match = match._replace(state=match.state._replace(turns=499))
    end = outcome(match.play("lay robin 2 left").play("no-draw"))
    assert (end["winners"], end["hands"], end["dealer"]) == ([1], [{}, {"duck": 1}], 1)


def test_to_everyone_else_declining_a_flock_looks_like_having_none():
    could = cubirds(("robin 2 owl", "parrot"))
    could_not = cubirds(("robin 2 warbler", "parrot"))
    paused = could.play("lay robin 1 left")
    assert paused.state.phase == "flock"
    for seat in (1, None):
        assert (paused.view(seat), paused.events_for(seat)) == (could.view(seat), ())
        declined, had_none = paused.play("no-flock"), could_not.play("lay robin 1 left")
        assert declined.view(seat) == had_none.view(seat)
        assert declined.events_for(seat) == had_none.events_for(seat)


def test_cards_drawn_and_hands_discarded_are_seen_by_their_owner_alone():
    moves = ["lay robin 2 left", "draw", "lay duck 2 left", "no-draw"]
    match = cubirds(("robin", "duck"), top="toucan flamingo", moves=moves)
    kinds = [[type(event).__name__ for event in match.events_for(s)] for s in (0, 1, None)]
    assert kinds[0] == ["Turn", "Drew", "Turn", "WentOut", "Discarded", "NewRound"]
    assert kinds[1] == kinds[2] == ["Turn", "Turn", "WentOut", "NewRound"]
    assert [IDS[bird] for bird in spread(match.events[4].hand)] == ["flamingo", "toucan"]


@pytest.mark.parametrize(
    ("moves", "refusal"),
    [
        (["lay robin 2 left"], None),
        (["lay robin 2 left", "no-draw"], None),
        (["lay robin 3 left"], None),
        (["lay robin 2 left", "draw"], "cards that you drew"),
        (["lay robin 1 left"], "refill the row"),
        (["lay robin 3 left", "no-flock"], "not laid yet"),
        ([], "not laid yet"),
    ],
    ids=["took nothing", "declined", "took", "drew", "refilled", "turn over", "nothing laid"],
)
def test_a_lay_can_be_taken_back_only_if_it_revealed_nothing(moves, refusal):
    match = cubirds(("robin 3 owl", "parrot"), moves=moves)
    if refusal is None:
        assert (match.take_back().state, match.take_back().moves) == (match.start, ())
    else:
        with pytest.raises(IllegalMoveError, match=refusal):
            match.take_back()


@pytest.mark.parametrize("typed", ["warbler", "WARBLERS", " Reed  Warbler ", "reed warblers"])
def test_species_may_be_typed_in_any_case_and_number(typed):
    assert GAMES["cubirds"].parse(f"Lay {typed} 2 LEFT") == "lay warbler 2 left"
