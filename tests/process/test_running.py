import asyncio
import re
from urllib.parse import parse_qs, urlsplit

import discord
import psutil
import pytest

from tests.harness.loopback import reading
from tests.harness.loopback.balancer import free_port
from tests.harness.loopback.confinement import TOKEN
from tests.harness.loopback.payloads import APPLICATION_ID
from tests.harness.loopback.process import until
from tests.process.rig import eventually, fetch, metric

pytestmark = pytest.mark.long


async def test_both_games_are_played_to_the_end_and_their_records_replay(rig):
    birds, space = rig.party(3), rig.party(2)
    await rig.start()
    for party, game in ((birds, "cubirds"), (space, "astrobirdz")):
        await party.open_game(game)
        await party.play()
    await rig.caught_up(birds, space)
    await rig.check_moves(birds, space)
    await asyncio.gather(rig.check_record(birds), rig.check_record(space))
    assert birds.game.table.json["attachments"][0]["filename"] == "closing.png"
    assert rig.discord.routes.lost_pictures == 0
    assert "follow-up" not in {call.route for call in rig.discord.call_log}
    assert set(rig.discord.refusals) <= {(429, 0)}


async def test_a_clean_stop_in_mid_play_and_a_second_start_that_syncs_nothing(rig):
    parties = [rig.party() for _ in range(8)]
    bot = await rig.start()
    await asyncio.gather(*(party.open_game() for party in parties))
    playing = [asyncio.create_task(party.play()) for party in parties]
    await until(lambda: all(party.game.turn > 2 for party in parties), "play to be under way")
    workers = bot.children()

    assert await bot.stop() == 0
    for task in playing:
        task.cancel()
    assert bot.lines[-1].endswith("stopped")
    assert [line for line in bot.lines if " INFO " not in line] == []
    await until(lambda: not any(map(psutil.Process.is_running, workers)), "the workers to go")

    await rig.start()
    await rig.caught_up(*parties)
    await parties[0].play(turns=2)
    (synced,) = rig.discord.routes.command_syncs
    assert {"play", "cubirds", "astrobirdz", "record"} <= set(synced)
    await rig.check_moves(*parties)


async def test_a_windows_dotenv_starts_the_bot_which_logs_a_modest_invite(rig):
    text = f"\ufeffDISCORD_TOKEN={TOKEN}\r\nBIRDTABLE_DATABASE=from-dotenv.db\r\n"
    (rig.folder / ".env").write_bytes(text.encode())
    bot = await rig.start(DISCORD_TOKEN=None, BIRDTABLE_DATABASE=None)
    assert (rig.folder / "from-dotenv.db").exists()

    invite = parse_qs(urlsplit(re.search(r"https://\S+", bot.log)[0]).query)
    assert invite["client_id"] == [str(APPLICATION_ID)]
    assert invite["scope"] == ["bot applications.commands"]
    assert {name for name, on in discord.Permissions(int(invite["permissions"][0])) if on} == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
        "create_public_threads",
        "embed_links",
        "attach_files",
    }


async def test_health_and_metrics(rig):
    party, port = rig.party(), free_port()
    login = rig.discord.inject("hang", "GET /users/@me")
    bot = await rig.launch("run", BIRDTABLE_HTTP_PORT=port)
    await until(lambda: login.hits, "the bot to log in")
    assert await fetch(port, "/healthz") == (503, "not connected to Discord\n")
    login.lifted.set()
    await bot.ready()
    assert await fetch(port, "/healthz") == (200, "ok\n")
    listening = [c.laddr for c in psutil.Process(bot.pid).net_connections() if c.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)]

    await party.open_game()
    await party.play(turns=3)

    async def counted():
        assert await metric(port, "turns_total") == 3
        assert await metric(port, "counted_calls_total") >= 4  # two DMs opened, and two hands
        assert await metric(port, "tables_publishing") == 0

    await eventually(counted)


async def test_a_backup_taken_in_play_is_restored_and_played_on(rig):
    party, busy = rig.party(), rig.party()
    bot = await rig.start()
    await party.open_game("astrobirdz")
    await party.play(turns=3)
    await rig.caught_up(party)

    async def keep_writing():
        while True:
            await busy.open_game()
            await busy.play(pause=0.05)

    writing = asyncio.create_task(keep_writing())
    await until(lambda: busy.games and busy.game.moves, "the other table to be playing")
    backup, doctor = await asyncio.gather(
        rig.birdtable("backup", "safe.db"), rig.birdtable("doctor")
    )
    writing.cancel()
    assert backup == (0, ["Backed up to safe.db."])
    assert doctor[0] == 0
    assert [line.split()[:2] for line in doctor[1]] == [
        ["ok", "settings:"],
        ["ok", "database:"],
        ["ok", "backups:"],
        ["ok", "token:"],
        ["ok", "installs:"],
        ["ok", "endpoint:"],
    ]

    await bot.kill()
    code, lines = await rig.birdtable("restore", "safe.db")
    assert (code, lines[-1].startswith("Now start the bot")) == (0, True), lines
    await rig.start()
    await party.play()
    await rig.check_moves(party)


async def test_closed_dms_fall_back_to_the_channel(rig):
    party = rig.party()
    for person in party.people:
        person.dms_open = False
    await rig.start()
    await party.open_game("astrobirdz")
    await until(
        lambda: any("can't DM you" in m.json["content"] for m in rig.world.messages.values()),
        "the explanation",
    )
    table = party.game.table
    for person in party.people:
        await party.answer_to(rig.world.press(person, table, reading.labelled(table, "My hand")))
    await party.play()
    assert party.game.hand.ephemeral
    assert rig.discord.refusals[403, 50007] == 2  # once each, and never again
