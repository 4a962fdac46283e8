"""The stakes shown are the stakes dealt, people hear what concerns them, and words are true."""

import pytest

from bot.times import MINUTE
from tests.harness import daily
from tests.harness.club import labels, text
from tests.harness.ladder import beat, call, press, resign
from tests.harness.positions import about_to_win, cubirds


async def switch(club, label):
    admin = club.person("Admin", manage_guild=True)
    await admin.tap(await admin.slash("settings"), label)


def mentions(club, person, words):
    """Count the new messages that have notified them with these words."""
    posts = [r for r in club.env.http_requests if r.method == "POST" and words in str(r.json)]
    theirs = (f"/channels/{person.dm.id}/", f"'{person.id}'")
    return sum(any(sign in f"{r.path} {r.json}" for sign in theirs) for r in posts)


async def test_a_game_voted_casual_has_a_casual_rematch(club):
    await club.start(about_to_win())
    await club.ann.tap(await club.ann.slash("hint"), "Ask to go casual")
    await press(club.bob, call(club), "vote")
    await club.win_at_once(club.ann)
    await club.ann.tap(club.board(), "Rematch")
    assert "It would be **casual**" in text(club.board())
    await club.bob.tap(club.board(), "Rematch")
    table = await club.table()
    assert (table.is_open, table.rated, table.has_hints) == (True, False, True)


async def test_an_offer_whose_stakes_fall_is_put_again(club):
    await beat(club, club.ann, club.bob)
    await club.ann.tap(club.board(), "Rematch")
    assert "It would be **rated**" in text(club.ann.hand)
    await switch(club, "Turn ratings off")
    await club.bob.tap(club.board(), "Rematch")
    assert not (await club.table()).is_open
    assert "It would be **casual**" in text(club.ann.dms[-1])


