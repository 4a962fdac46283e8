import pickle

import pytest

from cogs.games.registry import GAME_UIS
from cogs.learn.lessons import Progress, lesson_draft
from tests.harness.club import controls, text

PHONE_SCREEN = 700  # characters


async def read_through(person, game):
    page = await person.slash("rules", game=game)
    pages = [(text(page, alt=False), len(page.attachments))]
    while not controls(page)[1]["disabled"]:
        page = await person.tap(page, "Next")
        pages.append((text(page, alt=False), len(page.attachments)))
    assert page.is_ephemeral
    return pages


@pytest.mark.parametrize(
    ("game", "declared"),
    [
        ("cubirds", ["Birdtable's own", "500 turns", "Stefan Alexander", "flamingo 2/3"]),
        ("astrobirdz", ["not the printed one", "3 to 6 players", "A series", "Bill Cobb"]),
    ],
)
async def test_pages_are_short_have_pictures_and_say_what_is_ours(club, game, declared):
    pages = await read_through(club.ann, game)
    for number, (words, _) in enumerate(pages, 1):
        assert words.endswith(f"Page {number} of {len(pages)}")
        assert len(words) <= PHONE_SCREEN
    assert [pictures for _, pictures in pages[:4]] == [1] * 4
    whole = "\n".join(words for words, _ in pages)
    assert [fact for fact in [*declared, "our rulings", "unofficial"] if fact not in whole] == []


async def test_pages_turn_back_and_lead_to_the_lessons(club):
    page = await club.ann.slash("rules", game="astrobirdz")
    first = text(page)
    assert controls(page)[0]["disabled"]
    assert text(await club.ann.tap(page, "Next", "Previous")) == first
    assert "Lesson 1 of 5 · Follow colour" in text(await club.ann.tap(page, "Learn by playing"))


@pytest.mark.parametrize("ui", GAME_UIS, ids=lambda ui: ui.rules.id)
def test_every_picture_can_be_sent_to_a_drawing_process(ui):
    won = Progress(ui, len(ui.lessons()) - 1, len(ui.lessons()[-1].steps))
    embeds = [embed for at in (Progress(ui, 0), won) for embed in lesson_draft(at, {}).embeds]
    for picture in filter(None, (part.picture for part in (*ui.pages(), *embeds))):
        assert pickle.loads(pickle.dumps(picture.draw))() == picture.draw()
