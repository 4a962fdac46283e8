"""Who picks the power in Astrobirdz, and what the table says about it."""

from collections import Counter

from tests.harness.club import text
from tests.harness.cup import Cup
from tests.harness.ladder import resign
from tests.harness.positions import astrobirdz


async def finish_games(club, count, *players):
    for _ in range(count):
        await club.start(astrobirdz(), players, rated=False)
        await resign(players[0])


async def picker(club):
    table = await club.table()
    return club.at(table, table.to_act)


async def test_a_newcomer_picks_until_they_have_five_games_and_then_lots_decide(club):
    await finish_games(club, 2, club.ann, club.cat)
    await finish_games(club, 4, club.ann, club.bob)
    await club.start("astrobirdz")
    assert await picker(club) is club.bob
    for message in (club.board(), club.ann.hand, club.bob.hand):
        assert "Bob picks the power, as the newer player" in text(message)
    pickers = set()
    for _ in range(6):
        await resign(club.ann)
        await club.start("astrobirdz")
        pickers.add(await picker(club))
        assert "by the luck of the draw" in text(club.board())
    assert pickers == {club.ann, club.bob}


async def test_the_pick_passes_round_in_rematches(club):
    await finish_games(club, 1, club.ann, club.cat)
    await club.start("astrobirdz", club.people, rated=False)
    pickers = [await picker(club)]
    for _ in range(3):
        await club.play(by_taps=False)
        for person in club.people:
            await person.tap(club.board(), "Rematch")
        pickers.append(await picker(club))
        assert "passes round in rematches" in text(club.board())
    assert pickers == [club.bob, club.cat, club.ann, club.bob]


async def test_in_a_tournament_it_goes_to_whoever_has_had_it_least(club):
    await finish_games(club, 1, club.ann, club.bob)
    cup, had = Cup(club, club.guild.create_text_channel("cup")), Counter()
    await cup.create(4, "astrobirdz", rounds=4)
    await cup.press(cup.organiser, "begin")
    for _ in range(4):
        for table in await cup.tables():
            first, other = table.user_ids[table.to_act], table.user_ids[1 - table.to_act]
            assert had[first] <= had[other]
            had[first] += 1
            await resign(club.at(table, 0), cup.thread_of(table))
    assert had.total() == 8
