import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from games import jit

FILES = {
    "data/step.toml": "1",
    "games/__init__.py": "",
    "games/constants.py": "STEP = int(open('data/step.toml').read())",
    "games/inner.py": "from games.constants import STEP\nfrom games.jit import compiled\n"
    "@compiled\ndef step(x): return x + STEP",
    "games/outer.py": "from games import inner\nfrom games.jit import compiled\n"
    "@compiled\ndef twice(x): return 2 * inner.step(x)",
}
SCRIPT = "from games.outer import twice; print(twice(0), len(twice.stats.cache_hits))"
PLACES = ("chosen", "games/__pycache__", "users")


@pytest.fixture
def install(tmp_path):
    """This is a tiny project, whose compiled function depends on three other files."""
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    shutil.copy(Path(jit.__file__), tmp_path / "games")
    return tmp_path


def result_and_hits(install, script=SCRIPT):
    places = {"NUMBA_CACHE_DIR": str(install / "chosen"), "XDG_CACHE_HOME": str(install / "users")}
    command = [sys.executable, "-B", "-c", script]
    output = subprocess.check_output(command, cwd=install, env=os.environ | places)
    return tuple(map(int, output.split()))


def test_the_cache_is_used_until_a_source_or_a_table_changes(install):
    assert result_and_hits(install) == (2, 0)
    assert result_and_hits(install) == (2, 1)
    (install / "data/step.toml").write_text("3")
    assert result_and_hits(install) == (6, 0)
    (install / "games/constants.py").write_text("STEP = 5")
    assert result_and_hits(install) == (10, 0)


def test_only_the_folders_used_most_recently_are_kept(install):
    cache = install / "chosen" / "birdtable-compiled"
    for last_used in range(4):
        (cache / f"old {last_used}" / "code").mkdir(parents=True)
        os.utime(cache / f"old {last_used}", (last_used, last_used))
    (install / "chosen" / "another program").mkdir()
    result_and_hits(install)
    assert sorted(folder.name for folder in cache.glob("old *")) == ["old 2", "old 3"]
    assert (install / "chosen" / "another program").exists()


@pytest.mark.parametrize("unwritable", [1, 2, 3])
def test_the_first_writable_place_is_used_and_none_is_needed(install, unwritable):
    for place in PLACES[:unwritable]:
        (install / place).touch()  # A file in the folder's way stops even root from writing.
    assert result_and_hits(install) == (2, 0)
    used = [place for place in PLACES if list(install.glob(f"{place}/**/*.nbi"))]
    assert used == list(PLACES[unwritable : unwritable + 1])


def damage(file, how):
    content = file.read_bytes()
    file.unlink()
    if how == "unreadable":
        file.mkdir()  # Even root cannot read this.
    else:
        file.write_bytes({"empty": b"", "cut": content[:99], "zeroed": bytes(len(content))}[how])


@pytest.mark.parametrize("how", ["empty", "cut", "zeroed", "unreadable"])
@pytest.mark.parametrize("kind", ["nbi", "nbc"])
def test_a_damaged_file_is_compiled_again(install, kind, how):
    result_and_hits(install)
    for file in list(install.glob(f"chosen/**/*.{kind}")):
        damage(file, how)
    assert result_and_hits(install) == (2, 0)
    assert result_and_hits(install) == (2, 1)


STEP = """
from games import jit
from games.outer import twice
jit._FUNCTIONS_A_STEP = 1
print(round(100 * jit.in_steps(lambda: twice(0) + twice(0.0))))
"""


def test_each_step_goes_on_from_the_last_and_starts_over_after_damage(install):
    def steps():
        shares = []
        while 100 not in shares and len(shares) < 9:
            shares += result_and_hits(install, STEP)
        return shares

    assert steps() == [50, 99, 99, 99, 100]
    damage(next(install.glob("chosen/**/outer*.nbi")), "empty")
    assert steps() == [50, 99, 99, 99, 100]


def test_on_a_full_disk_the_code_runs_uncached(install):
    full = "import os\ndef full(*_): raise OSError(28, 'full')\nos.replace = full\n"
    assert result_and_hits(install, full + STEP) == (100,)
    assert result_and_hits(install, full + SCRIPT) == (2, 0)


def test_a_digest_that_a_full_disk_cuts_short_condemns_no_code(install):
    full = (
        "import pathlib\n"
        "def full(path, _): path.touch(); raise OSError(28, 'full')\n"
        "pathlib.Path.write_bytes = full\n"
    )
    step = full + STEP.replace("= 1\n", "= 9\n")
    assert [result_and_hits(install, step) for _ in range(2)] == [(99,), (100,)]


def test_code_that_is_damaged_inside_is_never_loaded(install):
    def steps():
        return [result_and_hits(install, STEP.replace("= 1\n", "= 9\n")) for _ in range(2)]

    assert steps() == [(99,), (100,)]
    file = next(install.glob("chosen/**/outer*.nbc"))
    content = bytearray(file.read_bytes())
    content[content.index(b"\x7fELF") + 80] ^= 0xFF
    file.write_bytes(content)
    assert steps() == [(99,), (100,)]


def test_a_lock_that_cannot_be_opened_stops_no_search(install):
    result_and_hits(install, STEP)
    damage(next(install.glob("chosen/**/lock")), "unreadable")
    assert result_and_hits(install, STEP) == (50,)
