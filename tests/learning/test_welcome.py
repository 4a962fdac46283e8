"""The welcome panel, the three ways to it, and where its buttons lead."""

import discord
import pytest

from cogs.games.registry import GAME_UIS
from tests.harness import simulator
from tests.harness.club import controls, text

each_game = pytest.mark.parametrize("ui", GAME_UIS, ids=lambda ui: ui.rules.id)


def ids(message):
    return [part.get("custom_id") for part in controls(message)]


def posted(club, channel=None):
    bot = club.env.bot.user.id
    return [message for message in club.messages(channel) if message.author_id == bot]


async def mention(club, channel=None):
    await club.ann.member.send(channel or club.channel, f"<@{club.env.bot.user.id}> hello?")
    return posted(club, channel)


async def join(club):
    await simulator.dispatch(club.env, "guild_join", club.env.bot.get_guild(club.guild.id))


def deny(club, name, **permissions):
    overwrites = {club.guild.default_role: discord.PermissionOverwrite(**permissions)}
    return club.guild.create_text_channel(name, overwrites=overwrites)


async def test_help_a_mention_and_joining_give_the_same_panel(club):
    await club.restart(privacy_url="https://example.org/p", report_url="https://example.org/r")
    await join(club)
    joined, mentioned = await mention(club)
    asked = await club.ann.slash("help")
    assert asked.is_ephemeral
    assert asked.embeds == joined.embeds == mentioned.embeds
    assert all(setting in asked.content for setting in ("Message Requests", "embeds"))
    assert ids(asked) == ids(joined) == ids(mentioned)
    for ui in GAME_UIS:
        assert all(words in text(asked) for words in (ui.rules.name, ui.pitch, ui.credit))
        assert {f"bt:play:{ui.number}", f"bt:learn-open:{ui.number}"} <= set(ids(asked))
    assert all(f"(https://example.org/{page})" in text(asked) for page in "pr")
    assert len(text(joined)) < 700


async def test_joining_posts_once_where_it_may_and_a_restart_never(club):
    closed = deny(club, "closed", send_messages=False)
    await club.env.bot.get_channel(club.channel.id).edit(position=9)
    await join(club)
    await club.restart()
    assert (len(posted(club)), posted(club, closed)) == (1, [])


async def test_mentions_are_rationed_and_other_chat_is_ignored(club):
    await club.bob.member.send(club.channel, f"hello <@{club.ann.id}>")
    assert not posted(club)
    assert [len(await mention(club)) for _ in range(3)] == [1, 1, 1]
    others = [club.guild.create_text_channel(f"c{number}") for number in range(5)]
    assert [len(await mention(club, other)) for other in others] == [1, 1, 1, 1, 0]
    await club.wait(61)
    assert len(await mention(club)) == 2


async def test_a_mention_where_the_bot_cannot_answer_costs_no_call(club):
    bare = deny(club, "bare", embed_links=False)
    calls = len(club.env.http_requests)
    assert not await mention(club, bare)
    assert len(club.env.http_requests) == calls


async def test_every_button_answers_privately_and_leaves_the_panel(club):
    (panel,) = await mention(club)
    before = text(panel), ids(panel)
    for custom_id in ids(panel):
        assert (await club.bob.press(panel, custom_id)).is_ephemeral
    assert [(text(message), ids(message)) for message in posted(club)] == [before]


async def test_the_commands_listed_are_the_trees(club):
    said = text(await club.ann.press(await club.ann.slash("help"), "bt:commands"))
    for command in club.env.bot.tree.walk_commands():
        assert (f"`{command.name}`" if command.parent else f"`/{command.name}`") in said


@each_game
async def test_play_leads_to_a_lobby_or_to_a_computer(club, ui):
    (panel,) = await mention(club)
    choice = await club.ann.press(panel, f"bt:play:{ui.number}")
    await club.ann.press(choice, f"bt:play-friends:{ui.number}")
    lobby = await club.table()
    assert (lobby.game, lobby.match, len(lobby.seats)) == (ui.rules.id, None, 1)
    in_dm = await club.bob.press(await club.bob.dm_slash("help"), f"bt:play:{ui.number}")
    assert f"bt:play-friends:{ui.number}" not in ids(in_dm)
    await club.bob.press(in_dm, f"bt:play-computer:{ui.number}:1")
    table = await club.table(club.bob.dm)
    assert (table.game, table.seats[1].level) == (ui.rules.id, "medium")
    assert table.match


@each_game
async def test_the_last_lesson_ends_with_a_button_that_starts_a_game(club, ui):
    panel = await club.ann.slash("learn", game=ui.rules.id)
    chapter, lesson = list(enumerate(ui.lessons()))[-1]
    step = len(lesson.steps) - 1
    index = lesson.after(step).legal.index(lesson.steps[step].move)
    panel = await club.ann.press(panel, f"bt:learn-move:{ui.number}:{chapter}:{step}:{index}")
    await club.ann.press(panel, ids(panel)[0])
    table = await club.table()
    assert (table.game, table.seats[1].level, bool(table.match)) == (ui.rules.id, "beginner", True)


async def test_in_a_taken_channel_play_leads_back_to_the_hand_or_into_a_thread(club):
    table = await club.start()
    (*_, panel) = await mention(club)
    assert ids(await club.ann.press(panel, "bt:play-computer:0:0")) == [f"bt:hand:{table.id}"]
    await club.cat.press(panel, "bt:play-computer:0:0")
    (own,) = await club.services.store.seated(club.cat.id)
    assert club.env.bot.get_channel(own.channel_id).parent_id == club.channel.id


async def test_open_tables_lists_only_those_that_the_asker_can_see(club):
    panel = await club.cat.slash("help")
    assert "bt:play:0" in ids(await club.cat.press(panel, "bt:open-tables"))
    public, staff = (club.guild.create_text_channel(name) for name in ("public", "staff"))
    await club.ann.slash("play", public, game="cubirds")
    await club.bob.slash("play", staff, game="cubirds")
    await club.cat.slash("play", game="astrobirdz", computers=1)
    cat = discord.Object(club.cat.id, type=discord.Member)
    hidden = {cat: discord.PermissionOverwrite(view_channel=False)}
    await club.env.bot.get_channel(staff.id).edit(overwrites=hidden)
    await club.env.settle()
    said = text(await club.cat.press(panel, "bt:open-tables"))
    assert f"<#{public.id}> · 4 seats free" in said
    assert f"<#{club.channel.id}>" in said
    assert str(staff.id) not in said


async def test_open_tables_offers_no_seat_at_a_challenge(club):
    await club.ann.slash("challenge", member=club.bob.member, game="cubirds")
    said = text(await club.cat.press(await club.cat.slash("help"), "bt:open-tables"))
    assert f"<#{club.channel.id}> · 0 seats free" in said
