"""Presses that come over HTTP: to one process, and through Caddy to two."""

import asyncio
import os
import signal
from math import inf

import aiohttp
import orjson
import pytest
from nacl.signing import SigningKey

from benchmarks.restarts import restart_in_turn
from bot.startup.endpoint import LARGEST_BODY
from tests.harness.loopback.balancer import CADDY, balancer, free_port, is_listening
from tests.harness.loopback.endpoint import Endpoint
from tests.harness.loopback.process import until
from tests.process.rig import eventually, fetch, metric
from tests.process.test_two_processes import run_the_clock_out

pytestmark = pytest.mark.long
needs_caddy = pytest.mark.skipif(
    not CADDY and not os.environ.get("TEST_NEEDS_SERVERS"), reason="there is no caddy on PATH"
)
BLIP = 3  # seconds: a shorter outage earns no time
PING = b'{"type":1}'


def url_of(port):
    return f"http://127.0.0.1:{port}/interactions"


def shown(message):
    return orjson.dumps(message.json).decode()


async def post(port, body, headers):
    async with (
        aiohttp.ClientSession() as session,
        session.post(url_of(port), data=body, headers=headers) as reply,
    ):
        return reply.status, await reply.text()


async def start_shardless(rig, port, **settings):
    return await rig.start(BIRDTABLE_INTERACTIONS_PORT=port, BIRDTABLE_SHARDS="none", **settings)


async def nobody_times_out(rig, party):
    await asyncio.sleep(BLIP)
    before = await rig.stored(party)
    await run_the_clock_out(rig, before)

    async def was_given_more_time():
        assert (await rig.stored(party)).version > before.version + 1

    await eventually(was_given_more_time)
    assert (await rig.stored(party)).step == before.step


async def somebody_times_out(rig, party):
    before = await rig.stored(party)
    await run_the_clock_out(rig, before)
    await party.wait_for(lambda: party.game.step > before.step)


@pytest.fixture
async def two(postgres, rig):
    """The ports of two processes with no shard. Presses go to the first until the URL changes."""
    rig.database, ports = postgres, [free_port(), free_port()]
    rig.world.endpoint.url = url_of(ports[0])
    for port in ports:
        await start_shardless(rig, port)
    return ports


async def test_only_a_fresh_request_from_discord_is_read(rig):
    port, discord, stranger = free_port(), rig.world.endpoint, Endpoint()
    stranger.key = SigningKey.generate()
    await rig.start(BIRDTABLE_INTERACTIONS_PORT=port)
    status, text = await post(port, PING, discord.signed(PING))
    assert (status, orjson.loads(text)) == (200, {"type": 1})

    body = b"not even JSON"  # Parsing it would give another status.
    good = discord.signed(body)
    for headers in (
        {},
        {"X-Signature-Timestamp": good["X-Signature-Timestamp"]},
        {"X-Signature-Ed25519": good["X-Signature-Ed25519"]},
        good | {"X-Signature-Ed25519": "not hex"},
        good | {"X-Signature-Ed25519": "abcd"},
        good | {"X-Signature-Timestamp": "9" * 400},
        good | {"X-Signature-Timestamp": "é"},
        discord.signed(PING),
        stranger.signed(body),
        discord.signed(body, age=310),
        discord.signed(body, age=-310),
    ):
        assert (await post(port, body, headers))[0] == 401, headers

    large = PING + b" " * LARGEST_BODY

    async def in_chunks():
        yield large

    assert (await post(port, large, discord.signed(large)))[0] == 413
    assert (await post(port, in_chunks(), discord.signed(large)))[0] == 413
    assert (await fetch(port, "/metrics"))[0] == 404
    assert await fetch(port, "/healthz") == (200, "ok\n")


