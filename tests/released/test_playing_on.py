"""Whatever a release left under way goes on, from the buttons that it posted."""

import pytest

from tests.harness.club import controls, labels, text
from tests.harness.guests import guest_chat
from tests.harness.positions import about_to_win, astrobirdz, cubirds
from tests.released.parties import Party, about_to_lay, organiser
from tests.released.pins import RELEASES, Pin, pinned

(FIRST,) = (release for release in RELEASES if release.name == "1470c9a")
LATER = [release for release in RELEASES if release != FIRST]
each_later_release = pytest.mark.parametrize("release", LATER, ids=lambda path: path.name)
WIN = "Flock 3 owls: win!"


async def test_the_first_release_plays_on(club, tmp_path):
    names = ("slow", "series", "lobby", "clockless")
    slow, series, lobby, clockless = map(club.guild.create_text_channel, names)
    pin = Pin(club, FIRST, tmp_path)
    await pin.upgrade(600)

    async def party(channel, *people):
        query = f"SELECT max(id) FROM tables WHERE channel_id={channel.id}"
        return Party(club, channel, people, (await club.rows(query))[0][0])

    await pin.press(club.ann, "Draw 2 cards")
    assert await (await party(slow)).moves() == ["lay robin 2 left", "draw"]
    await pin.press(club.bob, "Go first")
    assert await (await party(clockless)).moves() == ["go-first"]
    assert "Medium computer 2" in text(await pin.press(club.cat, "My hand", series))
    await (await party(series, club.cat)).play_out()
    await (await party(clockless, club.ann, club.bob)).play_out()
    await pin.press(club.cat, "Join", lobby)
    with club.dealing(cubirds(("robin owl", "duck owl", "parrot owl"))):
        await pin.press(club.bob, "Start", lobby)
    assert "Hard computer" in text(club.board(lobby))
    assert "Astrobirdz" in text(await pin.press(club.ann, "Next", club.channel))
    lesson = await pin.press(club.ann, "green 8", club.channel)
    assert any(part["custom_id"].startswith("bt:learn-move:1:0:1:") for part in controls(lesson))
    assert "replay" in text(await pin.press(club.cat, "Replay", club.channel))
    for person in (club.ann, club.bob):
        await pin.press(person, "Rematch", club.channel)
    assert await (await party(club.channel)).status() == "playing"
    assert "1605" in text(await club.ann.slash("leaderboard", game="cubirds"))
    await club.play(channel=slow, by_taps=False)
    assert await (await party(slow)).status() == "finished"


async def _first_seat_has_won(party, is_rated):
    assert await party.status() == "finished"
    first, second, *_ = await party.results("place")
    assert first < second
    ratings = await party.results("rating")
    assert ratings[0] > 1500 > ratings[1] if is_rated else set(ratings) == {None}


async def _plays(pin, party, person, card, where=None):
    before = await party.moves()
    await pin.press(person, card, where)
    assert (await party.moves())[len(before)] == f"play {card}"


async def lobby(pin, party):
    host, guest = party.people
    await pin.press(guest, "Join", party.channel)
    with pin.club.dealing(about_to_win(3)):
        await pin.press(host, "Start", party.channel)
    assert "Easy computer" in text(pin.club.board(party.channel))
    await pin.club.win_at_once(host)
    await _first_seat_has_won(party, is_rated=False)


async def invitation(pin, party):
    host, guest = party.people
    assert "invited players only" in text(await pin.press(pin.club.cat, "Join", party.channel))
    await pin.press(guest, "Accept", party.channel)
    with pin.club.dealing(astrobirdz()):
        await pin.press(host, "Start", party.channel)
    await party.play(1)
    assert await party.moves() == ["go-first"]


async def challenge(pin, party):
    host, guest = party.people
    with pin.club.dealing(about_to_win()):
        await pin.press(guest, "Accept", party.channel)
    assert "3 days" in text(host.hand)
    await pin.club.win_at_once(host)
    await _first_seat_has_won(party, is_rated=True)


async def rematch(pin, party):
    """One tap is enough, since the other player's offer stands."""
    with pin.club.dealing(about_to_win()):
        await pin.press(party.people[0], "Rematch")
    again = await party.at_newest_table()
    assert (await party.status(), await again.status()) == ("finished", "playing")
    await again.play(1)
    assert "replay" in text(await pin.press(party.people[1], "Replay", party.channel))


async def vote(pin, party):
    await _plays(pin, party, party.people[1], "blue 4")
    await pin.press(party.people[1], "Agree", party.channel)
    assert await party.status() == "closed"
    assert await party.results("place") == []


async def pause(pin, party):
    first, second = party.people
    assert WIN not in labels(first.hand)
    await pin.press(second, "Resume", party.channel)
    await first.tap(first.hand, WIN)
    await _first_seat_has_won(party, is_rated=True)


async def live(pin, party):
    await _plays(pin, party, party.people[1], "pink 6")
    await party.play_out()
    assert await party.results("rating") == [None, None]


