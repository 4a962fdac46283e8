"""Whatever goes wrong around a tournament has an outcome, and the tournament goes on or ends."""

from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot.errors import StorageError
from bot.storage import schema
from bot.tables import presence
from bot.times import DAY, MINUTE
from bot.tournaments import standings
from cogs.tables.plan import Planner
from tests.harness import simulator
from tests.harness.club import text
from tests.harness.cup import Cup
from tests.harness.faults import deny
from tests.harness.ladder import assert_ratings_follow_from_results, press
from tests.harness.positions import about_to_win

pytestmark = pytest.mark.long


async def wait(club, minutes):
    with club.dealing(about_to_win()):
        for _ in range(minutes):
            await club.wait(MINUTE)


async def test_a_missing_thread_permission_is_named_before_anything_starts(club):
    cup = await Cup(club).create()
    deny(club, "create_public_threads")
    assert "Create Public Threads" in text(await cup.begin())
    assert (await cup.stored()).status == "sign_up"
    other = club.guild.create_text_channel("other")
    deny(club, "send_messages_in_threads", other)
    reply = await cup.organiser.slash("tournament create", other, game="cubirds")
    assert "Send Messages in Threads" in text(reply)


@pytest.mark.parametrize("granted", [True, False])
async def test_a_thread_permission_lost_midway_is_waited_for_but_not_for_ever(club, granted):
    cup = await Cup(club).create()
    await cup.begin()
    deny(club, "create_public_threads")
    await cup.play_round()
    assert "Create Public Threads" in cup.text
    if granted:
        deny(club, None)
        await wait(club, 1)
        assert "⚠️" not in cup.text
        assert (await cup.play_out()).status == "finished"
    else:
        await wait(club, 56)
        assert "could not open its threads" in text(cup.posts[-1])


async def test_a_game_goes_on_to_its_result_when_its_thread_is_deleted(club):
    cup = await Cup(club).create(rounds=1)
    await cup.begin()
    (first,) = await cup.tables()
    club.env.backend.delete_channel(first.channel_id)
    await club.env.settle()
    (same,) = await cup.tables()
    assert (same.id, same.is_open) == (first.id, True)
    assert f"<#{first.channel_id}>" not in cup.text
    stored = await cup.play_out()
    assert (stored.status, stored.rounds[0].pairings[0].points) == ("finished", (2, 0))


async def test_a_game_that_a_moderator_stops_is_a_draw(club):
    cup = await Cup(club).create()
    await cup.begin()
    (table,) = await cup.tables()
    moderator = club.person("Mod", manage_guild=True)
    await press(moderator, await moderator.slash("moderate tables"), "mod-close", [str(table.id)])
    stored = await cup.stored()
    assert (stored.rounds[0].pairings[0].points, len(stored.rounds)) == ((1, 1), 2)


async def test_a_deleted_standings_message_comes_back(club):
    cup = await Cup(club).create()
    club.env.backend.delete_message(club.channel.id, cup.message.id)
    await club.env.settle()
    await club.wait(5)
    assert "cup-begin" in cup.actions
    await cup.begin()
    old = cup.message.id
    await club.restart(meanwhile=lambda: club.env.backend.delete_message(club.channel.id, old))
    await cup.play_round()
    assert "Round 2 of 3" in cup.text
    assert len(cup.posts) == 1


async def test_a_deleted_channel_or_a_forgotten_sign_up_cancels_it(club):
    channel = club.guild.create_text_channel("cup")
    cup = await Cup(club, channel).create()
    club.env.backend.delete_channel(channel.id)
    await club.env.settle()
    assert (await cup.stored()).cancelled_because == "channel_gone"
    cup = await Cup(club).create()
    await club.wait(30 * DAY)
    assert "nobody began it" in cup.text


async def test_a_barred_entrant_finishes_their_game_and_is_out(club):
    cup, moderator = await Cup(club).create(4), club.person("Mod", manage_guild=True)
    await cup.begin()
    for person in (club.ann, outsider := club.person("Dan")):
        await moderator.slash("moderate bar", member=person.member)
    assert "barred" in text(await cup.press(outsider, "enter"))
    await cup.play_round()
    assert all(club.ann.id not in table.user_ids for table in await cup.tables())
    assert standings.standings(await cup.play_out())[-1].entrant == 0


async def test_forget_me_in_mid_tournament_forfeits_and_leaves_no_name(club):
    cup = await Cup(club).create(4)
    await cup.begin()
    await club.ann.tap(await club.ann.slash("forget-me"), "Forget me")
    assert "Ann" not in cup.text
    assert "A former player · **0**" in cup.text
    assert (await cup.play_out()).status == "finished"
    await assert_ratings_follow_from_results(club)


