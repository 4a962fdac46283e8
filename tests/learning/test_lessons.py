import re

import pytest

from bot.errors import UnknownButtonError
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from games.astrobirdz.cards import parse_card
from tests.harness.club import controls, labels, text

NUDGE = "A real game would allow that"
# The taps that a learner makes, lesson by lesson, and something that the rules then did.
WALKS = {
    "cubirds": [
        (["2 parrots", "Row 1 left", "1 owl", "Row 3 right"], "took 1 toucan and 2 reed warblers"),
        (["1 toucan", "Row 1 right", "Draw 2 cards"], "You drew 1 owl and 1 magpie"),
        (
            [
                "2 robins",
                "Row 1 left",
                "Flock 2 flamingos",
                "1 duck",
                "Row 3 right",
                "Flock 4 owls",
            ],
            "flocked 4 owls to collect 2",
        ),
        (
            ["2 warblers", "Row 2 left", "Don't draw: ends the round"],
            "everyone got a new hand",
        ),
        (
            ["2 magpies", "Row 2 right", "Flock 3 toucans: win!"],
            "You won by collecting three birds",
        ),
    ],
    "astrobirdz": [
        (["green 8", "yellow 9"], "You · 2 points · 2 tricks"),
        (["pink 1"], "You won the trick"),
        (["green 6", "pink 2"], "You won the trick, for 7 points"),
        ([("Or exchange", ["0", "3"]), "Exchange"], "drew pink 7 and yellow 9"),
        (
            ["Go first", "green 9", "blue 9", "pink 2", "yellow 1", "yellow 8"],
            "You won with the most points, 5 to 3",
        ),
    ],
}


async def tap(person, panel, step):
    label, values = step if isinstance(step, tuple) else (step, None)
    return await person.tap(panel, label, values=values)


async def open_lesson(person, game, chapter):
    panel = await person.slash("learn", game=game)
    return await person.press(panel, f"bt:learn:{GameUIs(GAME_UIS)[game].number}:{chapter}")


@pytest.mark.parametrize("in_dm", [False, True], ids=["channel", "dm"])
@pytest.mark.parametrize("game", WALKS)
async def test_a_whole_course_is_one_private_message_and_stores_nothing(club, game, in_dm):
    ann = club.ann
    panel = await (ann.dm_slash if in_dm else ann.slash)("learn", game=game)
    first_id = panel.id
    for number, (taps, outcome) in enumerate(WALKS[game], 1):
        if number > 1:
            panel = await ann.tap(panel, "Next lesson")
        for step in taps:
            assert f"Lesson {number} of 5" in text(panel)
            assert [file["filename"] for file in panel.attachments] == ["board.png", "hand.png"]
            assert all(
                re.fullmatch(r"bt:[a-z-]+(:\d\d?)+", c["custom_id"]) for c in controls(panel)
            )
            panel = await tap(ann, panel, step)
            assert NUDGE not in text(panel)
        assert outcome in text(panel).replace("*", "")
    assert controls(panel)[0]["custom_id"].startswith("bt:play-computer:")
    assert panel.id == first_id
    assert panel.is_ephemeral
    assert not await club.versions()
    assert not await club.rows("SELECT * FROM people")
    assert "Page 1 of" in text(await ann.tap(panel, "Read the rules"))


@pytest.mark.parametrize("game", WALKS)
async def test_the_controls_are_those_of_a_real_game(club, game):
    await club.start(GameUIs(GAME_UIS)[game].lessons()[-1].after(0))
    lesson, real = await open_lesson(club.ann, game, 4), club.ann.hand
    for step in WALKS[game][-1][0][:2]:
        assert labels(lesson) == [name for name in labels(real) if name != "Hint"]
        lesson, real = await tap(club.ann, lesson, step), await tap(club.ann, real, step)