async def test_a_lobby_follows_the_servers_switches(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.bob.tap(lobby, "Join")
    await switch(club, "Turn ratings off")
    assert "**Casual**, with hints" in text(club.board())
    await switch(club, "Turn hints off")
    assert "**Casual**, with no hints" in text(club.board())
    assert not any("hints" in label for label in labels(club.board()))
    await switch(club, "Turn ratings on")
    assert "**Rated**" in text(club.board())


async def test_stakes_that_change_unseen_are_shown_before_any_deal(club):
    await club.ann.slash("challenge", member=club.bob.member, game="cubirds")
    await club.services.guilds.change(club.guild.id, ratings=False)
    await club.bob.tap(club.board(), "Accept")
    assert "**Casual**" in text(club.board())
    await club.services.guilds.change(club.guild.id, ratings=True)
    assert "have just changed" in text(await club.ann.tap(club.board(), "Start"))
    assert (await club.table()).match is None


async def test_a_removal_and_a_declined_invitation_are_each_told_once(club):
    lobby, dev = await club.ann.slash("play", game="cubirds"), club.person("Dev")
    await club.bob.tap(lobby, "Join")
    panel = await club.ann.tap(lobby, "Manage")
    await press(club.ann, panel, "remove", [str(club.bob.id)])
    await club.ann.member.select(
        club.ann.last_result.response,
        [club.cat.member],
        custom_id=f"bt:invite:{(await club.table()).id}",
    )
    await club.cat.tap(call(club), "Decline")
    await club.restart()
    await dev.tap(lobby, "Join")
    assert mentions(club, club.bob, "You were removed") == 1
    assert mentions(club, club.ann, "Cat declined") == 1


async def test_those_in_a_closed_lobby_are_told_once(club):
    await club.bob.tap(await club.ann.slash("play", game="cubirds", pace="slow"), "Join")
    assert "The lobby is closed" in text(await club.ann.slash("stop"))
    await club.restart()
    assert [mentions(club, each, "closed this lobby") for each in (club.ann, club.bob)] == [0, 1]


async def test_two_play_again_without_one_who_left(club):
    await club.start(about_to_win(3))
    await resign(club.cat)
    await club.win_at_once(club.ann)
    for person in (club.ann, club.bob):
        await person.tap(club.board(), "Rematch")
    table = await club.table()
    assert (table.is_open, table.rated, table.user_ids) == (True, True, [club.ann.id, club.bob.id])


async def test_two_may_start_without_a_silent_host(club):
    await beat(club, *club.people)
    await club.bob.tap(club.board(), "Rematch")
    assert "Start without the rest" not in labels(club.board())
    await club.cat.tap(club.board(), "Rematch")
    assert "**Rematch** first" in text(await club.ann.tap(club.board(), "Start without"))
    await club.cat.tap(club.board(), "Start without")
    table = await club.table()
    assert (table.user_ids, table.host) == ([club.bob.id, club.cat.id], 0)
    assert "begun without you" in text(club.ann.dms[-1])


async def test_a_vote_to_stop_says_what_is_true_meanwhile(club):
    await club.bob.tap(await club.ann.slash("play", game="cubirds"), "Join")
    await club.bob.slash("stop")
    assert "asks to close this lobby" in text(call(club))
    assert "Play goes on" not in text(call(club))
    await club.ann.tap(club.board(), "Start")
    for person in (club.ann, club.bob):
        await person.slash("pause")
    await club.bob.slash("stop")
    assert "Play goes on" not in text(call(club))
    await club.ann.tap(call(club), "Refuse")
    assert "stays paused" in text(call(club))


async def test_accepting_your_own_challenge_names_a_button_that_exists(club):
    lobby = await club.ann.slash("challenge", member=club.bob.member, game="cubirds")
    assert "when they tap **Accept**" in text(await club.ann.tap(lobby, "Accept"))


async def test_a_void_is_answered_in_the_moderators_language(club):
    await beat(club, club.ann, club.bob)
    admin = club.person("Admin", manage_guild=True)
    await club.services.guilds.change(club.guild.id, language="de")
    reply = await admin.slash("moderate void", result=str((await club.table()).id))
    assert (reply.is_ephemeral, "counts for nothing" in text(reply)) == (True, True)


async def test_commands_reach_a_daily_attempt(club):
    await daily.store_deal(club)
    await club.ann.slash("daily", game="astrobirdz")
    await club.start(cubirds(), [club.bob, club.cat])
    assert "Daily Astrobirdz" in text(await club.ann.slash("hand"))
    table = await daily.attempt_of(club, club.ann)
    await club.move_by_command(table, table.match.legal[0])
    assert (await daily.attempt_of(club, club.ann)).step > table.step
    assert "Give up?" in text(await club.ann.slash("leave"))
    assert "Only its players" in await club.ann.refused("stop")


@pytest.mark.parametrize("what", ["daily result", "leaderboard"])
async def test_share_posts_once(club, what):
    if what == "leaderboard":
        await beat(club, club.ann, club.bob)
        page = await club.ann.slash("leaderboard", game="cubirds")
    else:
        await daily.store_deal(club)
        _, page = await daily.finish(club, club.ann)
    before = len(club.messages())
    for _ in range(3):
        reply = await club.ann.tap(page, "Share")
        await club.wait(MINUTE)
    assert len(club.messages()) == before + 1
    assert "already shared" in text(reply)


async def test_a_vote_for_hints_lapses_when_the_server_turns_them_off(club):
    await club.start(about_to_win())
    await club.ann.tap(await club.ann.slash("hint"), "Ask to go casual")
    await switch(club, "Turn hints off")
    assert not any("with hints" in text(each) for each in club.messages())
    assert (await club.table()).rated


async def test_someone_who_declines_and_then_joins_is_no_longer_said_to_decline(club):
    await club.ann.tap(await club.ann.slash("play", game="cubirds"), "Manage")
    panel = club.ann.last_result.response
    invite = f"bt:invite:{(await club.table()).id}"
    await club.ann.member.select(panel, [club.cat.member], custom_id=invite)
    await club.cat.tap(call(club), "Decline")
    assert "declined" in text(call(club))
    await club.cat.tap(club.board(), "Join")
    assert not any("declined" in text(each) for each in club.messages())