async def slow(pin, party):
    await pin.press(party.people[0], WIN)
    await _first_seat_has_won(party, is_rated=False)


async def clockless(pin, party):
    await _plays(pin, party, party.people[1], "pink 6", party.channel)
    hand = await pin.press(party.people[0], "My hand", party.channel)
    assert hand.attachments == [], "they chose text only"
    await party.play_out()
    assert [person.dms for person in party.people] == [[], []]


async def series(pin, party):
    await pin.play(party, party.people[1])
    assert await party.status() == "playing", "there is a second hand"
    await party.play_out()


async def rated(pin, party):
    winner = party.people[0]
    await winner.tap(await pin.press(winner, "2 robins"), "Row 1 left", WIN)
    await _first_seat_has_won(party, is_rated=True)


async def computers(pin, party):
    await pin.play(party, party.people[0])
    await party.play_out()
    assert await party.results("level") == ["medium"]


async def dm(pin, party):
    (person,) = party.people
    hand = await person.tap(await pin.press(person, "2 robins"), "Row 1 left", WIN)
    assert "You won" in text(hand)
    assert await party.results("guild_id") == [None]


async def thread(pin, party):
    await pin.press(party.people[0], WIN)
    await _first_seat_has_won(party, is_rated=True)
    assert "Rematch" in labels(pin.club.board(*party.channel.threads))


async def follow_up(pin, party):
    """The hand that came as a follow-up gives way to the next, as any other does."""
    await _plays(pin, party, party.people[1], "pink 6")
    await party.play_out()
    assert [len(person.dms) for person in party.people] == [1, 1]


async def guest(pin, party):
    with guest_chat(pin.club):
        await _plays(pin, party, party.people[0], "pink 2", party.channel)
        await pin.press(party.people[1], "My hand", party.channel)
        await party.play_out()
        assert "game over" in text(pin.club.board())


async def _outcomes(party):
    query = f"SELECT outcome FROM daily_attempts WHERE user_id={party.people[0].id}"
    return [outcome for (outcome,) in await party.club.rows(query)]


async def daily_astrobirdz(pin, party):
    assert await _outcomes(party) == [0]
    await pin.play(party, party.people[0], party.channel)
    while await party.status() == "playing":
        await party.play(1)
    assert (await _outcomes(party))[0] > 0


async def daily_cubirds(pin, party):
    await pin.play(party, party.people[0], party.channel)
    await party.play(1)
    assert await _outcomes(party) == [0]


async def _champions(party):
    query = (
        "SELECT user_id FROM titles JOIN tournaments ON id=tournament_id "
        f"WHERE tournaments.channel_id={party.channel.id}"
    )
    return {user_id for (user_id,) in await party.club.rows(query)}


async def sign_up(pin, party):
    """It takes three, so those who had entered still count."""
    await pin.press(party.people[2], "Enter", party.channel)
    with pin.club.dealing(astrobirdz()):
        await pin.press(organiser(pin.club), "Begin", party.channel)
    pair = [person for person in party.people if any(m.embeds for m in person.dms)]
    assert (len(pair), await _champions(party)) == (2, set())
    await (await Party(pin.club, party.channel, pair).at_newest_table()).play_out()
    assert await _champions(party)


async def mid_round(pin, party):
    (to_act,) = (p for p in party.people if p.dms and WIN in labels(p.hand))
    with pin.club.dealing(about_to_win()):
        await pin.press(to_act, WIN)
    assert (len(party.channel.threads), await _champions(party)) == (6, set())
    for person in about_to_lay(party):
        await pin.club.win_at_once(person)
    assert await _champions(party)
    assert "Full standings" in labels(pin.club.board(party.channel))


GROUPS = {
    "waiting": (lobby, invitation, challenge, rematch, vote, pause),
    "in a server": (live, slow, clockless, series, rated, computers, thread, follow_up),
    "elsewhere": (guest, dm, daily_astrobirdz, daily_cubirds),
    "tournaments": (sign_up, mid_round),
}


@each_later_release
def test_every_scene_is_played_on(release):
    played = {scene.__name__ for group in GROUPS.values() for scene in group}
    assert pinned(release, "world.json")["ids"].keys() <= played


async def _play_on(pin, outage, scenes):
    """Scenes share a bot, since starting one takes longer than most of them do."""
    parties = await pin.upgrade_with_parties(outage)
    for scene in scenes:
        if scene.__name__ in parties:
            await scene(pin, parties[scene.__name__])


@each_later_release
@pytest.mark.parametrize("group", GROUPS)
async def test_it_plays_on_after_a_quick_upgrade(club, release, tmp_path, group):
    await _play_on(Pin(club, release, tmp_path), 30, GROUPS[group])


@each_later_release
async def test_it_plays_on_once_its_tokens_and_live_deadlines_have_passed(club, release, tmp_path):
    await _play_on(Pin(club, release, tmp_path), 20 * 60, (guest, follow_up, live, mid_round))
