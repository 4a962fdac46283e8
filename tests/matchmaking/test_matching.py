"""The pure rule of who plays whom, against a search of every group."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from bot.matchmaking import matching
from bot.matchmaking.model import Request, Wanted
from bot.tables.model import Seat

PEOPLE = st.integers(1, 7)


def request(number, user_id, players=2, rating=1500, made_at=0.0, pace="live"):
    wanted = Wanted("cubirds", pace, players)
    return Request(number, Seat("", user_id), wanted, None, True, rating, made_at)


@given(
    st.lists(PEOPLE, min_size=1, max_size=9),
    st.integers(2, 5),
    st.sets(st.frozensets(PEOPLE, min_size=2, max_size=2), max_size=8),
)
def test_the_oldest_group_is_found_whenever_there_is_one(owners, players, blocked):
    new, *waiting = (request(number, owner, players) for number, owner in enumerate(owners))

    def allowed(group):
        pairs = (frozenset((a.user_id, b.user_id)) for a, b in combinations(group, 2))
        return all(len(pair) == 2 and pair not in blocked for pair in pairs)

    groups = ([new, *others] for others in combinations(waiting, players - 1))
    expected = next(filter(allowed, groups), [])
    assert matching.anywhere(new, waiting, blocked) == expected
    assert matching.in_server(new, waiting, blocked, 0.0) == expected


def test_the_longer_wait_of_the_two_decides_how_far_apart_they_may_be():
    old = request(1, 1, rating=1000)
    for now, rating, meet in ((0, 1200, True), (14, 1201, False), (15, 1300, True)):
        new = request(2, 2, rating=rating, made_at=now)
        assert bool(matching.in_server(new, [old], (), now)) == meet
    far = request(2, 2, rating=9000, made_at=100)
    assert [bool(matching.in_server(far, [old], (), now)) for now in (119, 120)] == [False, True]
