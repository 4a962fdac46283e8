"""`birdtable --version` says which release is installed."""

import re
from pathlib import Path

from typer.testing import CliRunner

from bot.cli import app

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"


def test_it_gives_the_changelogs_version_with_no_token_and_a_wrong_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    version = re.search(r"^## (.*)", CHANGELOG.read_text("utf-8"), re.MULTILINE)[1]
    result = CliRunner().invoke(app, ["--version"], env={"BIRDTABLE_WORKERS": "many"})
    assert (result.exit_code, result.output) == (0, f"birdtable {version}\n")
    assert list(tmp_path.iterdir()) == []
