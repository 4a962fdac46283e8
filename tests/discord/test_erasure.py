"""Every table of the schema is either seen to lose a person's id, or declared to hold nobody's."""

import re

import pytest
import sqlalchemy as sa

from bot.storage.schema import metadata
from bot.times import DAY
from tests.harness import daily
from tests.harness.cup import Cup
from tests.harness.finding import block, find, matched
from tests.harness.ladder import press

HOLDS_NOBODY = {"daily_deals", "guilds", "incidents", "jobs", "marks", "notes", "podiums"}
_NAMES_A_PERSON = re.compile(r"user|member|player|person|author|owner|_by$")


async def leave_traces(club, person):
    """Use every feature that stores a person. A new table that can hold one needs a line here."""
    await daily.store_deal(club)
    _, result = await daily.finish(club, person)
    await daily.press(person, result, "daily-share")
    won = Cup(club, club.guild.create_text_channel("c"))
    await won.schedule([person, club.ann, club.bob], 120, repeat="weekly")
    await won.wait_until(won.starts_at)
    await won.play_out()
    under_way, signing_up = (Cup(club, club.guild.create_text_channel(n)) for n in ("a", "b"))
    await under_way.create([club.ann, club.bob, person])
    await under_way.begin()
    await signing_up.create([person])
    await matched([person, club.cat], pace="slow", anywhere=True)
    for each in (person, club.cat):
        await block(each, each.hand)
    await find(person, pace="slow")


async def holding(club, *traces, schema=metadata):
    found = set()
    for name, table in schema.tables.items():
        stored = str([tuple(row) for row in await club.services.database.read(sa.select(table))])
        found |= {name for trace in traces if str(trace) in stored}
    return found


async def check_erasure(club, zed, schema):
    untried = set(schema.tables) - await holding(club, zed.id, schema=schema) - HOLDS_NOBODY
    assert not untried, "put a person in these in leave_traces, or name them in HOLDS_NOBODY"
    await press(zed, await zed.slash("forget-me"), "forget")
    assert not await holding(club, zed.id, zed.name, zed.dm.id, schema=schema), (
        "left out of erasure"
    )


async def test_no_table_keeps_someone_who_has_been_forgotten(club, either_database):
    zed = club.person("Zedekiah")
    await leave_traces(club, zed)
    await check_erasure(club, zed, metadata)


def test_no_table_that_is_said_to_hold_nobody_has_a_column_for_a_person():
    columns = [column for name in HOLDS_NOBODY for column in metadata.tables[name].columns]
    assert [str(column) for column in columns if _NAMES_A_PERSON.search(column.name)] == []


async def test_a_later_table_fails_the_check(club):
    later = sa.MetaData()
    badges = sa.Table("badges", later, sa.Column("holder", sa.BigInteger))
    async with club.services.database.transaction() as connection:
        await connection.run_sync(later.create_all)
    with pytest.raises(AssertionError, match="put a person in these"):
        await check_erasure(club, club.ann, later)
    await club.services.database.write(sa.insert(badges).values(holder=club.ann.id))
    with pytest.raises(AssertionError, match="left out of erasure"):
        await check_erasure(club, club.ann, later)


async def test_a_tournament_is_pruned_before_its_title_and_a_server_takes_all(club):
    await club.restart(keep_games_days=1, keep_servers_days=1)
    cup = await Cup(club).create(rounds=1)
    await cup.begin()
    await cup.play_out()
    await club.wait(2.1 * DAY)
    assert await holding(club, cup.channel.id) == {"results", "titles"}
    assert not await club.rows("SELECT * FROM entrants")
    assert await club.rows("SELECT * FROM titles")
    admin = club.person("Admin", manage_guild=True)
    await press(admin, await admin.slash("settings"), "set-seasons", ["monthly"])
    await Cup(club, club.guild.create_text_channel("next")).create()
    await find(club.ann, pace="slow")
    club.env.backend.remove_guild(club.guild.id)
    await club.env.settle()
    await club.wait(2.1 * DAY)
    assert await holding(club, club.guild.id) == set()
