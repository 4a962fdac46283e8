"""`birdtable demo` as its own process, clicked through in Chromium."""

import asyncio
import json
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
from bot.workers.thinking import Workers
from cogs.demo.stage import open_stage

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 60_000  # milliseconds, so that a busy machine fails nothing
MOST_CLICKS = 600
NOT_MOVES = re.compile("Hint|Details")
PHONE = {"width": 390, "height": 844}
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
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport=PHONE)
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        expect.set_options(timeout=PATIENCE)
        yield page


def wait_for(page, condition):
    # The page's security policy forbids the `eval` behind `wait_for_function`.
    for _ in range(PATIENCE // 20):
        if page.evaluate(f"(page => Boolean({condition}))(window.simcordPreview)"):
            return
        page.wait_for_timeout(20)
    pytest.fail(f"the page never came to {condition}")


def newest(page):
    return page.locator("article.channel-message").last


def until_taken(page, act):
    """The page rejects an action that meets a refresh, and a person would then try again."""
    for _ in range(5):
        wait_for(page, "page?.ready")
        last = json.dumps(page.evaluate("window.simcordPreview.lastAction?.requestId"))
        act()
        wait_for(page, f"page.lastAction && page.lastAction.requestId !== {last}")
        if not page.evaluate("window.simcordPreview.lastAction.rejected"):
            return
    pytest.fail("the page would not take the action")


def tap(page, label):
    until_taken(page, page.locator("button.component-button:enabled", has_text=label).last.click)


def send(page, chat):
    def type_and_send():
        page.locator("#channel-composer-input").fill(chat)
        page.locator("#send-message").click()

    until_taken(page, type_and_send)


def view_as(page, name):
    wait_for(page, "page?.ready")
    (viewer,) = page.locator("#viewer-picker").select_option(label=name)
    wait_for(page, f"page.viewerId === {json.dumps(viewer)}")


def click_to_the_end(page):
    hand = newest(page)
    for _ in range(MOST_CLICKS):
        wait_for(page, "page?.ready")
        if "🏆" in hand.text_content():
            return hand
        buttons = hand.locator("button.component-button:enabled").filter(has_not_text=NOT_MOVES)
        if not buttons.count():  # the computer is to play
            page.wait_for_timeout(100)
            continue
        revision = page.evaluate("window.simcordPreview.publishedRevision")
        buttons.first.click()
        wait_for(page, f"page.publishedRevision > {revision}")
    pytest.fail("the game did not end")


@needs_chromium
@pytest.mark.long
def test_from_the_welcome_a_visitor_plays_and_reviews_by_taps(tmp_path):
    with running_demo(tmp_path, "--no-browser") as (process, address):
        with visiting(address) as page:
            tap(page, "Play Astrobirdz")
            tap(page, "Easy")
            expect(newest(page)).to_contain_text("Your turn")
            hand = click_to_the_end(page)
            expect(hand).to_contain_text("Astrobirdz · game over")
            pictures = hand.locator("img").evaluate_all(
                "all => all.map(i => [i.alt, i.naturalWidth])"
            )
            assert any("a crown" in alt for alt, _ in pictures)
            assert all(width for _, width in pictures)
            tap(page, "Review")
            expect(newest(page).get_by_text("Your review")).to_be_in_viewport()
            tap(page, "Rematch")
            expect(newest(page).get_by_text("Astrobirdz · turn")).to_be_in_viewport()
        assert_stops_cleanly(process, tmp_path)


@needs_chromium
@pytest.mark.long
def test_the_pages_faults_are_got_round_on_a_phone(tmp_path):
    options = ("--no-browser", "--game", "astrobirdz")
    with running_demo(tmp_path, *options) as (_, address), visiting(address) as page:

        def choose_an_exchange():
            expect(newest(page).locator(".select-trigger")).to_contain_text("Or exchange")
            newest(page).locator(".select-trigger").click()
            expect(page.locator(".select-option img").first).to_be_visible()  # the bot's own emoji
            page.locator(".select-option").first.click()
            newest(page).locator(".select-trigger").click()

        for _ in range(2):  # the same choice again, after Back
            until_taken(page, choose_an_exchange)
            tap(page, "Back")
        send(page, "/games ")
        expect(newest(page).get_by_text("Astrobirdz in #games")).to_be_in_viewport()
        view_as(page, "Friend")
        send(page, "/learn game:cubirds")
        expect(newest(page).get_by_text("Lesson 1 of")).to_be_in_viewport()
        send(page, "/learn game:chess")
        expect(newest(page)).to_contain_text("I couldn't run that")
        page.locator("#channel-composer-input").fill("/review")
        page.keyboard.press("Tab")
        expect(page.locator(".command-context")).to_contain_text("/review")
        expect(page.locator("#channel-composer button[type=submit]:visible")).to_be_in_viewport(
            ratio=1
        )


async def test_the_two_people_can_deal_a_rated_game_by_taps():
    async with open_stage() as stage:

        async def press(person, action):
            message = stage.channel.history(viewer=person)[-1]
            buttons = (button.custom_id for row in message.components for button in row.children)
            await person.click(message, custom_id=next(b for b in buttons if f":{action}:" in b))

        await stage.welcome()
        await press(stage.visitor, "play")
        await press(stage.visitor, "play-friends")
        await press(stage.friend, "join")
        await press(stage.visitor, "start")
        table = await stage.services.store.open_in(stage.channel.id)
        assert (bool(table.match), table.rated) == (True, True)


async def test_the_page_does_not_wait_for_a_search(monkeypatch):
    compiled = asyncio.Event()

    async def advise(workers, user_id, match, seat, warn=None):
        await compiled.wait()
        return match.legal[:1]

    monkeypatch.setattr(Workers, "advise", advise)
    async with open_stage() as stage:
        await stage.deal("cubirds")
        assert (await stage.visitor.slash(stage.channel, "hint")).acknowledged
        assert not (await stage.services.store.open_in(stage.channel.id)).hinted_move
        compiled.set()
        for _ in range(3):  # the search's own task, and then the bot's, wake in turn
            await stage.env.settle()
        assert (await stage.services.store.open_in(stage.channel.id)).hinted_move


@pytest.mark.parametrize("signum", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.long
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


async def test_it_says_plainly_that_it_cannot_hold_an_event():
    async with open_stage() as stage:
        said = await stage.visitor.slash(stage.channel, "tournament create", game="cubirds")
    assert "The demo cannot hold an event" in said.response.content
