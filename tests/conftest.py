import functools
import gc
import logging
import os
import random
import re
import uuid
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from tests.harness.club import Club

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES")
LUCK = int(os.environ.get("TEST_LUCK", "0"))


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """No test may pick up the developer's real token or database."""
    for name in list(os.environ):
        if name.startswith("BIRDTABLE_") or name == "DISCORD_TOKEN":
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def expect_error(caplog):
    """Any ERROR log fails a test, unless it calls this with a pattern. Then one must match."""
    patterns = []
    yield patterns.append
    records = (r for r in caplog.get_records("call") if r.levelno >= logging.ERROR)
    errors = [logging.Formatter().format(record) for record in records]
    unexpected = [error for error in errors if not any(re.search(p, error) for p in patterns)]
    assert not unexpected, unexpected
    missing = [p for p in patterns if not any(re.search(p, error) for error in errors)]
    assert not missing, f"no error was logged that matches {missing}"


@pytest.fixture
async def postgres():
    """The URL of a new, empty database on the server that TEST_POSTGRES names."""
    if not POSTGRES:
        pytest.skip("there is no PostgreSQL to test on: set TEST_POSTGRES to a server's URL")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    async with await psycopg.AsyncConnection.connect(POSTGRES, autocommit=True) as admin:
        await admin.execute(f"CREATE DATABASE {name}")
        yield f"{POSTGRES.rpartition('/')[0]}/{name}"
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return str(tmp_path / "birdtable.db")


@pytest.fixture
def club(request, tmp_path):
    """On SQLite, or on both databases if the test also asks for `either_database`."""
    if "either_database" in request.fixturenames:
        return Club(request.getfixturevalue("either_database"))
    return Club(tmp_path / "birdtable.db")


def pytest_collection_finish():
    # All that is imported stays, and going through it again and again is slow.
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, where `-rs` would give one for each test."""
    skipped = terminalreporter.stats.get("skipped", ())
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    for reason, count in sorted(reasons.items()):
        terminalreporter.line(f"Skipped {count}: {reason}", yellow=True)


@contextmanager
def seeded_luck():
    """Deals, shuffles, pairings and computers' choices are then the same at every run."""
    luck = random.Random(LUCK)
    with patch("random.SystemRandom", lambda: luck), patch("secrets.randbits", luck.getrandbits):
        yield


def pytest_collection_modifyitems(items):
    # simcord must start and stop in the test's own context, which a fixture's is not.
    def inside_its_club(test):
        @functools.wraps(test)
        async def wrapped(**fixtures):
            with seeded_luck():
                async with fixtures["club"].open():
                    await test(**fixtures)

        return wrapped

    left = pytest.mark.skip("long runs are left to CI and `make soak`: set TEST_LONG=1 for them")
    for item in items:
        if item.get_closest_marker("long") and not os.environ.get("TEST_LONG"):
            item.add_marker(left)
        if "club" in getattr(item, "fixturenames", ()):
            item.obj = inside_its_club(item.obj)


@pytest.fixture(autouse=True)
def usual_umask():
    """A command that is run in this process narrows it, which would shut out a test's servers."""
    before = os.umask(0o022)
    yield
    os.umask(before)
