"""Challenges, the host's panel, taking a seat, and news of a lobby or a rematch."""

from bot.times import DAY
from tests.harness.club import controls, text
from tests.harness.faults import deny
from tests.harness.ladder import beat, call, press, resign
from tests.harness.positions import about_to_win, cubirds


async def test_a_challenge_holds_its_seat_and_dms_nobody_until_accepted(club):
    await club.ann.slash("challenge", member=club.bob.member, game="cubirds", pace="postal")
    assert call(club).ping_user_ids == [club.bob.id]
    assert "invited players only" in text(await press(club.cat, call(club), "join"))
    assert "No invitation" in text(await press(club.cat, call(club), "decline"))
    await club.restart()
    assert not club.bob.dms
    await press(club.bob, call(club), "join")
    table = await club.table()
    assert (table.rated, table.clock.deadline) == (True, table.touched_at + 3 * DAY)
    assert (call(club), len(club.bob.dms)) == (None, 1)


async def test_a_declined_challenge_closes_and_tells_its_maker(club):
    assert "another person" in await club.ann.refused(
        "challenge", member=club.ann.member, game="cubirds"
    )
    await club.ann.slash("challenge", member=club.bob.member, game="cubirds")
    await press(club.bob, club.board(), "decline")
    assert "Bob declined" in text(club.board())
    assert ([("declined" in text(dm)) for dm in club.ann.dms], club.bob.dms) == ([True], [])
    assert call(club) is None


async def test_the_host_invites_locks_removes_and_closes(club):
    dev = club.person("Dev")
    lobby = await club.ann.slash("play", game="cubirds")
    await press(club.cat, lobby, "join")
    assert "Only the host" in text(await press(club.cat, lobby, "manage"))
    await club.ann.tap(lobby, "Add computer", "Hard")
    panel = await press(club.ann, lobby, "manage")
    sent = club.ann.last_result.response
    for guest in (club.bob, dev):
        await club.ann.member.select(
            sent, [guest.member], custom_id=controls(panel)[0]["custom_id"]
        )
        assert call(club).ping_user_ids == [guest.id], "each is notified once"
    for value in (str(club.cat.id), "hard 1"):
        await press(club.ann, panel, "remove", [value])
    assert "can't sit" in text(await press(club.cat, lobby, "join"))
    await press(club.ann, panel, "lock")
    assert "invited players only" in text(await press(club.person("Eve"), lobby, "join"))
    await press(club.bob, call(club), "join")
    assert (await club.table()).user_ids == [club.ann.id, club.bob.id]
    for person in (club.cat, dev):
        await press(person, await person.slash("forget-me"), "forget")
        assert str(person.id) not in str([*(await club.rows("SELECT * FROM tables"))[0]])
    await press(club.ann, panel, "close-lobby")
    assert "Ann closed this lobby" in text(club.board())


async def test_a_faster_lobby_asks_those_seated(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await press(club.bob, lobby, "join")
    await press(club.ann, await press(club.ann, lobby, "manage"), "pace", ["blitz"])
    assert "Confirm" in text(await press(club.ann, lobby, "start"))
    assert call(club).ping_user_ids == [club.bob.id]
    await press(club.bob, call(club), "confirm")
    await press(club.ann, lobby, "start")
    assert (await club.table()).clock.deadline == club.services.now() + 60


async def test_someone_new_takes_a_left_seat(club):
    await club.start("astrobirdz", club.people, rated=False)
    await resign(club.cat)
    dev = club.person("Dev")
    await press(dev, club.board(), "sit")
    assert dev.hand
    assert (await club.play()).user_ids[2] == dev.id
    assert "no finished game" in await club.cat.refused("record")


async def test_a_slow_lobby_tells_its_host_of_a_join_once_and_of_its_end(club):
    lobby = await club.ann.slash("play", game="cubirds", pace="slow")
    await press(club.bob, lobby, "join")
    assert ["Bob joined" in text(dm) for dm in club.ann.dms] == [True]
    for action in ("leave", "join"):
        await press(club.bob, lobby, action)
    assert not club.ann.dms
    club.bob.close_dms()
    await club.wait(DAY + 1)
    assert ["has closed" in text(dm) for dm in club.ann.dms] == [True]
    assert call(club).ping_user_ids == [club.bob.id]


def offers(person):
    return [dm for dm in person.dms if not dm.embeds]


async def test_an_offer_of_a_rematch_is_told_and_can_be_withdrawn_or_taken_up_by_dm(club):
    await beat(club, club.ann, club.bob)
    await press(club.ann, club.board(), "rematch")
    assert (len(offers(club.bob)), offers(club.ann)) == (1, [])
    await press(club.ann, club.board(), "no-rematch")
    assert (offers(club.bob), (await club.table()).rematch.votes) == ([], ())
    await press(club.bob, club.board(), "rematch")
    await press(club.ann, offers(club.ann)[0], "rematch")
    assert ((await club.table()).rematch.earlier_games, offers(club.ann)) == (1, [])


async def test_an_offer_lapses_when_its_maker_starts_a_live_game(club):
    await beat(club, club.ann, club.bob)
    await press(club.ann, club.board(), "rematch")
    for pace, standing in (("slow", 1), ("live", 0)):
        channel = club.guild.create_text_channel(pace)
        await club.start(cubirds(), [club.cat, club.ann], channel, pace=pace)
        assert len(offers(club.bob)) == len((await club.table()).rematch.votes) == standing


async def test_a_rematch_whose_channel_is_taken_tells_everyone_or_opens_a_thread(club):
    await beat(club, club.ann, club.bob)
    closing = await press(club.ann, club.board(), "rematch")
    await club.cat.slash("play", game="cubirds")
    deny(club, "create_public_threads", club.channel)
    await club.env.settle()
    await press(club.bob, closing, "rematch")
    assert all("another table" in text(offers(p)[0]) for p in (club.ann, club.bob))
    deny(club, None, club.channel)
    await club.env.settle()
    await press(club.bob, closing, "rematch")
    (thread,) = club.channel.threads
    assert (await club.table(thread)).rematch.earlier_games == 1


async def test_a_rematch_by_dm_is_allowed_in_an_archived_thread_of_a_games_channel(club):
    await club.services.guilds.change(club.guild.id, channels=(club.channel.id,))
    with club.dealing(about_to_win()):
        await club.ann.slash("play", game="cubirds", thread=True)
        (thread,) = club.channel.threads
        await club.bob.tap(club.board(thread), "Join")
        await club.ann.tap(club.board(thread), "Start")
    await club.win_at_once(club.ann)
    await club.env.bot.get_channel(thread.id).edit(archived=True)
    await club.env.settle()
    assert club.env.bot.get_channel(thread.id) is None
    for person in (club.ann, club.bob):
        await person.tap(person.hand, "Rematch")
    assert (await club.table(thread)).rematch.earlier_games == 1


async def test_a_restriction_to_a_deleted_channel_lapses(club):
    admin, only = club.person("Admin", manage_guild=True), club.guild.create_text_channel("only")
    await press(admin, await admin.slash("settings"), "set-channels", [str(only.id)])
    club.env.backend.delete_channel(only.id)
    await club.env.settle()
    assert not (await club.ann.slash("play", game="cubirds")).is_ephemeral
    assert "every channel" in text(await admin.slash("settings"))
