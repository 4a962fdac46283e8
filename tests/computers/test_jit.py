import shutil
import subprocess
import sys
from pathlib import Path

from games import jit

MODULES = {
    "__init__": "",
    "constants": "STEP = 1",
    "inner": "from games.constants import STEP\nfrom games.jit import compiled\n"
    "@compiled\ndef step(x): return x + STEP",
    "outer": "from games import inner\nfrom games.jit import compiled\n"
    "@compiled\ndef twice(x): return 2 * inner.step(x)",
}
SCRIPT = "from games.outer import twice; print(twice(0), len(twice.stats.cache_hits))"


def test_the_cache_is_used_until_anything_that_went_into_it_changes(tmp_path):
    games = tmp_path / "games"
    games.mkdir()
    shutil.copy(Path(jit.__file__), games)
    for name, source in MODULES.items():
        (games / f"{name}.py").write_text(source)

    def result_and_hits():
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert result_and_hits() == ["2", "0"]
    (games / "unrelated.py").write_text("STEP = 3")
    assert result_and_hits() == ["2", "1"]
    (games / "constants.py").write_text("STEP = 5")
    assert result_and_hits() == ["10", "0"]
