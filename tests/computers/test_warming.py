import subprocess
import sys
from pathlib import Path

import pytest

# Other tests compile more in their own process, so this needs a new one.
SCRIPT = """
import random
from games import coach, computers, jit
from games.chance import Luck
from games.match import Match
from games.registry import GAMES
from games.warming import warm_up

warm_up(GAMES.values())
jit._step = None  # Any further loading or compiling now fails.
for game in GAMES.values():
    for players in range(game.min_players, game.max_players + 1):
        rng = random.Random(players)
        match = Match.deal(game, [0] * players, rng=rng)
        while (seat := match.state.to_act) is not None:
            move = computers.choose(game, match.view(seat), match.events_for(seat), "hard", 0, 0.01)
            match = match.play(rng.choice([move, move, match.legal[0]]), Luck(rng))
        coach.review(match, 1, 0, 0.01)
"""


@pytest.mark.long
def test_no_game_or_review_needs_code_that_warming_up_did_not_load():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_bots_own_process_loads_nothing_that_only_workers_need():
    heavy = {"numpy", "numba", "PIL", "resvg_py", "alembic", "babel"}
    script = "import sys, bot.cli, bot.startup.running, cogs.extension; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "discord" in loaded
    assert heavy.isdisjoint(loaded)


def test_the_drawing_worker_loads_nothing_that_only_the_bot_needs():
    root = Path(__file__).parents[2]
    files = (path.relative_to(root) for path in root.glob("cogs/**/pictures/*.py"))
    modules = ", ".join(".".join(path.with_suffix("").parts) for path in files)
    script = f"import sys, cogs.game_ui.icons, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cogs.games.cubirds.pictures.table" in loaded
    assert {"discord", "aiohttp", "sqlalchemy", "pydantic", "numba"}.isdisjoint(loaded)
