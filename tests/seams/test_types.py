"""Mistakes at the game seam are type errors."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = """
from dataclasses import replace

from cogs.game_ui.ui import GameUIs
from cogs.games.astrobirdz.ui import ASTROBIRDZ
from cogs.games.cubirds.ui import CUBIRDS
from games.cubirds.state import State
from games.match import Match


def show(uis: GameUIs, match: Match, state: State) -> None:
    uis["cubirds"].board_text(match.view(None), (), {})
    replace(CUBIRDS, board_text=CUBIRDS.board_text, pictures=CUBIRDS.pictures)
    CUBIRDS.rules.view(state, None).rows
    uis["cubirds"].board_text(match.state, (), {})  # arg-type
    CUBIRDS.board_text(state, (), {})  # arg-type
    replace(CUBIRDS, board_text=ASTROBIRDZ.board_text)  # arg-type
    replace(CUBIRDS, pictures=ASTROBIRDZ.pictures)  # arg-type
    replace(CUBIRDS, rules=ASTROBIRDZ.rules)  # arg-type
    match.view(None).draw_pile  # attr-defined
    CUBIRDS.rules.view(state, None).draw_pile  # attr-defined
"""


@pytest.mark.long
def test_a_state_another_games_renderer_and_a_missing_field_are_each_refused(tmp_path):
    (tmp_path / "mistakes.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", tmp_path / "mistakes.py"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    found = re.findall(r"mistakes.py:(\d+): error: .*\[([a-z-]+)\]$", said, re.MULTILINE)
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert found == [(str(n), line.partition("# ")[2]) for n, line in lines if "# " in line], said
