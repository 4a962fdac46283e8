"""Whatever a release offered is still there. Each folder here pins one release."""

import json
import random
from pathlib import Path

import pytest

from games import records
from games.chance import Luck
from games.computers import choose
from games.match import Match
from games.registry import GAMES
from tests.released.pins import RELEASES, pinned
from tests.released.surface import dropped_in_silence, required_options, surface

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"


async def test_nothing_is_dropped_in_silence_and_no_option_becomes_required(club):
    now, changelog = surface(club.env.bot), CHANGELOG.read_text("utf-8")
    assert RELEASES
    for release in RELEASES:
        then = pinned(release, "surface.json")
        required = required_options(club.env.bot) - set(then.pop("required options"))
        assert [o for o in required if o.rpartition(" ")[0] in then["slash commands"]] == []
        for part, lines in then.items():
            assert lines, part
            assert dropped_in_silence(part, lines, now[part], changelog) == [], (release.name, part)


@pytest.mark.parametrize(
    ("part", "gone", "kept", "name", "too_wide"),
    [
        ("settings", "BIRDTABLE_SHARDS", "BIRDTABLE_WORKERS", "BIRDTABLE_SHARDS", "BIRDTABLE"),
        ("metrics", "birdtable_turns counter", "birdtable_a gauge", "birdtable_turns_total", "a"),
        ("metrics", "birdtable_a_b gauge", "birdtable_a gauge", "birdtable_a_b", "birdtable_a"),
        ("slash commands", "/hand table: type 3", "/play", "/hand", "/play"),
        ("slash commands", "/play pace: optional", "/play", "/play pace", "/play"),
        ("slash commands", "/a b: takes 9", "/a b: takes 8", "/a b: takes 9", "/a b"),
        ("button actions", "undo/2", "move/3", "bt:undo", "bt"),
        ("command line", "demo --game", "demo", "birdtable demo --game", "birdtable demo"),
        ("python names", "Match.deal", "Match", "Match.deal", "Match"),
    ],
)
def test_only_its_own_name_in_backticks_lets_something_go(part, gone, kept, name, too_wide):
    def dropped(changelog):
        return dropped_in_silence(part, [gone, kept], [kept], changelog)

    assert dropped(f"Removed `{name}`.") == []
    assert dropped(f"Removed {name}.") == dropped(f"Changed `{too_wide}`.") == [gone]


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
