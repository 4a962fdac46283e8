"""People who look for a game, in one server or in several."""

from tests.harness.club import Person, controls, text
from tests.harness.ladder import press


def stranger(club, name):
    """Someone whose server nobody else is in."""
    guild = club.env.create_guild(f"Server of {name}")
    channel = guild.create_text_channel(f"nest-of-{name.lower()}")
    club.people.append(person := Person(club, name, guild))
    person.guild, person.channel = guild, channel
    return person


async def strangers(club, *names):
    people = [stranger(club, name) for name in names]
    await club.env.settle()
    return people


async def find(person, channel=None, game="cubirds", **options):
    """Return the private answer, once all that the request sets off has happened."""
    channel = channel or getattr(person, "channel", None)
    reply = await person.slash("find", channel, game=game, **options)
    await person.club.wait(0.1)
    return reply


async def tap(person, message, action, values=None, which=0):
    reply = await press(person, message, action, values, which)
    await person.club.wait(0.1)
    return reply


def has(message, action):
    return any(each["custom_id"].split(":")[1] == action for each in controls(message))


def is_asked(person):
    return any(has(message, "find-ready") for message in person.dms)


async def ready(*people):
    for person in people:
        (asking,) = (message for message in person.dms if has(message, "find-ready"))
        await tap(person, asking, "find-ready")


def told(person):
    return text(person.dms[-1])


async def requests_of(person):
    return await person.club.services.requests.open_where(user_id=person.id)


async def tables_of(person):
    return await person.club.services.store.seated(person.id)


async def matched(people, match=None, **options):
    """Take these people from `/find` to the deal."""
    club = people[0].club
    options |= {"game": match.game.id} if match else {}
    with club.dealing(match):
        for person in people:
            await find(person, players=len(people), **options)
        if options.get("pace") not in ("slow", "postal"):
            await ready(*people)
        await club.wait(1.1 if options.get("anywhere") else 0)
    return (await tables_of(people[0]))[-1]


async def play_out(club, table):
    while table.is_open:
        await club.move_by_taps(table, club.good_move(table))
        table = await club.services.store.load(table.id)
    return table


async def block(person, hand, which=0):
    page = hand if has(hand, "block") else await person.tap(hand, "Details")
    return await tap(person, await tap(person, page, "block"), "block-seat", which=which)
