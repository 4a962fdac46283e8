"""`birdtable suggest` and `birdtable arena`."""

import json
import re

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.cli.arena import BUILT_IN
from games.computers import LEVELS
from games.records import write_record
from tests.computers.positions import move_of, one_lay_from_winning, played


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin)


def line(match):
    return json.dumps(write_record(match)) + "\n"


def test_suggest_reads_a_file(tmp_path):
    file = tmp_path / "game.json"
    file.write_text(line(one_lay_from_winning()))
    result = run("suggest", "--level", "hard", file)
    assert (result.exit_code, result.stdout) == (0, "lay duck 1 left\n")


@pytest.mark.parametrize("level", LEVELS)
def test_suggest_answers_each_line_as_the_computer_would(level):
    matches = [played(game_id, 2, moves=3) for game_id in ("cubirds", "astrobirdz")]
    result = run("suggest", "--level", level, "--seed", -5, "-", stdin="".join(map(line, matches)))
    assert result.stdout.splitlines() == [move_of(match, level, -5, 1) for match in matches]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (line(played("astrobirdz", 2)), "the game is over"),
        ("not json\n", "line 1"),
        (line(one_lay_from_winning()._replace(moves=("draw",))), "move 1"),
    ],
    ids=["finished", "not json", "illegal move"],
)
def test_suggest_refuses_in_one_line(text, cause):
    result = run("suggest", "--level", "easy", "-", stdin=text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("name", BUILT_IN)
def test_arena_takes_each_of_our_players_on_either_side(name):
    result = run("arena", "astrobirdz", name, name, "--games", 2, "--jobs", 1, "--effort", 0.01)
    assert f"{name} against {name}" in result.stdout


def test_arena_gives_the_same_score_on_any_number_of_cores():
    one, two = (
        run("arena", "cubirds", "medium", "easy", "--games", 39, "--seed", 1, "--jobs", n)
        for n in (1, 2)
    )
    assert one.stdout.splitlines()[:2] == two.stdout.splitlines()[:2]
    assert "40 games: medium against easy" in one.stdout
    score, low, high = map(float, re.findall(r"(\d+\.\d)%", one.stdout)[:3])
    assert 50 < low < score < high <= 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["arena", "chess"], "cubirds or astrobirdz"),
        (["arena", "cubirds", "--players", 6], "2 to 5 players"),
        (["arena", "--effort", "nan"], "effort"),
        (["arena", "cubirds", "expert"], "expert"),
        (["arena", "--games", 0], "games"),
        (["suggest", "--level", "expert", "-"], "expert"),
        (["suggest", "no-such-file.json"], "no-such-file.json"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    result = run(*arguments)
    assert isinstance(result.exception, SystemExit)
    assert result.exit_code != 0
    assert cause in result.stderr
