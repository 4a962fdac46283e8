"""Whatever a release offered is still there. Each folder here pins one release."""

import json
import random
import shutil
from pathlib import Path

import pytest

from games import records
from games.chance import Luck
from games.computers import choose
from games.match import Match
from games.registry import GAMES
from tests.harness import simulator
from tests.harness.club import controls, text
from tests.harness.positions import cubirds
from tests.released.make import CHANNELS
from tests.released.surface import required_options, surface

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def pinned(release, name):
    return json.loads((release / name).read_text("utf-8"))


@each_release
async def test_nothing_is_dropped_and_no_option_becomes_required(club, release):
    then, now = pinned(release, "surface.json"), surface(club.env.bot)
    for part, lines in now.items():
        assert then[part], part
        assert [line for line in then[part] if line not in lines] == [], part
    required = required_options(club.env.bot) - set(then["required options"])
    assert [o for o in required if o.rpartition(" ")[0] in then["slash commands"]] == []


@each_release
async def test_its_database_plays_on_from_the_buttons_that_it_posted(club, release, tmp_path):
    slow, series, lobby, clockless = map(club.guild.create_text_channel, CHANNELS)
    database = shutil.copy(release / "birdtable.db", tmp_path / "released.db")
    posted = pinned(release, "messages.json")
    messages = {each["id"]: simulator.plant(club.env, **each) for each in posted}
    await club.restart(600, database=str(database))

    async def press(person, label, where):
        """By the id that the release gave it, whatever the message has become since."""
        ((message_id, custom_id),) = (
            (each["id"], part["custom_id"])
            for each in posted
            for row in each["components"]
            for part in row["components"]
            if each["channel_id"] == where.id and part.get("label") == label
        )
        return await person.press(messages[message_id], custom_id)

    await press(club.ann, "Draw 2 cards", club.ann.dm)
    assert (await club.table(slow)).match.moves == ("lay robin 2 left", "draw")
    await press(club.bob, "Go first", club.bob.dm)
    assert (await club.table(clockless)).match.moves == ("go-first",)
    assert "Medium computer 2" in text(await press(club.cat, "My hand", series))
    await press(club.cat, "Join", lobby)
    with club.dealing(cubirds(("robin owl", "duck owl", "parrot owl"))):
        await press(club.bob, "Start", lobby)
    assert "Hard computer" in text(club.board(lobby))
    assert "Astrobirdz" in text(await press(club.ann, "Next", club.channel))
    lesson = await press(club.ann, "green 8", club.channel)
    assert any(part["custom_id"].startswith("bt:learn-move:1:0:1:") for part in controls(lesson))
    assert "replay" in text(await press(club.cat, "Replay", club.channel))
    for person in (club.ann, club.bob):
        await press(person, "Rematch", club.channel)
    assert (await club.table()).rematches == 1
    assert "1605" in text(await club.ann.slash("leaderboard", game="cubirds"))
    for channel in (slow, series, clockless):
        assert (await club.play(channel=channel, by_taps=False)).status == "finished"


@pytest.mark.parametrize("game_id", ["cubirds", "astrobirdz"])
def test_a_script_against_the_engine_still_runs(game_id):
    game, rng, names = GAMES[game_id], random.Random(3), ["Ann", "Bob"]
    assert (game.id, game.min_players, game.name.lower()) == (game_id, 2, game_id)
    assert game.max_players >= 5
    match = Match.deal(game=game, experience=[0, 1], options={"hands": 2}, rng=rng)
    assert Match.at(game, match.start) == Match(game, match.start, match.start, (), {}, ())
    assert game.players(game.start([0, 0, 0], {}, rng)) == 3
    assert isinstance(game.introduce(match.start), str)
    while (seat := match.state.to_act) is not None:
        view, events = match.view(seat), match.events_for(seat)
        move = choose(game_id=game_id, view=view, events=events, level="easy", seed=1, effort=1.0)
        assert move in game.legal_moves(match.state) == match.legal == view.legal
        assert (game.parse(move.upper()), game.view(match.state, seat)) == (move, view)
        state, _ = game.apply(match.state, move, Luck(random.Random(0)))
        if game.undoable_moves(match.state):
            assert len(match.take_back().moves) < len(match.moves)
        match = match.play(move, Luck(random.Random(0)))
        assert match.state == state
    told = [game.narrate(event, names) for event in match.events]
    assert all(type(sentence) is str for sentence in told)
    assert any(" laid " in sentence or " played " in sentence for sentence in told)
    assert any(word in game.verdict(match.state, names) for word in (" won ", " shared "))
    record = records.write_record(match)
    assert record["format"] == records.FORMAT == 1
    assert game.read(record)[0] == match.start
    assert game.write(match.start, match.outcomes).items() <= record.items()
    assert records.read_record(json.dumps(record)).state == match.state
    assert game.outcome(match.state).items() <= records.outcome(match).items()
    assert len(list(match.positions())) == len(match.moves) + 1
    assert (match.players, len(match.turn_ends())) == (2, match.state.turns + 1)
