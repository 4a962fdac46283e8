"""Who may sit, on what terms, and what going does."""

from dataclasses import replace

import pytest

from bot.errors import RefusalError
from bot.ratings.rating import Placing, Rating, settle
from bot.tables import ending, lobby, play, presence, votes
from bot.tables.parts import Invitation, Person
from bot.tournaments.policy import TournamentPolicy
from cogs.messages.text import seat_name
from tests.harness.positions import cubirds
from tests.harness.tables import ANN, BOB, CAT, DEV, dealt, in_lobby, person, run_clock, take_turn

IN_A_TOURNAMENT = TournamentPolicy(1, ends_at=3600, counted_to=0, used=(0, 0))


def test_a_game_is_rated_unless_something_makes_it_casual():
    def rated(table):
        table = lobby.deal(table, {}, {}, 0)
        assert not (table.rated and table.options.hints)
        return table.rated

    hinted = play.allow_hints(in_lobby(), ANN, True)
    assert rated(in_lobby())
    assert not rated(hinted)
    assert rated(play.allow_hints(hinted, ANN, False))
    assert not rated(play.allow_hints(in_lobby(stakes="casual"), ANN, False))
    assert not rated(lobby.add_computer(in_lobby(), ANN, "easy", 0))
    assert not rated(replace(in_lobby(), casual_because="daily_cap"))
    assert not rated(replace(in_lobby(), venue=replace(in_lobby().venue, kind="guest")))


@pytest.mark.parametrize(
    ("change", "asked"),
    [
        (lambda t: lobby.set_pace(t, ANN, "blitz", 0), [1]),
        (lambda t: lobby.set_pace(t, ANN, "slow", 0), []),
        (lambda t: play.allow_hints(t, ANN, False), [1]),
        (lambda t: play.allow_hints(play.allow_hints(t, ANN, False), ANN, True), []),
    ],
)
def test_those_seated_confirm_a_lobby_that_becomes_rated_or_faster(change, asked):
    table = change(in_lobby(stakes="hints"))
    assert lobby.unconfirmed(table) == asked
    if asked:
        with pytest.raises(RefusalError, match="Confirm"):
            lobby.ready_to_start(table, ANN, 0)
        assert lobby.unconfirmed(lobby.confirm(table, BOB, lobby.terms(in_lobby(stakes="hints"))))
    assert not lobby.unconfirmed(lobby.ready_to_start(lobby.confirm(table, BOB), ANN, 0))


def test_removing_the_last_computer_makes_a_lobby_rated():
    table = lobby.join(lobby.add_computer(in_lobby(1), ANN, "easy", 0), person(BOB), 0)
    assert lobby.unconfirmed(lobby.remove(table, ANN, "easy", 0)) == [1]


def test_an_invitation_holds_a_seat_and_a_removed_person_stays_out():
    table = lobby.invite(in_lobby(4), ANN, [Invitation(99, "Zed", 0)], 0)
    with pytest.raises(RefusalError, match="full"):
        lobby.join(table, person(98), 0)
    assert len(lobby.join(table, person(99), 0).seats) == 5
    table = lobby.remove(table, ANN, BOB, 0)
    with pytest.raises(RefusalError, match="can't sit"):
        lobby.join(table, person(BOB), 0)
    assert (
        BOB
        in lobby.join(
            lobby.invite(table, ANN, [Invitation(BOB, "", 0)], 0), person(BOB), 0
        ).user_ids
    )
    with pytest.raises(RefusalError, match="Only the host"):
        lobby.remove(table, CAT, ANN, 0)


@pytest.mark.parametrize(
    ("stakes", "question", "needed"),
    [("casual", "stop", 2), ("rated", "stop", 3), ("casual", "pause", 3), ("rated", "casual", 3)],
)
def test_only_stopping_a_casual_game_takes_less_than_everyone(stakes, question, needed):
    before = table = dealt(3, stakes=stakes)
    for user_id in (ANN, BOB, CAT)[:needed]:
        assert (table.is_open, table.paused, table.rated) == (True, False, before.rated)
        table = votes.ask(table, user_id, question, 0)
    assert {"stop": not table.is_open, "pause": table.paused, "casual": not table.rated}[question]


def test_a_refused_vote_waits_a_round_and_its_buttons_answer_no_other():
    table = votes.answer(votes.ask(dealt(), ANN, "stop", 0), BOB, 1, False, 0)
    for _ in range(2):
        with pytest.raises(RefusalError, match="refused"):
            votes.ask(table, ANN, "stop", 0)
        table = take_turn(table)
    with pytest.raises(RefusalError, match="over"):
        votes.answer(votes.ask(table, ANN, "stop", 0), BOB, 1, True, 0)


