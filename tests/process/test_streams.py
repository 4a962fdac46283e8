"""Commands whose input or output is closed, full or cut off."""

import json
import os
import subprocess
import sys

import pytest

from bot.cli.exits import guarded_output
from tests.harness.positions import cubirds_record

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs bash and /dev/full")

FULL = "standard output: No space left on device\n"


@pytest.fixture
def shell(tmp_path):
    record = tmp_path / "game.json"
    record.write_text(json.dumps({**cubirds_record(), "players": ["小鳥", "Bob"]}) + "\n")
    given = {"PYTHON": sys.executable, "GAME": str(record)}

    def run(line):
        script = f'set -o pipefail; birdtable() {{ "$PYTHON" -m bot "$@"; }}; {line}'
        env = {**os.environ, **given, "PYTHONUNBUFFERED": "", "PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, check=False)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("birdtable replay - <&-", "standard input: Bad file descriptor\n"),
        ("birdtable suggest - 0>/dev/null", "standard input: Bad file descriptor\n"),
        ('birdtable replay "$GAME" >&-', "standard output: Bad file descriptor\n"),
        ('birdtable replay "$GAME" >/dev/full', FULL),
        ('PYTHONUNBUFFERED=1 birdtable suggest --level easy "$GAME" >/dev/full', FULL),
        ("birdtable arena astrobirdz easy easy --games 2 --jobs 1 >/dev/full", FULL),
        ("birdtable --help >/dev/full", FULL),
        ('birdtable replay "$GAME" >/dev/full 2>&1', ""),
        (
            'PYTHONIOENCODING=cp1252 birdtable replay "$GAME"',
            "standard output: its encoding lacks U+5C0F. Set PYTHONIOENCODING=utf-8.\n",
        ),
    ],
)
def test_a_stream_that_fails_gets_one_line(shell, line, said):
    assert shell(line) == (1, "", said)


def test_a_reader_that_stops_early_ends_the_command_quietly(shell):
    status, shown, said = shell('yes "$(<"$GAME")" 2>&- | birdtable replay - | head -2')
    assert (status, shown.splitlines()[1:], said) == (1, ["小鳥 is to move."], "")


def test_a_failure_elsewhere_is_not_blamed_on_the_output():
    with pytest.raises(BrokenPipeError), guarded_output():
        raise BrokenPipeError