@pytest.mark.parametrize(
    ("game", "chapter", "wrong", "then"),
    [
        ("cubirds", 0, ["3 robins"], ["2 parrots", "Row 1 left"]),
        ("cubirds", 0, ["2 parrots", "Row 4 right"], ["Row 1 left"]),
        ("cubirds", 3, ["2 warblers", "Row 2 left", "Draw 2 cards"], ["Don't draw"]),
        ("cubirds", 4, ["2 magpies", "Row 2 right", "Don't flock", "Pass up"], ["Flock 3 toucans"]),
        ("astrobirdz", 0, ["green 3"], ["green 8"]),
        ("astrobirdz", 3, ["Go first"], [("Or exchange", ["0", "3"]), "Exchange"]),
        ("astrobirdz", 3, [("Or exchange", ["1"])], [("Or exchange", ["3", "0"]), "Exchange"]),
        ("astrobirdz", 4, [("Or exchange", ["1"])], ["Go first"]),
    ],
)
async def test_a_wrong_tap_says_what_to_try_and_costs_nothing(club, game, chapter, wrong, then):
    panel = await open_lesson(club.ann, game, chapter)
    for step in wrong:
        offered = labels(panel)
        panel = await tap(club.ann, panel, step)
    assert NUDGE in text(panel)
    assert [label for label in labels(panel) if not label.startswith("Exchange ")] == offered
    assert sum(c.get("emoji", {}).get("name") == "💡" for c in controls(panel)) == 1
    for step in then:
        panel = await tap(club.ann, panel, step)
    assert NUDGE not in text(panel)


async def test_back_and_once_more(club):
    panel = await open_lesson(club.ann, "cubirds", 1)
    start = text(panel)
    assert text(await club.ann.tap(panel, "1 toucan", "Back")) == start
    assert text(await club.ann.tap(panel, *WALKS["cubirds"][1][0], "Once more")) == start


async def test_a_lesson_goes_on_after_a_restart(club):
    panel = await club.ann.tap(await open_lesson(club.ann, "cubirds", 2), "2 robins", "Row 1 left")
    await club.restart(outage=3600)
    assert "to collect 1" in text(await club.ann.tap(panel, "Flock 2 flamingos"))


@pytest.mark.parametrize(
    "button",
    ["learn:0:0", "learn-move:0:0:0:0", "learn-pick:0:0:0:0", "learn-back:0:0:0:0", "rules:0:0"],
)
async def test_a_public_message_cannot_be_turned_into_a_lesson(club, button):
    await club.ann.slash("play", game="cubirds")
    lobby = text(club.board())
    assert text(await club.bob.press(club.board(), f"bt:{button}")) == str(UnknownButtonError())
    assert text(club.board()) == lobby


async def test_a_button_for_something_that_does_not_exist_is_refused(club):
    panel = await club.ann.slash("learn", game="cubirds")
    gone = ["learn:9:0", "learn:0:5", "learn-move:0:0:2:0", "learn-pick:0:0:0:99", "rules:0:99"]
    for button in gone:
        assert text(await club.ann.press(panel, f"bt:{button}")) == str(UnknownButtonError())
    for menu, values in (("0:0", ["0"]), ("1:3", ["0", "1", "2"]), ("1:3", ["x"]), ("1:0", ["0"])):
        reply = await club.ann.press(panel, f"bt:learn-menu:{menu}:0", values)
        assert text(reply) == str(UnknownButtonError())


@pytest.mark.parametrize("ui", GAME_UIS, ids=lambda ui: ui.rules.id)
def test_each_nudge_names_the_move_that_is_wanted(ui):
    for step in (step for lesson in ui.lessons() for step in lesson.steps):
        verb, _, rest = step.move.partition(" ")
        named = " ".join(re.findall(r"\*\*(.+?)\*\*", step.correction)).lower()
        if verb in ("play", "exchange"):
            wanted = [str(parse_card(card)) for card in rest.split(",")]
        else:
            wanted = (
                rest.split(" ", 1) if rest else [verb.replace("no-", "don't ").replace("-", " ")]
            )
        assert all(words in named for words in wanted), step


async def test_the_learn_button_honours_text_only(club):
    lobby = await club.bob.slash("play", game="cubirds")
    await club.ann.slash("preferences", text_only=True)
    lesson = await club.ann.tap(lobby, "Learn")
    assert not lesson.attachments
    assert text(lesson) == text(await club.ann.slash("learn", game="cubirds"))