def test_one_refusal_does_not_end_a_vote_that_a_majority_can_carry():
    table = votes.answer(votes.ask(dealt(3, stakes="casual"), ANN, "stop", 0), BOB, 1, False, 0)
    assert votes.answer(table, CAT, 1, True, 0).result.stopped_by.user_id == ANN


@pytest.mark.parametrize("question", ["stop", "pause", "casual"])
def test_a_tournament_game_takes_no_vote(question):
    with pytest.raises(RefusalError, match="tournament"):
        votes.ask(replace(dealt(), policy=IN_A_TOURNAMENT), ANN, question, 0)


def test_losers_are_placed_by_score_and_then_those_who_went_the_first_of_them_last():
    match = cubirds(["robin"] * 5, collections=("4 owl", "duck", "2 duck", "parrot", "3 magpie"))
    table = dealt(5, match=match).vacated(4, "left").vacated(0, "away")
    table = ending.finish(table, "played", (0,), 0)
    assert table.result.winners == (2,)
    assert ending.places(table) == {2: 0, 1: 1, 3: 1, 0: 2, 4: 3}
    assert [seat.wins for seat in table.seats] == [0, 0, 1, 0, 0]


def test_a_leavers_rated_loss_outlives_whatever_the_rest_do():
    table = presence.leave(dealt(3), CAT, 0)
    with pytest.raises(RefusalError, match="stays rated"):
        votes.ask(table, ANN, "casual", 0)
    for ended in (
        votes.ask(votes.ask(table, ANN, "stop", 0), BOB, "stop", 0),
        presence.close_as_moderator(table, Person(99), 0),
        ending.close_as_gone(table, 0),
        run_clock(table, 10**7),
    ):
        assert ending.places(ended)[2] >= 2
    assert presence.leave(table, BOB, 0).result.winners == (0,)


def test_a_leaver_loses_rating_even_from_above_another_leaver():
    before = [Rating(20), Rating(10), Rating(40)]
    after = settle(before, [Placing(0), Placing(2, gone=True), Placing(3, gone=True)])
    assert [new.mu > old.mu for old, new in zip(before, after, strict=True)] == [True, False, False]
    assert settle([Rating()], [Placing(2, gone=True)])[0].shown == 1395


@pytest.mark.parametrize(("turns", "early"), [(5, True), (6, False)])
def test_a_game_is_early_until_everyone_has_had_three_turns(turns, early):
    table = dealt()
    while table.turns < turns:
        table = take_turn(table)
    assert ending.ended_early(presence.leave(table, BOB, 0)) == early


def test_a_left_seat_is_for_someone_new_in_a_casual_game():
    table = presence.leave(dealt(3, stakes="casual"), CAT, 0)
    taken = presence.take_seat(table, 2, person(DEV), 0)
    assert (taken.active, taken.user_ids) == ([0, 1, 2], [ANN, BOB, DEV])
    for refusing, seat, user_id in (
        (table, 2, CAT),
        (table, 2, ANN),
        (table, 1, DEV),
        (presence.leave(taken, BOB, 0), 1, CAT),
        (presence.leave(dealt(3), CAT, 0), 2, DEV),
        (table.with_admission(removed=(DEV,)), 2, DEV),
        (replace(table, options=replace(table.options, locked=True)), 2, DEV),
    ):
        with pytest.raises(RefusalError):
            presence.take_seat(refusing, seat, person(user_id), 0)


def test_every_seat_has_a_readable_name_of_its_own():
    table = lobby.add_computer(in_lobby(4), ANN, "easy", 0)
    for index, name in enumerate(("Sam", "Sam\u200d", "\u3164\u200d", "Easy computer")):
        table = table.with_seat(index, name=name, handle=f"user{index}")
    assert [seat_name(table, index).replace("\u200d", "") for index in range(5)] == [
        "Sam (user0)",
        "Sam (user1)",
        "Player",
        "Easy computer (user3)",
        "Easy computer",
    ]


def test_a_moderator_cannot_close_their_own_tournament_game_though_it_is_casual():
    table = replace(dealt(stakes="casual"), policy=IN_A_TOURNAMENT)
    with pytest.raises(RefusalError, match="tournament"):
        presence.close_as_moderator(table, Person(ANN), 0)
    assert presence.close_as_moderator(table, Person(DEV), 0).result.ending == "moderated"
