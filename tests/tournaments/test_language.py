from bot.times import MINUTE
from tests.harness import pseudo
from tests.harness.club import Person
from tests.harness.cup import Cup
from tests.harness.ladder import press, resign


async def test_what_jobs_post_is_in_the_language_of_whoever_set_them_off(club):
    cup, admin = Cup(club), club.person("Ж", manage_guild=True)
    club.people += (people := [Person(club, name) for name in "ЯЮЭ"])
    sent = len(club.env.http_requests)
    with pseudo.everyone_speaks_it():
        await cup.create(people, rounds=2)
        await cup.begin()
        await cup.press(cup.organiser, "manage")
        await resign(club.at((await cup.tables())[0], 1), cup.threads[0])
        for _ in range(3):
            await club.wait(3 * MINUTE)
        await admin.press(await admin.slash("settings"), "bt:season:1")
        await press(admin, await press(admin, cup.posts[-1], "ladder"), "ladder-share")
        for person in people:
            await person.slash("stats")
    assert (len(cup.posts), len(cup.threads)) == (4, 2)
    said = [text for each in club.env.http_requests[sent:] for text in pseudo.texts(each.json)]
    said += [thread.name for thread in cup.threads]
    assert not {word: text for text in said for word in pseudo.plain_words(text)}
