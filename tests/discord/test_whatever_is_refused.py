"""Any one kind of call is refused for good, or is slow, at every kind of table.

Each pair of a call and a table is run once, with a seeded game, code and kind of trouble.
TEST_ROUNDS runs each pair that many times.
"""

import os
import random
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.harness import daily, simulator
from tests.harness.cup import Cup
from tests.harness.guests import disguised
from tests.harness.positions import astrobirdz, cubirds
from tests.harness.refusing import NAME, Players, is_plain_answer, kinds_of_call

CALLS = list(kinds_of_call(SimpleNamespace(people=())))
TABLES = ("channel", "thread", "tournament", "group DM", "guest server", "DM", "daily")
ROUNDS = int(os.environ.get("TEST_ROUNDS", "1"))
SLOW = 12


def short_game(game):
    if game == "astrobirdz":
        return astrobirdz()
    hands = ("2 robin owl toucan parrot", "2 duck parrot warbler magpie")
    return cubirds(hands, collections=("3 duck 2 owl", "3 robin 2 magpie"))


async def deal(players, kind, game, host, guest):
    club = players.club
    if kind == "daily":
        await daily.store_deal(club, game)
        await players.command(host, club.channel.id, "daily", game=game)
    elif kind == "DM":
        await players.command(host, host.dm.id, "play", game=game)
    elif kind == "tournament":
        for person in (host, guest, club.cat):
            await players.tap(person, "bt:cup-enter:")
        await players.tap(club.people[-1], "bt:cup-begin:")
    else:
        options = {"thread": True} if kind == "thread" else {}
        await players.command(host, club.channel.id, "play", game=game, pace="live", **options)
        if not await players.wait_for(guest, "bt:join:"):
            await players.command(guest, club.channel.threads[0].id, "table")
        await players.tap(guest, "bt:join:")
        await players.tap(host, "bt:start:")
    await club.wait(3 * players.patience)
    ((table_id,),) = await club.rows("SELECT id FROM tables")
    return await club.services.store.load(table_id)


async def sleep_through_a_turn(players, table, since, call):
    club, person = players.club, players.club.at(table, table.to_act)
    for _ in range(24):
        await club.wait(20)
        if (after := await club.services.store.load(table.id)).turns != table.turns:
            # With no posts, only a follow-up can ping, and that needs a recent press.
            hopeless = call == "post" and not table.seats[table.to_act].by_dm
            excused = hopeless and not after.seats[table.to_act].on_notice
            assert excused or players.was_notified(person, since), "timed out untold"
            return


@pytest.mark.parametrize("repeat", range(ROUNDS))
@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("call", CALLS)
@pytest.mark.long
async def test_the_game_goes_on(club, call, kind, repeat):
    rng = random.Random(f"{call} {kind} {repeat}")
    game, is_slow = rng.choice(["cubirds", "astrobirdz"]), rng.random() < 0.4
    refusal = None if is_slow else (rng.choice([400, 403, 404, 413]), rng.randrange(600000, 700000))
    host, guest = club.person(NAME), club.bob
    await rng.choice([host, guest]).slash("preferences", hands="channel")
    is_guest = kind in ("group DM", "guest server")
    if kind == "tournament":
        await Cup(club).create([], game, rounds=1, pace="live")
    is_that_kind = kinds_of_call(club)[call]

    def suffers(*request):
        return is_that_kind(*request) and not (is_slow and is_plain_answer(*request))

    trouble = simulator.interfering(club.env, suffers, refusal, SLOW * is_slow)
    with ExitStack() as stack:
        made = stack.enter_context(simulator.new_messages())
        stack.enter_context(club.dealing(short_game(game)))
        if is_guest:
            stack.enter_context(disguised(club.channel, host, kind))
        stack.enter_context(trouble)
        players = Players(club, made, not is_guest, patience=2 * SLOW * is_slow)
        table, since = await deal(players, kind, game, host, guest), 0
        nap, moved = rng.randrange(1, 4), None
        while table.is_open:
            before, made_before = table, len(made)
            if table.waiting_for is None:
                await club.wait(1)
            elif nap and table.turns >= nap and not (table.solo or moved == table.to_act):
                nap = None
                await sleep_through_a_turn(players, table, since, call)
            else:
                move, moved = club.good_move(table), table.to_act
                await players.move(table, "go-first" if move.startswith("exchange") else move)
            table = await club.services.store.load(table.id)
            since = made_before if table.to_act != before.to_act else since
        await club.wait(3 * players.patience)
        players.no_hand_is_public()
    assert table.result.ending == "played"
