"""Rematches, ratings, replays, lists and server settings."""

import pytest
from simcord.backend.errors import SetupError

from bot.times import MINUTE
from tests.harness import simulator
from tests.harness.club import control, labels, text
from tests.harness.ladder import assert_ratings_follow_from_results, beat
from tests.harness.positions import about_to_win, cubirds


async def test_a_rematch_takes_one_tap_each_and_keeps_the_options_and_the_score(
    club, either_database
):
    await club.start(about_to_win(), pace="slow", hints=False)
    await club.win_at_once(club.ann)
    closing = club.board()
    assert "don't have a seat" in text(await club.cat.tap(closing, "Rematch"))
    await club.ann.tap(closing, "Rematch", "Rematch")
    assert "Ready for a rematch: 🔴 Ann" in text(closing)
    await club.restart()
    with club.dealing(about_to_win()):
        twice = [club.bob.event(m, control(m, "Rematch")) for m in (closing, club.bob.hand)]
        await simulator.deliver(club.env, *twice)
    table = await club.table()
    assert (table.status, table.pace, table.options.hints) == ("playing", "slow", False)
    assert (labels(closing), len(await club.versions())) == (["Review", "Replay"], 2)
    await club.win_at_once(club.ann)
    assert "Wins after 2 games: 🔴 Ann 2, 🟦 Bob 0" in text(club.board())


async def test_an_old_offer_of_a_rematch_deals_nobody_in(club):
    await beat(club, club.ann, club.bob)
    await club.ann.tap(club.board(), "Rematch")
    await club.wait(600)
    await club.bob.tap(club.board(), "Rematch")
    assert "Ready for a rematch: 🟦 Bob." in text(club.board())
    await club.ann.tap(club.board(), "Rematch")
    assert (await club.table()).rematch.earlier_games == 1


async def test_a_rematch_against_a_computer_in_a_dm(club):
    with club.dealing(about_to_win()):
        await club.ann.dm_slash("play", game="cubirds", level="easy")
        await club.ann.tap(await club.win_at_once(club.ann), "Rematch")
    await club.win_at_once(club.ann)
    assert "Ann 2, 🟦 Easy computer 0" in text(club.ann.hand)
    assert "Against easy: won 2 of 2." in text(await club.ann.dm_slash("stats"))
    assert not await club.rows("SELECT * FROM ratings")


async def test_ratings_show_on_the_table_and_follow_from_the_results(club, either_database):
    ann, bob, cat = club.people
    assert "No rated games yet" in await ann.refused("leaderboard", game="cubirds")
    assert "has not finished a game" in await ann.refused("stats", member=bob.member)
    await beat(club, ann, bob)
    assert "Ann: rating 1500 → **1605** (+105)" in text(club.board())
    assert "Bob: rating 1500 → **1395** (-105)" in text(club.board())
    await club.restart()
    for players in ((cat, ann, bob), (bob, ann), (ann, bob), (ann, bob)):
        await beat(club, *players)
    await assert_ratings_follow_from_results(club)
    board = text(await cat.slash("leaderboard", game="cubirds")).splitlines()[1:4]
    assert [line.split()[1] for line in board] == ["Ann", "Bob", "Cat"]
    assert ["provisional" in line for line in board] == [False, False, True]
    stats = await cat.slash("stats", member=ann.member)
    assert "5 games, 3 wins (60%). Winning streak: 2." in text(stats)
    assert len(stats.attachments) == 1
    assert "No rated games yet" in await ann.refused("leaderboard", game="astrobirdz")


async def test_the_leaderboard_is_paged(club):
    for number in range(3):
        await beat(club, *(club.person(f"P{number}{seat}") for seat in range(4)))
    page = await club.ann.slash("leaderboard", game="cubirds")
    assert ("**10.**" in text(page), "**11.**" in text(page)) == (True, False)
    await club.restart()
    assert "**12.**" in text(await club.ann.tap(page, "Next"))
    assert "Page 1 of 2" in text(await club.ann.tap(page, "Previous"))
    assert "Ask for it there" in text(await club.ann.dm_slash("leaderboard", game="cubirds"))


async def test_games_lists_those_waiting_for_you_first(club):
    assert "no open tables" in await club.ann.refused("games")
    other = club.guild.create_text_channel("other")
    await club.start(cubirds(), [club.bob, club.ann])
    await club.start(cubirds(), [club.ann, club.cat], other)
    await club.restart()
    first, second = text(await club.ann.dm_slash("games")).splitlines()[1:]
    assert f"/{club.guild.id}/{other.id})" in first
    assert "your turn" in first
    assert "waiting for Bob" in second


