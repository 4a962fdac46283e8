"""The story is in order and whole, and a seat can read all that it has seen."""

import pytest

from games.astrobirdz.events import HandScored, NewHand, Trick
from games.cubirds.species import FULL_DECK
from tests.computers.positions import played
from tests.harness.positions import astrobirdz, cubirds

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve")
TABLES = [("cubirds", 2, {}), ("cubirds", 5, {}), ("astrobirdz", 3, {"hands": 3})]


def told(match, seat):
    names = NAMES[: match.players]
    return [(turn, match.game.narrate(event, names)) for turn, event in match.story(seat)]


def test_a_rounds_end_comes_before_the_discard_that_it_causes():
    moves = ["lay robin 2 left", "no-draw"]
    assert told(cubirds(("robin", "2 duck"), moves=moves), 1) == [
        (1, "Ann laid 1 robin on the left of row 2."),
        (1, "Ann ran out of cards, which ended the round."),
        (1, "Bob discarded 2 ducks."),
        (1, "Then everyone got a new hand."),
    ]


def test_a_shuffle_and_a_refill_are_told_before_the_flock():
    piles = {"rest": 1, "discard": "toucan", "shuffles": ["toucan"]}
    match = cubirds(("robin 2 owl", "parrot"), moves=["lay robin 1 left", "flock owl"], **piles)
    assert told(match, None) == [
        (
            1,
            "Ann laid 1 robin on the left of row 1 and took 1 owl and 1 duck. "
            "The deck ran out, so the discards were shuffled. Row 1 was refilled with 1 toucan. "
            "Ann flocked 3 owls to collect 1.",
        )
    ]


@pytest.mark.parametrize(("game_id", "players", "options"), TABLES)
def test_every_event_has_its_turn_and_every_turn_a_headline(game_id, players, options):
    match, names = played(game_id, players, options), NAMES[:players]
    ends = match.turn_ends()
    numbered = [
        (turn, event)
        for turn, end in enumerate(ends[1:], 1)
        for event in end.events[len(ends[turn - 1].events) :]
    ]
    for seat in (None, *range(players)):
        assert match.story(seat) == [each for each in numbered if each[1].seen_by(seat)]
    assert ends[0].headline(names) == ""
    for end in ends[1:]:
        headline = end.headline(names)
        assert headline.startswith(names)
        assert (len(headline) <= 60, headline.count(".")) == (True, 1)


def test_a_headline_tells_nothing_of_an_open_turn_or_a_secret():
    assert cubirds(moves=["lay robin 2 left"]).headline(NAMES[:2]) == ""
    match = astrobirdz(moves=["exchange blue 1"], drawn=["pink 9"])
    assert match.headline(NAMES[:2]) == "Ann exchanged 1 card with Bob, who leads."


def test_a_series_tells_and_keeps_each_hands_last_trick_and_score():
    match = played("astrobirdz", 3, {"hands": 3})
    hands = match.view(None).finished_hands
    assert [hand.number for hand in hands] == [1, 2, 3]
    assert [event for event in match.events if isinstance(event, HandScored)] == list(hands)
    totals = tuple(map(sum, zip(*(hand.points for hand in hands), strict=True)))
    assert totals == match.game.scores(match.state)
    tricks = [event for event in match.events if isinstance(event, Trick)]
    assert [hand.last_trick for hand in hands] == tricks[4::5]
    after = match.events[match.events.index(hands[0]) + 1]
    assert isinstance(after, NewHand)
    assert f"turned card is {match.start.deals[1].turned}" in match.game.narrate(after, NAMES[:3])
    points = "Points in hand 1: Ann {}, Bob {}, Cat {}.".format(*hands[0].points)
    assert (16, points) in told(match, None)


def test_what_a_cubirds_seat_has_seen():
    moves = ["lay robin 1 left", "flock owl", "lay parrot 1 left", "draw"]
    match = cubirds(("robin 2 owl toucan", "parrot magpie"), top="toucan 2 warbler", moves=moves)
    discards, ann, bob, unseen = match.seen(None, NAMES[:2]).splitlines()
    assert discards == "Seen by all to be discarded since the last shuffle: 2 owls."
    assert ann == "Ann holds 1 duck, taken from the rows. Ann has no hidden owls or robins."
    assert bob == "Bob has at most 2 parrots hidden."
    assert unseen.startswith(f"Unseen, in the deck, the discards or a hand: {FULL_DECK[0]} flam")
    assert "Bob" not in match.seen(1, NAMES[:2])


def test_only_its_owner_remembers_a_discarded_hand():
    match = cubirds(("robin", "2 duck"), moves=["lay robin 2 left", "no-draw"])
    own = "Discarded by you, unseen by the others: 2 ducks."
    assert [own in match.seen(seat, NAMES[:2]) for seat in (0, 1, None)] == [False, True, False]


def test_what_an_astrobirdz_seat_has_seen():
    moves = ["exchange blue 1", "play green 3", "play green 5", "play yellow 7", "play green 8"]
    match = astrobirdz(moves=moves, drawn=["pink 9"])
    assert match.seen(0, NAMES[:2]).splitlines() == [
        "Turned up: pink 4.",
        "Played since the deal: green 3, 5, 8; yellow 7.",
        "Bob holds blue 1, from the exchange.",
        "Bob could not follow yellow.",
        "Unseen, in the deck or a hand: blue 2, 3, 4, 5, 6, 7, 8; green 1, 2, 4, 6, 7, 9; "
        "pink 1, 3, 5, 6, 7, 8; yellow 1, 2, 3, 4, 5, 6, 8, 9.",
    ]
    assert "exchange" not in match.seen(None, NAMES[:2])
