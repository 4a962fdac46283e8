"""With too little room, a hand keeps what happened to its cards, then flocks, and always names."""

import re

from cogs.games.cubirds.ui import CUBIRDS
from cogs.messages.story import phone_lines, story_for
from cogs.pictures.theme import SEAT_MARKERS
from games.cubirds.events import Drew, NewRound, Turn
from tests.computers.positions import played
from tests.harness.club import text
from tests.harness.positions import cubirds

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve")
FIVE = ("robin flamingo owl toucan duck parrot magpie warbler", "3 owl magpie robin")
FIVE += ("2 magpie robin", "2 magpie robin", "2 duck robin")
ROUND = ["lay robin 2 left", "draw", "lay magpie 1 left", "no-draw", "flock owl"]
ROUND += ["lay magpie 3 left", "no-draw", "lay magpie 4 left", "no-draw"]
ROUND += ["lay duck 2 right", "no-draw"]


def test_what_is_kept_as_the_room_shrinks():
    story = story_for(CUBIRDS, cubirds(FIVE, top="2 warbler", moves=ROUND), 0, NAMES, False)
    drew, flocked = "Ann drew 2 reed warblers.", "Bob flocked 3 owls to collect 1."
    assert story.told(0) == story.told(1) == drew
    assert story.told(2).splitlines() == [drew, flocked]
    assert story.told(3).splitlines() == [drew, flocked, "Eve laid 2 ducks."]
    assert story.told(3, last_is_known=True).splitlines() == [drew, flocked, "Dan laid 2 magpies."]
    assert "Cat laid 2 magpies on the left of row 3." in story.told()


def test_every_story_fits_and_never_leaves_a_change_of_cards_untold():
    changes = 0
    for match in played("cubirds", 5).turn_ends()[1:-1]:
        for seat in range(5):
            since = []
            for event in reversed(match.events_for(seat)):
                since.append(event)
                if isinstance(event, Turn) and event.seat == seat:
                    break
            kinds = [type(event) for event in since if isinstance(event, NewRound | Drew)]
            story = story_for(CUBIRDS, match, seat, NAMES, False)
            for room in range(9):
                told = story.told(room)
                assert phone_lines(told) <= max(room, 3 if kinds else 0)
                assert (NewRound in kinds) <= ("new hand" in told)
                assert (kinds == [Drew]) <= bool(re.search(r"drew \d (?!card)", told))
            changes += bool(kinds)
    assert changes > 30


async def test_a_crowded_hand_keeps_its_names_and_a_hint_keeps_the_news(club):
    people = [*club.people, club.person("Dan"), club.person("Eve")]
    await club.start(cubirds(FIVE, top="2 warbler"), people[:5], hints=True)
    for move in ROUND:
        await club.move_by_command(await club.table(), move)
    with club.advising("lay owl 1 right"):
        for hand in (text(club.ann.hand), text(await club.ann.tap(club.ann.hand, "Hint"))):
            assert "Ann drew 2 reed warblers." in hand
            assert f"{SEAT_MARKERS[1]} Bob flocked 3 owls" in hand
    assert "Lay your owls" in hand


async def test_a_hint_keeps_what_was_just_drawn(club):
    await club.start(cubirds(("robin 2 owl", "2 duck parrot"), top="owl toucan"), hints=True)
    hand = await club.ann.tap(club.ann.hand, "1 robin", "Row 2 left", "Draw")
    with club.advising("flock owl"):
        await club.ann.tap(hand, "Hint")
    assert all(words in text(hand) for words in ("drew 1 owl and 1 toucan", "Flock your owls"))
