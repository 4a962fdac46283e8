import pytest

from tests.harness.club import labels, text
from tests.harness.ladder import call, resign
from tests.harness.positions import HANDS, astrobirdz, cubirds

THIRD = "yellow 1, yellow 2, yellow 3, yellow 4, yellow 5"
POSITIONS = {
    "a big hand": cubirds(("12 robin 12 warbler 9 magpie owl", "2 duck owl", "parrot toucan")),
    "before the draw": cubirds(("robin owl", "duck owl", "parrot"), moves=["lay robin 2 left"]),
    "before the flock": cubirds(("robin 3 owl", "duck owl", "parrot"), moves=["lay robin 1 left"]),
    "before the power": astrobirdz((*HANDS, THIRD)),
    "in mid-trick": astrobirdz(
        (*HANDS, THIRD), moves=["exchange pink 2", "play blue 4", "play yellow 1"], drawn=["pink 6"]
    ),
}


@pytest.mark.parametrize("position", POSITIONS)
@pytest.mark.long
async def test_the_autopilot_takes_a_leavers_seat_with_every_card_in_place(club, position):
    match = POSITIONS[position]
    await club.start(match)
    assert "autopilot has your cards" in text(await resign(club.ann))
    table = await club.table()
    assert (table.match.start, table.match.moves[: len(match.moves)]) == (match.start, match.moves)
    assert table.turns > match.state.turns
    assert (table.host, labels(club.ann.hand)) == (1, [])
    assert "left, on autopilot" in text(club.board())
    assert "You left" in await club.ann.refused("hand")
    assert (await club.play()).status == "finished"
    assert len(club.ann.dms) == 1


@pytest.mark.parametrize("step", ["lobby", *POSITIONS])
async def test_a_moderator_stops_at_every_step(club, step):
    if step == "lobby":
        await club.ann.slash("play", game="cubirds")
    else:
        await club.start(POSITIONS[step])
    await club.person("Mod", manage_messages=True).slash("stop")
    assert "Mod stopped" in text(club.board())
    assert not any(labels(message) for message in (club.board(), *club.ann.dms))
    assert "no finished game" in await club.ann.refused("record")
    assert not await club.rows("SELECT * FROM results")


async def test_a_moderator_of_one_channel_cannot_stop_another(club):
    mod, other = club.person("Mod", manage_messages=True), club.guild.create_text_channel("other")
    table = await club.start(cubirds(), [club.ann, mod])
    assert "Your vote is in" in text(await mod.slash("stop", other, table=str(table.id)))


async def test_players_stop_by_a_majority_and_old_votes_lapse(club):
    await club.start("cubirds", club.people, rated=False)
    for _ in range(2):
        assert "1 more player" in text(await club.ann.slash("stop"))
    assert "1 of 2 votes" in text(call(club))
    await club.play(9)
    assert call(club) is None
    await club.bob.slash("stop")
    await club.restart()
    await club.cat.slash("stop")
    assert (await club.table()).result.ending == "stopped"


async def test_the_only_person_seated_stops_at_once(club):
    await club.ann.dm_slash("play", game="cubirds")
    await club.ann.dm_slash("stop")
    assert "stopped" in text(club.ann.hand)


@pytest.mark.parametrize("where", ["table", "hand"])
async def test_the_last_person_is_offered_the_win(club, where):
    await club.start("astrobirdz")
    while (table := await club.table()).seats[1].playing:
        await (club.wait(180) if table.to_act == 1 else club.play(1))
    assert "not on offer" in text(await club.bob.tap(club.board(), "Take the win"))
    await club.ann.tap(club.board() if where == "table" else club.ann.hand, "Take the win")
    assert "Ann won, as the last player" in text(club.board())
    assert await club.rows("SELECT seat, place FROM results ORDER BY seat") == [(0, 0), (1, 2)]


async def test_when_the_last_person_leaves_the_computers_do_not_play_on(club):
    await club.ann.slash("play", game="cubirds", computers=2)
    turns = (await club.table()).turns
    assert "Take the win" not in labels(club.board())
    await club.ann.slash("leave")
    table = await club.table()
    assert (table.result.ending, table.turns) == ("deserted", turns)


async def test_the_player_on_turn_leaves_the_server(club):
    await club.start(POSITIONS["a big hand"])
    club.guild.remove_member(club.ann.member)
    club.env.inject_error("*", f"/channels/{club.ann.dm.id}/*", status=403, code=50278, times=None)
    while (table := await club.table()).seats[0].playing:
        await (club.wait(180) if table.to_act == 0 else club.play(1))
    assert (await club.play()).status == "finished"
