import json
import re
from importlib.resources import files

from tests.harness import simulator
from tests.harness.club import control, labels, text
from tests.harness.positions import cubirds


async def test_a_lobby_seats_its_host_and_dms_nobody(club):
    lobby = await club.ann.slash("play", game="cubirds")
    assert "Ann (host)" in text(lobby)
    assert "by DM" in text(lobby)
    assert {"Join", "Leave", "Add computer", "Start"} <= set(labels(lobby))
    await club.bob.tap(lobby, "Join")
    assert "Bob" in text(club.board())
    assert not any(person.dms for person in club.people)
    await club.ann.tap(lobby, "Start")
    assert [len(person.dms) for person in club.people] == [1, 1, 0]


async def test_lobby_refusals_say_what_to_do(club):
    lobby = await club.ann.slash("play", game="cubirds")
    assert "already has an open table" in await club.bob.refused("play", game="astrobirdz")
    assert "need an opponent" in text(await club.ann.tap(lobby, "Start"))
    assert "already have a seat" in text(await club.ann.tap(lobby, "Join"))
    assert "Tap **Join**" in text(await club.bob.tap(lobby, "Leave"))
    assert "hasn't begun" in await club.ann.refused("hand")
    assert "hasn't begun" in await club.ann.refused("cubirds draw")
    await club.bob.tap(lobby, "Join")
    assert "host starts" in text(await club.bob.tap(lobby, "Start"))
    assert "Only the host" in text(await club.bob.tap(lobby, "Add computer"))
    assert (await club.table()).version == 1


async def test_bad_options_open_nothing(club):
    assert "house rule" in await club.ann.refused("play", game="cubirds", hands=3)
    assert "room for 4 computers" in await club.ann.refused("play", game="cubirds", computers=5)
    assert "thread" in text(await club.ann.dm_slash("play", game="cubirds", thread=True))
    assert not await club.versions()


async def test_computers_are_added_at_a_chosen_level_and_removed(club):
    lobby = await club.ann.slash("play", game="astrobirdz")
    await club.ann.tap(lobby, "Add computer", "Hard")
    await club.ann.tap(lobby, "Add computer", "Hard")
    assert text(lobby).count("Hard computer") == 2
    assert "Hard computer 2" in text(lobby)
    await club.ann.tap(lobby, "Remove computer")
    assert "Hard computer 2" not in text(lobby)
    await club.ann.tap(lobby, "Start")
    assert (await club.table()).to_act == 0, "a person is less experienced than a computer"


async def test_two_people_take_the_last_seat_at_once(club, either_database):
    lobby = await club.ann.slash("play", game="cubirds")
    for _ in range(3):
        await club.ann.tap(lobby, "Add computer", "Easy")
    joins = [person.event(lobby, control(lobby, "Join")) for person in (club.bob, club.cat)]
    results = await simulator.deliver(club.env, *joins)
    (loser,) = (result for result in results if result.ephemeral)
    assert "full" in loser.response.content
    table = await club.table()
    assert len(table.seats) == 5
    assert table.seats[-1].name in text(club.board())


async def test_two_plays_at_once_open_one_table(club, either_database):
    plays = [
        simulator.command_event(club.env, person.id, club.channel.id, "play", game="cubirds")
        for person in (club.ann, club.bob)
    ]
    results = await simulator.deliver(club.env, *plays)
    assert sorted(result.ephemeral for result in results) == [False, True]
    assert len(await club.versions()) == len(club.messages()) == 1


async def test_the_host_role_passes_on_and_an_empty_lobby_closes(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.ann.tap(lobby, "Add computer", "Easy")
    await club.bob.tap(lobby, "Join")
    await club.ann.tap(lobby, "Leave")
    assert "Bob (host)" in text(lobby)
    await club.bob.slash("leave")
    assert "everyone had left" in text(lobby)
    assert not labels(lobby)


async def test_when_the_host_vanishes_another_player_can_start(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.bob.tap(lobby, "Join")
    await club.wait(180)
    await club.bob.tap(lobby, "Start")
    assert (await club.table()).status == "playing"


async def test_a_late_tap_on_leave_forfeits_nothing(club):
    table = await club.start(cubirds())
    assert "`/leave`" in text(await club.bob.press(club.board(), f"bt:leave:{table.id}"))
    assert (await club.table()).active == [0, 1]


async def test_the_player_with_fewer_games_chooses_the_power(club):
    await club.start("astrobirdz")
    await club.play()
    for players, chooser in (([club.ann, club.cat], 1), ([club.cat, club.bob], 0)):
        assert (await club.start("astrobirdz", players)).to_act == chooser
        await club.person("Mod", manage_messages=True).slash("stop")


async def test_limits_on_open_tables(club):
    await club.restart(tables_per_person=1, tables_per_server=2)
    second, third = (club.guild.create_text_channel(name) for name in ("two", "three"))
    await club.ann.slash("play", game="cubirds")
    assert "1 open table at most" in await club.ann.refused("play", channel=second, game="cubirds")
    lobby = await club.bob.slash("play", second, game="cubirds")
    assert "1 open table at most" in text(await club.ann.tap(lobby, "Join"))
    assert "limit of 2" in await club.cat.refused("play", channel=third, game="cubirds")
    await club.ann.slash("leave")
    assert "Ann" in text(await club.ann.tap(lobby, "Join"))


async def test_one_channel_hosts_many_tables_in_threads(club):
    for host in (club.ann, club.bob):
        news = await host.slash("play", game="astrobirdz", thread=True)
    first, second = club.channel.threads
    assert second.mention in news.content
    await club.cat.tap(club.board(first), "Join")
    await club.ann.tap(club.board(first), "Start")
    await club.restart()
    assert (await club.play(channel=first)).status == "finished"
    assert "Bob (host)" in text(club.board(second))


async def test_a_game_keeps_the_deck_it_began_with(club, tmp_path):
    house = (files("data") / "house_deck.toml").read_text("utf-8")
    path = tmp_path / "deck.toml"
    path.write_text(re.sub(r'"(blue|green|pink|yellow)', r'"dark\1', house))
    await club.restart(astrobirdz_deck=path)
    await club.start("astrobirdz", hands=2)
    await club.restart(astrobirdz_deck=None)
    await club.play(12)
    assert "Trump: dark" in text(club.board())
    await club.play()
    (attachment,) = (await club.ann.slash("record")).attachments
    record = json.loads(club.env.backend.cdn.get(attachment["url"]))
    assert record["options"]["deck"][0]["card"] == "darkblue 1"