async def test_someone_forgotten_just_as_their_table_opens_is_not_kept_at_it(club):
    cup, tables = await Cup(club).create(rounds=1), club.services.tables
    usual, forgotten = tables.open, []

    async def forget_first(opening):
        forgotten.append(opening.seats[0].user_id)
        await club.services.features.forget_person(forgotten[0])
        return await usual(opening)

    with patch.object(tables, "open", forget_first):
        await cup.begin()
    assert (await cup.stored()).rounds[0].pairings[0].points == (0, 2)
    assert not await club.rows(f"SELECT * FROM tables WHERE details LIKE '%{forgotten[0]}%'")


async def test_games_queue_for_the_servers_limit_of_tables(club):
    await club.restart(tables_per_server=1)
    cup = await Cup(club).create(4, rounds=1)
    await cup.begin()
    assert "limit of open tables" in cup.text
    for opened in (1, 2):
        assert len(cup.threads) == opened
        await cup.play_round()
    assert (await cup.stored()).status == "finished"


async def test_a_server_that_never_has_room_draws_the_round(club):
    await club.restart(tables_per_server=1)
    await club.ann.slash("play", club.guild.create_text_channel("x"), game="cubirds", computers=1)
    cup = await Cup(club).create(rounds=1)
    await cup.begin()
    await wait(club, 56)
    assert (await cup.stored()).rounds[0].pairings[0].points == (1, 1)


async def test_a_player_with_no_room_is_told_and_then_counts_as_a_no_show(club):
    await club.restart(tables_per_person=1)
    cup = await Cup(club).create(4)
    await club.ann.dm_slash("play", game="cubirds")
    await cup.begin()
    assert "No room for another open table: Ann." in cup.text
    await cup.play_round()
    await wait(club, 8)
    stored = await cup.stored()
    assert (stored.entrants[0].out, len(stored.rounds)) == ("no_show", 2)


@pytest.mark.parametrize("failing", [1, 2], ids=["after the thread", "after the table"])
async def test_what_was_made_but_not_noted_is_not_made_again(club, failing):
    cup, store = await Cup(club).create(), club.services.tournaments
    usual, notes = store.swap, []

    async def swap(before, after):
        if before.rounds:
            notes.append(after)
            if len(notes) == failing:
                raise StorageError("the disk is full")
        return await usual(before, after)

    with patch.object(store, "swap", swap):
        await cup.begin()
        await wait(club, 1)
    assert len(notes) == 3
    assert len(cup.threads) == len(await club.versions()) == len(await cup.tables()) == 1


@pytest.mark.parametrize("dms_closed", [False, True])
async def test_a_servers_outage_is_owed_to_whoever_has_no_hand_by_dm(club, dms_closed):
    cup, cluster = await Cup(club).create(rounds=1), club.services.cluster
    for person in cup.entrants if dms_closed else ():
        person.close_dms()
    await cup.press(cup.organiser, "begin")
    with patch.object(cluster, "shard_of", lambda guild_id: int(guild_id is not None)):
        for event in ("shard_resumed", "shard_disconnect"):
            await simulator.dispatch(club.env, event, 1)
        await club.wait(MINUTE)
        await simulator.dispatch(club.env, "shard_resumed", 1)
        await club.wait(1)
    (table,) = await cup.tables()
    assert (await club.play(1, cup.threads[0], by_taps=False)).policy.used[
        table.to_act
    ] == pytest.approx(0 if dms_closed else MINUTE, abs=3)


async def test_a_tournament_that_cannot_be_read_is_left_alone_and_stops_no_other_work(club):
    cup, moderator = await Cup(club).create(), club.person("Mod", manage_guild=True)
    details = schema.tournaments.c.details
    newer = sa.func.replace(details, '"game":', '"knockout":true,"game":')
    await club.services.database.write(sa.update(schema.tournaments).values(details=newer))
    stored = await club.services.database.scalar(sa.select(details))
    await club.restart()
    assert "newer version" in text(await cup.press(club.person("Dan"), "enter"))
    await club.ann.slash("play", other := club.guild.create_text_channel("other"), game="cubirds")
    await moderator.slash("moderate bar", member=club.ann.member)
    assert not (await club.table(other)).is_open
    club.env.backend.delete_message(club.channel.id, cup.message.id)
    await club.env.settle()
    assert await club.services.database.scalar(sa.select(details)) == stored


async def test_a_game_that_ends_before_any_message_is_noted_is_still_shown_to_all(club):
    cup = await Cup(club).create(3)
    with patch.object(Planner, "outdated", return_value={}):
        await cup.begin()
    (table,) = await cup.tables()
    thread, first, second = cup.thread_of(table), club.at(table, 0), club.at(table, 1)
    assert not club.messages(thread)
    with simulator.as_bot(club.env):
        await club.services.tables.change(table.id, lambda t, at: presence.leave(t, first.id, at))
    await club.env.settle()
    assert sum("This is your table" in text(each) for each in club.messages(thread)) == 1
    assert f"{second.name} won" in text(club.board(thread))
    assert any("won" in text(each) for each in second.dms)