async def test_the_most_tables_a_person_may_have_fit_in_games(club):
    for number in range(20):
        channel = club.guild.create_text_channel(f"c{number}")
        await club.ann.slash("play", channel, game="astrobirdz", computers=1, pace="slow")
    assert text(await club.ann.slash("games")).count("your turn") == 20


async def test_a_grant_of_the_settings_under_integrations_is_honoured(club):
    (command,) = (c for c in await club.env.bot.tree.fetch_commands() if c.name == "settings")
    club.guild.set_command_permissions(command, {club.ann.member: True})
    panel = await club.ann.tap(await club.ann.slash("settings"), "Turn hints off")
    assert not (await club.services.guilds.settings(club.guild.id)).hints
    await club.wait(20 * MINUTE)
    assert "Manage Server" in text(await club.ann.tap(panel, "Turn hints on"))
    club.env.bot.command_sync.is_current = False
    assert "Manage Server" in await club.ann.refused("settings")


async def test_a_panel_stops_working_once_manage_server_is_taken_away(club):
    admin = club.person("Admin", manage_guild=True)
    panel = await admin.slash("settings")
    club.env.backend.get_member(club.guild.id, admin.id).role_ids.clear()
    assert "Manage Server" in text(await admin.tap(panel, "Turn hints off"))


async def test_commands_for_servers_are_offered_only_there(club):
    tree = club.env.bot.tree
    tree.allowed_installs.user = tree.allowed_contexts.private_channel = True
    for name in ("settings", "moderate", "tournament"):
        sent = tree.get_command(name).to_dict(tree)
        assert (sent["contexts"], sent["integration_types"]) == ([0], [0])
        assert bool(sent["default_member_permissions"]) == (name == "settings")


async def test_discord_gates_the_settings_and_a_forged_press_gets_round_nothing(club):
    panel = await club.person("Admin", manage_guild=True).slash("settings")
    for asking in (club.ann.slash, club.ann.dm_slash):
        with pytest.raises(SetupError):
            await asking("settings")
    own = await club.ann.slash("preferences")
    for custom_id in (control(panel, "Turn hints off"), "bt:season:1"):
        assert "Manage Server" in text(await club.ann.press(own, custom_id))
    assert not await club.rows("SELECT * FROM guilds")


async def test_settings_shape_new_tables(club, either_database):
    admin, lounge = (
        club.person("Admin", manage_guild=True),
        club.guild.create_text_channel("lounge"),
    )
    panel = await admin.slash("settings")
    await admin.tap(panel, "Channels for games", values=[str(lounge.id)])
    await admin.tap(panel, "Default pace", values=["slow"])
    await admin.tap(panel, "Turn threads on", "Turn hints off", "Turn ratings off")
    await club.restart()
    assert lounge.mention in await club.ann.refused("play", game="cubirds")
    await club.ann.slash("play", lounge, game="cubirds")
    (thread,) = lounge.threads
    assert "Turn hints on" not in labels(club.board(thread))
    refusal = await club.ann.refused("play", channel=lounge, game="cubirds", hints=True)
    assert "off for this server" in refusal
    await club.bob.tap(club.board(thread), "Join")
    with club.dealing(about_to_win()):
        await club.ann.tap(club.board(thread), "Start")
    assert (await club.table(thread)).pace == "slow"
    await club.win_at_once(club.ann)
    assert "rating" not in text(club.board(thread))
    await admin.tap(panel, "Channels for games", values=[])
    assert "Ann (host)" in text(await club.ann.slash("play", game="cubirds", thread=False))


@pytest.mark.parametrize(("answer", "season"), [("Start season 2", 2), ("Cancel", 1)])
async def test_a_new_season_empties_the_leaderboard_and_keeps_the_games(club, answer, season):
    admin = club.person("Admin", manage_guild=True)
    await beat(club, club.ann, club.bob)
    question = await admin.tap(await admin.slash("settings"), "New season")
    custom_id = control(question, answer)
    for _ in range(2):
        await admin.press(question, custom_id)
    board = text(await admin.slash("leaderboard", game="cubirds"))
    assert (f"season {season}" in board, "Ann" in board) == (True, season == 1)
    await beat(club, club.ann, club.bob)
    assert "2 games, 2 wins" in text(await club.ann.slash("stats"))
    await assert_ratings_follow_from_results(club)
