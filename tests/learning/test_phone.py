"""A turn fits on a phone's screen: four players, in Chromium at 390 x 844."""

import pytest

from cogs.pictures import names, theme
from tests.support.club import Person
from tests.support.phone import CHROMIUM, every_step, phone
from tests.support.positions import cubirds

WHOLE, BOARD_TO_LAST_BUTTON, SMALLEST_NAME = 850, 620, 11  # px
EVERY_SPECIES = "flamingo 2 owl 3 toucan duck parrot magpie 5 warbler robin"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


def seat_four(club):
    people = ("Ann", "Bartholomew the Magnificent III", "山田太郎", "Дмитрий")
    club.people = [Person(club, name) for name in people]
    return club.people[0]


async def assert_fits(held, hand, step):
    size = await held.measure(len(hand.attachments))
    assert size.whole <= WHOLE, step
    assert size.board_to_last_button <= BOARD_TO_LAST_BUTTON, step
    assert names.SIZE * size.board_width / theme.WIDTH >= SMALLEST_NAME


@pytest.mark.parametrize(("game", "every"), [("cubirds", 6), ("astrobirdz", 3)])
async def test_every_step_of_a_turn_fits(club, game, every):
    ann, steps = seat_four(club), set()
    await club.start(game, club.people, hints=True)
    async with phone(club, ann) as held:
        async for step, hand in every_step(club, ann, every):
            await assert_fits(held, hand, step)
            steps.add(step)
    assert steps >= {"arriving", "hinted", "moved", "over"}


async def test_a_hand_of_all_eight_species_fits_after_a_round_of_long_turns(club):
    ann = seat_four(club)
    hands = (f"{EVERY_SPECIES} robin", "3 parrot 4 duck", "3 magpie 2 flamingo", "2 robin 4 parrot")
    await club.start(cubirds(hands, top="robin robin"), club.people, hints=True)
    await ann.tap(ann.hand, "2 robins", "Row 2 left", "Draw", "Don't flock")
    await club.play(3)
    async with phone(club, ann) as held:
        hand = await ann.slash("hand")
        assert len(hand.components) == 5
        await assert_fits(held, hand, "arriving")
        await assert_fits(held, await ann.tap(hand, "1 duck"), "picked")
