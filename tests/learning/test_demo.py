"""`birdtable demo` as its own process, clicked through in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect, sync_playwright
from typer.testing import CliRunner

from bot.cli import app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 60_000  # milliseconds, so that a busy machine fails nothing
MOST_CLICKS = 600
NOT_MOVES = re.compile("Hint|Take back|Back|Pass up")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@contextmanager
def running_demo(folder, *options, **environment):
    (folder / "tmp").mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", "from bot.cli import app; app()", "demo", *options],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder / "tmp"), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\S+", process.stdout.readline())
            assert address, process.communicate()[1]
            yield process, address[0]
        finally:
            process.kill()


def assert_stops_cleanly(process, folder, signum=signal.SIGTERM):
    process.send_signal(signum)
    assert process.communicate(timeout=60)[1] == ""
    assert process.returncode == 0
    assert not list((folder / "tmp").glob("birdtable*"))


@contextmanager
def visiting(address):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        yield page


def wait_for(page, condition):
    # The page's security policy forbids the `eval` behind `wait_for_function`.
    for _ in range(PATIENCE // 20):
        if page.evaluate(f"(page => Boolean({condition}))(window.simcordPreview)"):
            return
        page.wait_for_timeout(20)
    pytest.fail(f"the page never came to {condition}")


def eagerness(label):
    """Flock when possible, and otherwise take the most birds."""
    taken = sum(map(int, re.findall(r"\d+", label.partition("take")[2])))
    return ("win!" in label, "Flock" in label, "Draw" in label, taken)


def click_to_the_end(page):
    hand = page.locator("article.channel-message").last
    for click in range(MOST_CLICKS):
        wait_for(page, "page?.ready")
        if "🏆" in hand.text_content():
            return hand
        buttons = hand.locator("button.component-button:enabled").filter(has_not_text=NOT_MOVES)
        names = buttons.all_text_contents()
        if not names:  # the computer is to play
            page.wait_for_timeout(100)
            continue
        best = max(range(len(names)), key=lambda i: (eagerness(names[i]), (i + click) % len(names)))
        revision = page.evaluate("window.simcordPreview.publishedRevision")
        buttons.nth(best).click()
        wait_for(page, f"page.publishedRevision > {revision}")
    pytest.fail("the game did not end")


@needs_chromium
@pytest.mark.parametrize(("game", "name"), [("cubirds", "CuBirds"), ("astrobirdz", "Astrobirdz")])
def test_a_visitor_clicks_through_to_a_finished_game(tmp_path, game, name):
    with running_demo(tmp_path, "--no-browser", "--game", game) as (process, address):
        with visiting(address) as page:
            hand = click_to_the_end(page)
            expect(hand).to_contain_text(f"{name} · game over")
            expect(hand.get_by_role("button", name="Rematch")).to_be_enabled()
            pictures = hand.locator("img").evaluate_all(
                "all => all.map(i => [i.alt, i.naturalWidth])"
            )
            assert any(game in alt for alt, _ in pictures), "the bot's own emojis show"
            assert any("a crown" in alt for alt, _ in pictures)
            assert all(width for _, width in pictures)
        assert_stops_cleanly(process, tmp_path)


@pytest.mark.parametrize("signum", [signal.SIGINT, signal.SIGTERM])
def test_it_ignores_the_real_bots_settings_and_leaves_nothing(tmp_path, signum):
    (tmp_path / ".env").write_text("BIRDTABLE_DATABASE=real.db\nBIRDTABLE_WORKERS=many\n")
    real = {"BIRDTABLE_DATABASE": "other.db", "BIRDTABLE_ASTROBIRDZ_DECK": "missing.toml"}
    with running_demo(tmp_path, "--no-browser", **real) as (process, address):
        with build_opener(ProxyHandler({})).open(address) as response:
            assert response.status == 200
        assert list((tmp_path / "tmp").glob("birdtable*/demo.db"))
        assert_stops_cleanly(process, tmp_path, signum)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".env", "tmp"]


@pytest.mark.parametrize(("options", "opens"), [([], True), (["--no-browser"], False)])
def test_the_browser_opens_unless_told_not_to(monkeypatch, options, opens):
    async def run_demo(game, announce):
        announce("the-address")

    opened = []
    monkeypatch.setattr("cogs.demo.running.run_demo", run_demo)
    monkeypatch.setattr("webbrowser.open", opened.append)
    at_once = type("AtOnce", (Thread,), {"start": Thread.run})
    monkeypatch.setattr(sys.modules["bot.cli.demo"], "Thread", at_once)
    assert "the-address" in CliRunner().invoke(app, ["demo", *options]).stdout
    assert opened == ["the-address"] * opens


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    result = CliRunner().invoke(app, ["demo", "--no-browser"])
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert "pip install '.[demo]'" in result.stderr


def test_an_unknown_game_is_refused():
    result = CliRunner().invoke(app, ["demo", "--no-browser", "--game", "chess"])
    assert (result.exit_code, result.stderr) == (1, "--game must be cubirds or astrobirdz.\n")