async def test_a_replay_does_nothing_in_either_process(two, rig):
    party, endpoint = rig.party(), rig.world.endpoint
    await party.open_lobby("cubirds")
    opening = endpoint.last_sent
    await party.fill_lobby()
    await party.wait_for_hand()
    while (await party.tap()).control.action != "move":
        pass
    move, before = endpoint.last_sent, await rig.stored(party)
    for port in two:
        assert await endpoint.post(move, url_of(port)) == 202
    assert (await rig.stored(party)).version == before.version

    for person in party.people:
        await rig.world.command(person, party.channel_id, "stop").answer
    assert not (await rig.stored(party)).is_open
    for port in two:
        assert await endpoint.post(opening, url_of(port)) == 202
    assert sum(bot.log.count("opened for cubirds") for bot in rig.processes) == 1


async def test_a_language_or_a_setting_holds_at_once_in_the_other_process(two, rig):
    party, world = rig.party(), rig.world
    ann, bob = party.people
    ann.manages_servers = True

    async def through(port, person, command, **options):
        world.endpoint.url = url_of(port)
        return shown(await world.command(person, party.channel_id, command, **options).answer)

    await through(two[0], bob, "preferences", language="en")
    english = await through(two[1], bob, "hand")
    await through(two[0], bob, "preferences", language="de")
    assert english != await through(two[1], bob, "hand")
    assert "Spiel" in await through(two[1], bob, "help")

    assert "not chosen yet" in await through(two[1], ann, "settings")
    await through(two[0], ann, "settings", time_zone="Europe/Paris")
    assert "Europe/Paris" in await through(two[1], ann, "settings")


async def test_a_server_with_only_the_commands_is_still_a_guests(two, rig):
    party = rig.guests(2)
    party.channel_id = rig.world.add_guest_channel(commands_only=True)
    rig.world.watchers[party.channel_id] = party._see
    await party.open_lobby("cubirds")
    assert (await rig.stored(party)).venue.kind == "guest"


@needs_caddy
async def test_two_processes_with_no_shard_share_a_rated_game(postgres, rig):
    rig.database, party = postgres, rig.party()
    ports, monitors = [free_port(), free_port()], [free_port(), free_port()]
    async with balancer(ports) as rig.world.endpoint.url:
        for port, monitor in zip(ports, monitors, strict=True):
            await start_shardless(rig, port, BIRDTABLE_HTTP_PORT=monitor)
        await asyncio.sleep(2)  # Caddy checks their health every second.
        await party.open_game("cubirds")
        await party.play()
        await rig.caught_up(party)
        await rig.check_moves(party)
        table = await rig.stored(party)
        assert (table.venue.kind, table.rated) == ("server", True)
        assert rig.world.gateway.identifies == 0
        for _ in range(25):  # Caddy picks at random, so one game is too few taps to judge by.
            people = [rig.world.add_person() for _ in range(20)]
            asks = [rig.world.command(each, each.dm_channel_id, "games") for each in people]
            assert all([await each.answer_within(10) for each in asks])
        answers = [await metric(each, "answer_seconds_count") for each in monitors]
        assert min(answers) > sum(answers) * 0.4
        assert set(rig.world.endpoint.statuses) == {202}
        public = int(rig.world.endpoint.url.split(":")[2].partition("/")[0])
        assert (await fetch(public, "/healthz"))[0] == 404


@needs_caddy
async def test_presses_that_come_together_all_find_the_one_process_that_is_up(rig):
    ports, endpoint = [free_port(), free_port()], rig.world.endpoint
    async with balancer(ports) as endpoint.url:
        await rig.start(BIRDTABLE_INTERACTIONS_PORT=ports[0])
        await asyncio.sleep(2)  # Caddy checks their health every second.
        for _ in range(100):
            await asyncio.gather(*(endpoint.post(PING) for _ in range(50)))
    assert endpoint.statuses == {200: 5000}


