"""Results: streaks, sharing, each server's board, and yesterday's post."""

import discord
import sqlalchemy as sa
from simcord.backend.models import Overwrite

from bot.daily.attempts import Outcome
from bot.storage.schema import daily_attempts, members
from bot.times import DAY, HOUR, MINUTE
from tests.harness.club import Person, text
from tests.harness.daily import BAD, GOOD, finish, morning, press, today, until_closed

GAME = "astrobirdz"


async def results(person, channel=None):
    return text(await person.slash("daily", channel, game=GAME))


async def name_channel(club, channel):
    admin = club.person("Admin", manage_guild=True)
    menu = await press(admin, await admin.slash("settings"), "daily-channel")
    return await admin.press(menu, "bt:set-daily-channel", [str(channel.id)] if channel else [])


async def test_a_streak_counts_days_finished_and_wins_apart(club):
    streaks = []
    for player in (GOOD, GOOD, BAD, None, GOOD):
        await morning(club)
        if player:
            await finish(club, club.ann, player)
            streaks += [line for line in (await results(club.ann)).splitlines() if "🔥" in line]
    assert [line.removeprefix("🔥 Streak: ") for line in streaks] == [
        "1 day",
        "2 days · 2 wins in a row",
        "3 days",
        "1 day",
    ]


async def test_a_shared_result_is_only_a_score(club):
    await morning(club)
    loud = Person(club, "@everyone **x**")
    table, panel = await finish(club, loud)
    shared = await press(loud, panel, "daily-share")
    margin = table.rules.daily.in_words(*table.policy.par)
    assert text(shared).splitlines()[1:] == [
        f"🏆 **\\@\u200beveryone \\*\\*x\\*\\*** · {margin}",
        f"The hard computer, on the same deal: {margin}",
        "🔥 Streak: 1 day",
    ]
    assert (club.messages(), shared.attachments) == ([shared], [])
    other = await club.bob.slash("games")
    assert "no result" in text(await club.bob.press(other, f"bt:daily-share:1:{today(club)}"))


async def test_a_member_who_cannot_send_messages_cannot_share(club):
    await morning(club)
    _, panel = await finish(club, club.ann)
    muted = Overwrite(club.ann.id, 1, deny=discord.Permissions(send_messages=True).value)
    club.env.backend.set_overwrite(club.channel.id, muted)
    assert "can't send messages" in text(await press(club.ann, panel, "daily-share"))
    assert club.messages() == []


async def test_a_board_holds_those_who_used_daily_there_and_are_not_barred(club):
    await morning(club)
    await press(club.cat, await club.cat.slash("daily", game=GAME), "daily-quit", "daily-quit-sure")
    await finish(club, club.bob, BAD)
    await finish(club, club.ann)
    board = await results(club.cat)
    assert board.index("1.** Ann · Won") < board.index("2.** Bob") < board.index("3.** Cat · Gave")

    guild = club.env.create_guild()
    there, club.ann.member, at_home = guild.create_text_channel("there"), None, club.ann.member
    club.ann.member = guild.add_member(club.ann.user, nick="Annie")
    guild.add_member(club.bob.user)
    await club.env.settle()
    board = await results(club.ann, there)
    assert ("1.** Annie" in board, "Bob" in board) == (True, False)

    club.ann.member = at_home
    await club.person("Mod", manage_guild=True).slash("moderate bar", member=at_home)
    board = await results(club.cat)
    assert ("1.** Bob" in board, "Ann" in board) == (True, False)
    assert "barred" in await club.ann.refused("daily", game=GAME)


async def test_equals_share_a_place_and_the_reader_is_always_shown(club, either_database):
    await morning(club)
    scores = [(Outcome.WON, -9)] * 2 + [(Outcome.WON, -12)] * 9 + [(Outcome.LOST, 7)] * 2
    for user_id, (outcome, points) in enumerate([*scores, (Outcome.UNFINISHED, 0)], 1):
        row = {"day": today(club), "game": GAME, "outcome": outcome.value, "points": points}
        await club.services.database.write(sa.insert(daily_attempts).values(user_id=user_id, **row))
        member = sa.insert(members).values(guild_id=5, user_id=user_id, plays_daily=True)
        await club.services.database.write(member)
    board = await club.services.daily.boards.board(5, GAME, today(club), reader=13)
    assert [line.place for line in board.top] == [1, 1, *[3] * 8]
    assert (board.players, board.own.place) == (13, 12)
    assert (await club.services.daily.boards.board(5, GAME, today(club), reader=1)).own is None


async def test_yesterdays_results_are_posted_once_and_only_if_anyone_played(club):
    await morning(club)
    news = club.guild.create_text_channel("news")
    await name_channel(club, news)
    day = today(club)
    await finish(club, club.ann)
    await until_closed(club, day, early=MINUTE)
    assert club.messages(news) == []
    await club.restart(10 * MINUTE)
    assert club.messages(news) == []  # The outage has given any attempt under way more time.
    await club.wait(HOUR)
    (post,) = club.messages(news)
    assert "1.** Ann · Won by" in text(post)
    await club.services.database.write(sa.text("UPDATE jobs SET due_at = 0"))  # as after a kill
    await club.restart(30 * MINUTE)
    await club.wait(3 * DAY)
    assert (club.messages(news), club.ann.dms) == ([post], [])


async def test_a_failed_post_is_retried_and_the_channel_can_be_unset(club):
    await morning(club)
    news = club.guild.create_text_channel("news")
    await name_channel(club, news)
    await finish(club, club.ann)
    club.env.inject_error("POST", f"/channels/{news.id}/messages", status=503, times=1)
    await morning(club)
    assert len(club.messages(news)) == 1
    await finish(club, club.ann)
    await name_channel(club, None)
    await club.wait(2 * DAY)
    assert len(club.messages(news)) == 1
    assert await club.rows("SELECT * FROM jobs WHERE kind = 'daily-results'") == []


async def test_a_deleted_channel_is_let_go_and_only_a_manager_names_one(club):
    await morning(club)
    news = club.guild.create_text_channel("news")
    await name_channel(club, news)
    own = await club.bob.slash("preferences")
    assert "Manage Server" in text(await club.bob.press(own, "bt:set-daily-channel", []))
    await finish(club, club.ann)
    club.env.inject_error("POST", f"/channels/{news.id}/messages", status=404, code=10003)
    await morning(club)
    assert (await club.services.guilds.settings(club.guild.id)).daily_channel is None


async def test_a_channel_that_the_bot_cannot_post_in_is_refused(club):
    shut = {club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    quiet = club.guild.create_text_channel("quiet", overwrites=shut)
    assert "I can't post there" in text(await name_channel(club, quiet))
    assert (await club.services.guilds.settings(club.guild.id)).daily_channel is None
