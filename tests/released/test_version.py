"""`birdtable --version` says which release is installed."""

import tomllib
from pathlib import Path

from typer.testing import CliRunner

from bot.cli import app

PROJECT = Path(__file__).parents[2] / "pyproject.toml"


def test_it_gives_the_projects_version_with_no_token_and_a_wrong_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    version = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["version"]
    result = CliRunner().invoke(app, ["--version"], env={"BIRDTABLE_WORKERS": "many"})
    assert (result.exit_code, result.output) == (0, f"birdtable {version}\n")
    assert list(tmp_path.iterdir()) == []