async def test_a_stopping_process_fails_its_health_check_and_finishes_what_it_has(postgres, rig):
    rig.database, party, port, monitor = postgres, rig.party(), free_port(), free_port()
    rig.world.endpoint.url = url_of(port)
    bot = await start_shardless(rig, port, BIRDTABLE_HTTP_PORT=monitor)
    assert await fetch(monitor, "/healthz") == (200, "ok\n")
    os.kill(bot.pid, signal.SIGTERM)
    await until(lambda: "stopping" in bot.log, "the stop to begin")
    for each in (port, monitor):
        assert await fetch(each, "/healthz") == (503, "stopping\n")
    held = rig.discord.inject("hang", "/callback")
    asked = rig.world.command(party.people[0], party.channel_id, "games")
    await until(lambda: not is_listening(port), "the port to close")
    held.lifted.set()
    assert await bot.exited() == 0
    assert asked.answer.done()


@needs_caddy
async def test_restarting_each_process_in_turn_fails_no_tap(postgres, rig):
    found = await restart_in_turn(rig.discord, rig.folder, postgres, tables=8, restarts=2)
    assert (found.failed, found.faults) == ([], [])
    assert found.taps > 50


@needs_caddy
async def test_clocks_stop_with_the_balancer_and_the_gateway_takes_over(postgres, rig):
    rig.database, party, port = postgres, rig.party(), free_port()
    async with balancer([port]) as rig.world.endpoint.url:
        bot = await rig.start(BIRDTABLE_INTERACTIONS_PORT=port)
        await asyncio.sleep(2)  # The balancer now knows of it.
        await party.open_game("cubirds")
        for _ in range(8):  # The bot is never silent for long enough to wonder about its URL.
            await party.play(turns=1)
            await asyncio.sleep(1)
        await rig.caught_up(party)
    await until(lambda: "clocks are stopped" in bot.log, "the balancer to be missed")
    await nobody_times_out(rig, party)

    rig.world.endpoint.url = None
    await party.play(turns=2)
    await until(lambda: "URL is gone" in bot.log, "Discord to be asked")
    await somebody_times_out(rig, party)


async def test_clocks_stop_while_discord_is_silent(postgres, rig):
    rig.database, party, port = postgres, rig.party(), free_port()
    rig.world.endpoint.url = url_of(port)
    bot = await start_shardless(rig, port)
    await party.open_game("cubirds")
    await rig.caught_up(party)
    silence = rig.discord.inject("hang", "", times=inf)
    await until(lambda: "Discord cannot be reached" in bot.log, "Discord to be missed")
    await nobody_times_out(rig, party)
    silence.lifted.set()
    await until(lambda: "get through again" in bot.log, "Discord to be found")
    await somebody_times_out(rig, party)


async def test_clocks_stop_while_there_is_a_url_and_no_port(rig):
    party, bot = rig.party(), await rig.start()
    await party.open_game("cubirds")
    await rig.caught_up(party)
    await bot.stop()
    rig.world.endpoint.url = url_of(free_port())
    bot = await rig.start()
    assert "no press will reach this process" in bot.log
    await nobody_times_out(rig, party)
    rig.world.endpoint.url = None
    await until(lambda: "URL is gone" in bot.log, "Discord to be asked")
    await somebody_times_out(rig, party)


async def test_doctor_checks_the_url_against_the_settings(rig):
    port, endpoint = free_port(), rig.world.endpoint

    async def verdict(**settings):
        return (await rig.birdtable("doctor", **settings))[1][-1]

    with_port = {"BIRDTABLE_INTERACTIONS_PORT": port}
    assert "PROBLEM  endpoint: BIRDTABLE_INTERACTIONS_PORT gets no" in await verdict(**with_port)
    endpoint.url = url_of(port)
    assert "clear it, or set BIRDTABLE_INTERACTIONS_PORT" in await verdict()
    assert "cannot be reached" in await verdict(**with_port)
    await rig.start(**with_port)
    assert (await verdict(**with_port)).startswith("ok")
    endpoint.url += "/elsewhere"
    assert "answers HTTP 404" in await verdict(**with_port)
