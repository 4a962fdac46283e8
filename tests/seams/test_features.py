"""A feature answers every event, is listed where it must be, and stays in its own folders."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.lifecycle import Lifecycle
from bot.startup.services import POLICIES
from bot.tables.policy import Policy
from cogs.extension import FEATURES

ROOT = Path(__file__).parents[2]
SHARED = (
    *(f"bot/{name}" for name in ("tables", "publishing", "workers")),
    *(f"cogs/{name}" for name in ("core", "delivery", "tables", "messages", "lobby", "play")),
    "cogs/review",
)


def folders_with(pattern, holding=""):
    return {path.parent.name for path in ROOT.glob(pattern) if holding in path.read_text("utf-8")}


async def test_every_feature_that_stores_anything_hears_the_events(club):
    listed = {type(each).__module__.split(".")[1] for each in club.services.features.all}
    with_queries = folders_with("bot/*/*.py", "bot.storage.schema") - {"storage", "startup", "cli"}
    assert listed == with_queries


def test_every_policy_and_every_setup_is_listed():
    policies = {each.__module__.split(".")[1] for each in POLICIES}
    assert policies == folders_with("bot/*/policy.py")
    assert len({each.kind for each in POLICIES}) == len(policies)
    assert all(issubclass(each, Policy) for each in POLICIES)
    listed = {each.__name__.split(".")[1] for each in FEATURES}
    assert listed == folders_with("cogs/*/__init__.py", "def setup(")


@pytest.mark.long
def test_a_feature_that_leaves_out_an_event_fails_the_type_check(tmp_path):
    whole = (ROOT / "bot/people/store.py").read_text("utf-8")
    events = sorted(Lifecycle.__abstractmethods__)
    assert len(events) == 7
    for event in events:
        lacking = whole.replace(f"async def {event}(", "async def something_else(")
        use = "def build(database: Database) -> object:\n    return PeopleLifecycle(database)\n"
        (tmp_path / f"without_{event}.py").write_text(f"{lacking}\n{use}", "utf-8")
    command = [sys.executable, "-m", "mypy", *map(str, tmp_path.glob("*.py"))]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    assert sorted(re.findall(r'with abstract attribute "(\w+)"', said)) == events


def feature_tests(source):
    """Return the lines that name a feature in an identifier, or compare something with one."""
    tree = ast.parse(source)
    # A venue says what each kind of place allows, so it alone may test its kind.
    tree.body = [each for each in tree.body if getattr(each, "name", "") != "Venue"]
    for node in ast.walk(tree):
        name = getattr(node, "id", None) or getattr(node, "attr", "")
        if re.search("tournament|daily|matchmak|anywhere|guest_(table|chat)|is_guest", name, re.I):
            yield node.lineno
        if isinstance(node, ast.Compare | ast.MatchValue):
            compared = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
            if compared & {"tournament", "daily", "guest", "anywhere", "matched"}:
                yield node.lineno


def test_shared_code_never_tests_for_a_feature():
    assert [*feature_tests("table.daily\nvenue.kind == 'guest'\ntable.pace")] == [1, 2]
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for folder in SHARED
        for path in (ROOT / folder).glob("*.py")
        if not path.stem.startswith("venue")  # These say what each kind of place allows.
        for line in feature_tests(path.read_text("utf-8"))
    ]
    assert found == []
