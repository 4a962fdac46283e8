"""What a release is left in the middle of. Most games are near their end, to keep tests quick."""

from tests.harness import daily
from tests.harness.club import controls
from tests.harness.guests import guest_chat
from tests.harness.ladder import call, press
from tests.harness.positions import about_to_win, astrobirdz
from tests.released.parties import about_to_lay, organiser

SCENES, SIZES = {}, {}


def scene(people):
    def enter(function):
        SCENES[function.__name__], SIZES[function.__name__] = function, people
        return function

    return enter


async def _start(party, match, **options):
    table = await party.club.start(match, party.people, party.channel, **options)
    party.table_id = table.id


async def _lay(person):
    """All that is then left of `about_to_win` is to flock."""
    await person.tap(person.hand, "2 robins", "Row 1 left")


async def _play(party, moves):
    await (await party.at_newest_table()).play(moves)


@scene(2)
async def lobby(club, party):
    message = await party.people[0].slash("play", party.channel, game="cubirds")
    await party.people[0].tap(message, "Add computer", "Easy")


@scene(2)
async def invitation(club, party):
    host, guest = party.people
    message = await host.slash("play", party.channel, game="astrobirdz")
    panel = await press(host, message, "manage")
    menu = controls(panel)[0]["custom_id"]
    await host.member.select(host.last_result.response, [guest.member], custom_id=menu)
    await press(host, panel, "lock")


@scene(2)
async def challenge(club, party):
    host, guest = party.people
    await host.slash("challenge", party.channel, member=guest.member, game="cubirds", pace="postal")


@scene(2)
async def live(club, party):
    await _start(party, astrobirdz(), pace="live", rated=False)
    await party.play(8)


@scene(3)
async def slow(club, party):
    await _start(party, about_to_win(3), pace="slow", hints=True)
    await _lay(party.people[0])


@scene(2)
async def clockless(club, party):
    """Their hands come in the channel, and one reads them as text."""
    for person, text_only in zip(party.people, (True, False), strict=True):
        await person.slash("preferences", hands="channel", text_only=text_only)
    await _start(party, astrobirdz(), pace="none")
    for person in party.people:
        await person.tap(club.board(party.channel), "My hand")
    await party.play(8)


@scene(2)
async def series(club, party):
    await _start(party, "astrobirdz", pace="slow", hands=2)
    await party.play(10)


@scene(2)
async def rated(club, party):
    await _start(party, about_to_win())


@scene(2)
async def rematch(club, party):
    await _start(party, about_to_win())
    await club.win_at_once(party.people[0])
    await party.people[1].tap(club.board(party.channel), "Rematch")


@scene(2)
async def vote(club, party):
    await _start(party, astrobirdz(), pace="slow")
    await party.play(2)
    await party.people[0].slash("stop", party.channel)


@scene(2)
async def pause(club, party):
    await _start(party, about_to_win())
    await _lay(party.people[0])
    await party.people[0].slash("pause", party.channel)
    await party.people[1].tap(call(club, party.channel), "Agree")


@scene(1)
async def computers(club, party):
    with club.dealing():
        await party.people[0].slash("play", party.channel, game="astrobirdz", computers=2)
    await _play(party, 3)


@scene(1)
async def dm(club, party):
    with club.dealing(about_to_win()):
        await party.people[0].dm_slash("play", game="cubirds")


@scene(2)
async def thread(club, party):
    host, guest = party.people
    await host.slash("play", party.channel, game="cubirds", thread=True)
    (inside,) = party.channel.threads
    await guest.tap(club.board(inside), "Join")
    with club.dealing(about_to_win()):
        await host.tap(club.board(inside), "Start")
    await _lay(host)


async def guest(club, party):
    with guest_chat(club):
        await _start(party, astrobirdz())
        for person in party.people:
            await person.tap(club.board(), "My hand")
        await party.play(7)


SCENES["guest"] = guest  # `gather` seats it, since `guest_chat` knows only the club's own channel


async def _attempt(club, party, game, moves):
    await daily.store_deal(club, game)
    await party.people[0].slash("daily", party.channel, game=game)
    await _play(party, moves)


@scene(1)
async def daily_astrobirdz(club, party):
    await _attempt(club, party, "astrobirdz", 13)


@scene(1)
async def daily_cubirds(club, party):
    await _attempt(club, party, "cubirds", 2)


async def _sign_up(club, party, entrants, **options):
    await organiser(club).slash("tournament create", party.channel, **options)
    message = club.board(party.channel)
    for person in entrants:
        await person.tap(message, "Enter")
    return message


@scene(3)
async def sign_up(club, party):
    await _sign_up(club, party, party.people[:2], game="astrobirdz", rounds=1)


@scene(5)
async def mid_round(club, party):
    """The second round of three: one game is over, one is in mid-turn, and someone has a bye."""
    message = await _sign_up(club, party, party.people, game="cubirds", rounds=3)
    with club.dealing(about_to_win()):
        await organiser(club).tap(message, "Begin")
        for person in about_to_lay(party):
            await club.win_at_once(person)
    winner, other = about_to_lay(party)
    await club.win_at_once(winner)
    await _lay(other)
