import json

import pytest

from games.records import read_record
from tests.harness.club import labels, text
from tests.harness.contract import counted


async def downloaded_record(club, person):
    (attachment,) = (await person.slash("record")).attachments
    assert attachment["filename"].endswith(".json")
    return club.env.backend.cdn.get(attachment["url"]).decode()


async def assert_ended_well(club, table):
    assert table.status == "finished"
    assert "🏆" in text(club.board())
    assert table.seats[table.result.winners[0]].name in text(club.board()).partition("🏆")[2]
    assert labels(club.board()) == ["Rematch", "Review", "Replay"]
    assert read_record(await downloaded_record(club, club.ann)).state == table.match.state
    for seat in table.people:
        person = club.at(table, seat)
        assert "🏆" in text(person.dms[-1])
        named = [table.seats[each].name for each in table.result.winners]
        told = ["You won"] if table.result.winners == (seat,) else named
        assert all(words in person.dms[-1].content for words in told)
        assert not any(labels(old) for old in person.dms[:-1])


@pytest.mark.parametrize("by_taps", [True, False], ids=["taps", "commands"])
@pytest.mark.parametrize("players", [2, pytest.param(5, marks=pytest.mark.long)])
async def test_cubirds(club, players, by_taps):
    club.person("Dev"), club.person("Eve")
    await club.start("cubirds", club.people[:players])
    await assert_ended_well(club, await club.play(by_taps=by_taps))


@pytest.mark.parametrize("by_taps", [True, False], ids=["taps", "commands"])
@pytest.mark.parametrize("cards", [0, 1, 2], ids=["go first", "exchange one", "exchange two"])
async def test_astrobirdz_with_each_power(club, cards, by_taps):
    table = await club.start("astrobirdz")
    power = table.match.legal[(0, 1, -1)[cards]]
    await (club.move_by_taps if by_taps else club.move_by_command)(table, power)
    table = await club.play(by_taps=by_taps)
    assert table.match.events[0].exchanged == cards
    await assert_ended_well(club, table)


@pytest.mark.long
async def test_a_series_for_six_is_named_a_house_rule(club):
    club.person("Dev"), club.person("Eve"), club.person("Fay")
    await club.start("astrobirdz", club.people, hands=2)
    for message in (club.board(), club.ann.hand):
        assert "House rules: 6 players and a series of 2 hands." in text(message)
    await club.play(20)
    await club.restart()
    table = await club.play()
    assert table.turns == 2 * (1 + 6 * 5)
    await assert_ended_well(club, table)
    assert json.loads(await downloaded_record(club, club.ann))["options"] == {"hands": 2}


@pytest.mark.long
async def test_counted_calls_a_turn_when_tokens_expire(club):
    before = len(club.env.http_requests)
    await club.start("cubirds", club.people)
    table = await club.play(pause=60)
    assert table.turns > 20, "the table's first token must have run out"
    assert sum(map(counted, club.env.http_requests[before:])) / table.turns <= 2, (
        "a hand, and the table"
    )
    await assert_ended_well(club, table)


@pytest.mark.long
async def test_each_turn_is_a_new_dm_unless_you_act_again_at_once(club):
    table = await club.start("cubirds", club.people)
    while table.is_open:
        actor, had = table.to_act, [person.hand.id for person in club.people]
        table = await club.play(1)
        called = [table.to_act] if table.is_open else range(3)
        gained = [int(person.hand.id != n) for person, n in zip(club.people, had, strict=True)]
        assert gained == [int(seat in called and seat != actor) for seat in range(3)]
        assert [len(person.dms) for person in club.people] == [1, 1, 1]
        assert not any(dm.flags & 4096 for person in club.people for dm in person.dms)


@pytest.mark.parametrize("in_dm", [False, True], ids=["channel", "dm"])
@pytest.mark.parametrize("game", ["cubirds", "astrobirdz"])
@pytest.mark.long
async def test_alone_against_computers_across_a_restart(club, game, in_dm):
    ann, where = club.ann, club.ann.dm if in_dm else club.channel
    with club.dealing():
        await (ann.dm_slash if in_dm else ann.slash)("play", game=game, computers=2, level="easy")
    assert (await club.play(2, where)).clock.deadline is None
    await club.restart(outage=600)
    table = await club.play(channel=where)
    assert table.status == "finished"
    (panel,) = ann.dms
    assert "🏆" in text(panel)
    assert len(club.messages()) == (0 if in_dm else 1)
