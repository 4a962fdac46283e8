"""Getting on to Discord: its refusals, its daily limit, and the application's settings."""

import asyncio
import ssl
from types import SimpleNamespace

import aiohttp
import discord
import pytest

from bot.errors import SetupError
from bot.startup import commands
from bot.startup.application import PERMISSIONS, check_installs, explain
from bot.startup.client import pause_before_connecting
from bot.storage.notes import read_note
from bot.storage.opening import open_database
from tests.harness.loopback import payloads
from tests.harness.loopback.process import until
from tests.harness.loopback.refusals import RefusedError

DAY = 86_400


def answer(rig, route, reply):
    """`route` is a method and the last part of a path. `reply` may be an error to raise."""
    call = rig.discord.routes.call

    def instead(method, parts, *rest, **more):
        if f"{method} {parts[-1]}" != route:
            return call(method, parts, *rest, **more)
        if isinstance(reply, Exception):
            raise reply
        return reply

    rig.discord.routes.call = instead


@pytest.mark.long
async def test_a_cloudflare_block_is_named(rig):
    block = RefusedError(429, 0, "")
    block.body, block.headers = "error code: 1015", {"Retry-After": "1337"}
    answer(rig, "GET bot", block)
    code, lines = await rig.birdtable("run")
    assert code == 1
    assert lines[-1].startswith("Cloudflare is blocking this machine's address")
    assert "wait 1337 seconds" in lines[-1]


def reply(status, reason, body, **headers):
    response = SimpleNamespace(status=status, reason=reason, headers=headers)
    return discord.HTTPException(response, body)


def bad_certificate():
    problem = ssl.SSLCertVerificationError()
    problem.verify_message = "certificate has expired"
    return aiohttp.ClientConnectorCertificateError(None, problem)


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (reply(403, "Forbidden", "<html>\nCloudflare Ray ID"), "Cloudflare is blocking"),
        (reply(502, "Bad Gateway", "<html>\ncloudflare"), "trouble (HTTP 502: Bad Gateway)"),
        (reply(429, "", {"message": "Slow down"}, Via="1.1"), "(HTTP 429: Slow down)"),
        (reply(400, "", {"code": 50035, "message": "a\nb"}), "(HTTP 400, code 50035: a b)"),
        (bad_certificate(), "certificate could not be verified (certificate has expired)"),
        (OSError(101, "Network is unreachable"), "reached ([Errno 101] Network is unreachable)"),
        (TimeoutError(), "reached (TimeoutError)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_failure_gets_one_line_with_its_cause(error, said):
    assert said in explain(error)
    assert "\n" not in explain(error)


@pytest.mark.long
async def test_a_sync_keeps_the_command_that_launches_an_activity(rig):
    launch = {"id": "1", "name": "launch", "type": 4, "handler": 2}
    rig.discord.routes.commands = [launch]
    assert "synced the slash commands" in (await rig.start()).log
    assert {"play", "launch"} <= set(*rig.discord.routes.command_syncs)


@pytest.mark.long
async def test_a_failed_sync_is_fatal_only_with_no_commands(rig):
    answer(rig, "PUT commands", RefusedError(400, 30034, "Max number of daily creates"))
    existing = [{"id": "2", "name": "launch", "type": 4}]
    answer(rig, "GET commands", existing)
    code, (_opened, line) = await rig.birdtable("run")
    assert code == 1
    assert "HTTP 400, code 30034" in line

    existing.append({"id": "1", "application_id": "1", "name": "play", "description": "Play"})
    assert "the slash commands stay as they were" in (await rig.start()).log


async def test_a_sync_held_up_by_a_long_429_finishes_behind_the_start(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(commands, "_WAIT_SECONDS", 0)
    caplog.set_level("INFO", "bot")
    lifted = asyncio.Event()
    tree = discord.app_commands.CommandTree(discord.Client(intents=discord.Intents.none()))
    monkeypatch.setattr(tree, "sync", lifted.wait)
    async with open_database(str(tmp_path / "birdtable.db")) as database:
        await commands.CommandSync(tree, database).run()
        assert await read_note(database, "commands") is None
        lifted.set()
        await until(lambda: "synced the slash commands" in caplog.text, "the sync")
        assert await read_note(database, "commands")


@pytest.mark.long
async def test_the_last_connections_of_the_day_are_waited_for(rig):
    limit = {"total": 1000, "remaining": 3, "reset_after": 7_200_000, "max_concurrency": 1}
    gateway = rig.world.gateway
    answer(rig, "GET bot", {"url": gateway.url, "shards": 1, "session_start_limit": limit})
    bot = await rig.launch("run")
    await until(lambda: "waiting 120 min" in bot.log, "the warning")
    assert await bot.stop() == 0
    assert gateway.identifies == 0


@pytest.mark.parametrize("shards", [1, 2, 20])
def test_a_crash_loop_never_uses_up_the_day(shards):
    remaining, now = 1000, 0.0
    assert pause_before_connecting(remaining, DAY, shards) == 0
    while (now := now + 10 + pause_before_connecting(remaining, DAY - now, shards)) < DAY:
        remaining -= shards
    assert 0 < remaining < 100


def install(scopes=("bot", "applications.commands"), permissions=PERMISSIONS.value):
    return {"oauth2_install_params": {"scopes": scopes, "permissions": str(permissions)}}


def application(installs, **more):
    data = {**payloads.APPLICATION, "integration_types_config": installs, **more}
    return discord.AppInfo(SimpleNamespace(create_user=dict), data)


@pytest.mark.parametrize(
    ("installs", "said"),
    [
        ({"0": install()}, "guild install is on, user install is off"),
        ({"0": install(), "1": install(["applications.commands"], 0)}, "user install is on"),
        ({"0": install(permissions=8)}, "guild install is on"),
        ({"0": {}}, "invite it with https://"),
    ],
)
def test_sound_installs(installs, said):
    assert said in check_installs(application(installs))


@pytest.mark.parametrize(
    ("found", "said"),
    [
        (application({"1": {}}), "tick Guild Install"),
        (
            application({"0": install(permissions=PERMISSIONS.value - 32768)}),
            "Install Attach Files",
        ),
        (application({}, bot_require_code_grant=True), "Code Grant"),
    ],
)
def test_unsound_installs(found, said):
    with pytest.raises(SetupError, match=said):
        check_installs(found)


@pytest.mark.long
async def test_doctor_finds_an_install_that_would_add_no_bot(rig):
    installs = {"0": install(["applications.commands"], 0)}
    call = rig.discord.routes.call

    def with_installs(method, parts, *rest, **more):
        found = call(method, parts, *rest, **more)
        return {**found, "integration_types_config": installs} if "applications" in parts else found

    rig.discord.routes.call = with_installs
    code, lines = await rig.birdtable("doctor")
    assert code == 1
    assert [line.split()[0] for line in lines] == [*["ok"] * 4, "PROBLEM", "ok"]
    assert "the bot scope, View Channels, Send Messages" in lines[-2]
