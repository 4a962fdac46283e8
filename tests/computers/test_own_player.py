"""The page on writing a player is run as it stands, and a player that fails is named."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from games.astrobirdz.view import View as AstrobirdzView
from games.cubirds.view import View as CuBirdsView
from games.records import read_record

PAGE = (Path(__file__).parents[2] / "docs" / "own-player.md").read_text("utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def birdtable(folder, source, *arguments):
    """The installed command, which unlike `python -m` does not look in its own folder."""
    (folder / "mybot.py").write_text(source)
    command = [Path(sys.executable).with_name("birdtable"), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def test_the_pages_player_runs_by_the_pages_command(tmp_path):
    run = birdtable(tmp_path, block("python"), *block("sh").split()[1:])
    assert (run.returncode, run.stderr) == (0, "")
    assert "100 games: mybot:choose against medium" in run.stdout
    assert 0 < float(re.search(r"Won (\d+\.\d)%", run.stdout)[1]) < 30


@pytest.mark.parametrize(
    ("game", "view"), [("CuBirds", CuBirdsView), ("Astrobirdz", AstrobirdzView)]
)
def test_the_page_lists_just_what_a_view_holds(game, view):
    shared = PAGE.partition("in either game")[2].partition("###")[0]
    own = PAGE.partition(f"### {game}")[2].partition("\n##")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", shared + own, re.MULTILINE))
    assert sorted(re.findall(r"\w+", first_cells)) == sorted(view._fields)


@pytest.mark.parametrize(
    ("fault", "said", "jobs"),
    [
        ("1 / 0", "ZeroDivisionError", "2"),
        ("sys.exit()", "SystemExit", "1"),
        ("'flock owl'", "chose 'flock owl', which is not a legal move. A turn begins by", "2"),
        ("None", "chose None, which is not a legal move", "1"),
    ],
)
def test_a_player_that_fails_is_named_with_the_record(tmp_path, fault, said, jobs):
    source = (
        "import sys\n"
        "print('loaded')\n"
        "def choose(view, events, seed):\n"
        "    print(view)\n"
        f"    return {fault} if view.turns > 3 and view.phase == 'lay' else view.legal[0]\n"
    )
    run = birdtable(tmp_path, source, "arena", "cubirds", "easy", "mybot:choose", "--jobs", jobs)
    match = read_record(run.stdout)
    where = f"mybot:choose, in seat {match.state.to_act} of game 1, at move {len(match.moves) + 1},"
    assert (run.returncode, where in run.stderr, match.state.turns > 3) == (1, True, True)
    assert said in run.stderr
    assert "arena.py" not in run.stderr


@pytest.mark.parametrize(
    ("source", "name", "said"),
    [
        ("", "mybot:choose", "has no attribute 'choose'"),
        ("", "yourbot:choose", "No module named 'yourbot'"),
        ("choose = 1", "mybot:choose", "is not a function"),
        ("def choose(:", "mybot:choose", "SyntaxError"),
        ("raise SystemExit", "mybot:choose", "SystemExit"),
        ("", "mybot.py:choose", "as mybot:choose"),
        ("", "mybot", "MODULE:FUNCTION"),
        ("import os\ndef choose(*_): os._exit(1)", "mybot:choose", "has died"),
    ],
)
def test_a_player_that_cannot_run_is_refused_with_the_cause(tmp_path, source, name, said):
    run = birdtable(tmp_path, source, "arena", "cubirds", name, "easy", "--jobs", "2")
    assert (run.returncode, run.stdout) == (1, "")
    assert said in run.stderr
