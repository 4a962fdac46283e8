"""A turn fits on a phone's screen: four or five players, in Chromium at 390 x 844."""

from contextlib import aclosing
from dataclasses import replace
from unittest.mock import patch

import pytest

from bot.tables.parts import Restore
from cogs.pictures import names, theme
from cogs.tables import trouble
from games import words
from games.match import Match
from tests.harness import simulator
from tests.harness.club import Person, controls, text
from tests.harness.cup import Cup
from tests.harness.phone import CHROMIUM, every_step, phone
from tests.harness.positions import cubirds

WHOLE, BOARD_TO_LAST_BUTTON, SMALLEST_NAME = 850, 620, 11  # px
EVERY_SPECIES = "flamingo 2 owl 3 toucan duck parrot magpie 5 warbler robin"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


def seat_four(club):
    people = ("Ann", "Bartholomew the Magnificent III", "山田太郎", "Дмитрий")
    club.people = [Person(club, name) for name in people]
    return club.people[0]


async def measure_turns(club, person, turns):
    """Hold every step of that many of the person's turns to the targets, and name the steps."""
    steps = []
    async with phone(club, person) as held, aclosing(every_step(club, person)) as walk:
        async for step, hand in walk:
            if step == "arriving" and steps.count(step) == turns:
                break
            size = await held.measure(len(hand.attachments))
            assert size.whole <= WHOLE, step
            assert size.board_to_last_button <= BOARD_TO_LAST_BUTTON, step
            assert names.SIZE * size.board_width / theme.WIDTH >= SMALLEST_NAME
            steps.append(step)
    return steps


def crowded_position(*more_hands):
    others = ("3 parrot 4 duck robin", "3 magpie 2 flamingo robin", "2 robin 4 parrot magpie")
    return cubirds((EVERY_SPECIES, *others, *more_hands), top="robin robin")


async def start_five(club):
    ann = seat_four(club)
    club.people.append(Person(club, "Eve"))
    await club.start(crowded_position("2 owl warbler"), club.people, hints=True)
    await ann.tap(ann.hand, "1 robin", "Row 2 left", "Draw", "Don't flock")
    return ann


async def play_a_round_of_long_turns(club, ann, language):
    await ann.tap(ann.hand, "1 robin", "Row 2 left", "Draw", "Don't flock")
    await ann.slash("preferences", language=language)
    for move in ("lay parrot 4 left", "flock duck", "lay magpie 2 right", "flock flamingo"):
        await club.move_by_command(await club.table(), move)
    await club.play(1)
    assert all((await club.table()).match.view(0).hand)


@pytest.mark.long
@pytest.mark.parametrize("language", ["en", "de"])
async def test_a_hand_fits_with_an_events_thread_and_bank_of_time(club, language):
    seat_four(club)
    cup = await Cup(club).create(club.people[:4], seats=4, pace="live")
    with patch.object(Match, "deal", lambda *_: crowded_position()):
        await cup.press(cup.organiser, "begin")
    (table,) = await cup.tables()
    club.channel, first = cup.thread_of(table), club.at(table, 0)
    await play_a_round_of_long_turns(club, first, language)
    async with phone(club, first) as held:
        hand = await first.slash("hand")
        assert "45:00" in text(hand) and str(table.channel_id) in hand.embeds[0]["url"]
        assert (await held.measure(len(hand.attachments))).whole <= WHOLE


@pytest.mark.long
@pytest.mark.parametrize("language", ["en", "de"])
async def test_all_eight_species_fit_after_a_round_of_long_turns(club, language):
    ann = seat_four(club)
    await club.start(crowded_position(), club.people, hints=True)
    await play_a_round_of_long_turns(club, ann, language)
    assert (await measure_turns(club, ann, 1))[:5] == [
        "arriving",
        "hinted",
        "picked",
        "moved",
        "hinted",
    ]


@pytest.mark.long
@pytest.mark.parametrize("language", words.languages())
async def test_five_players_fit_while_waiting_looking_ahead_and_playing(club, language):
    ann = await start_five(club)
    await ann.slash("preferences", language=language)
    async with phone(club, ann) as held:
        while not (await club.table()).waits_for(ann.id):
            hand = await ann.slash("hand")
            assert (await held.measure(len(hand.attachments))).whole <= WHOLE
            await ann.press(hand, controls(hand)[-2]["custom_id"])
            assert (await held.measure(len(hand.attachments))).whole <= WHOLE
            await club.play(1, by_taps=False)
    assert (await measure_turns(club, ann, 2)).count("arriving") == 2


def with_trouble(table, now):
    """Ann has missed a turn, two others have gone, and the table has two warnings."""
    table = table.with_seat(0, misses=1, on_notice=2)
    table = table.with_seat(1, presence="away").with_seat(3, presence="left")
    return replace(table, restored=Restore(now, table.turns), lost_channel_on_turn=table.turns)


@pytest.mark.long
@pytest.mark.parametrize("language", words.languages())
async def test_a_crowded_hand_fits_with_warnings_and_details_has_them(club, language):
    ann = await start_five(club)
    await club.play(4, by_taps=False)
    await ann.slash("preferences", language=language)
    with simulator.as_bot(club.env):
        await club.services.tables.change((await club.table()).id, with_trouble)
    await club.env.settle()
    hand = await ann.slash("hand")
    details = await ann.press(hand, f"bt:details:{(await club.table()).id}")
    assert "⏰" in text(hand) and text(hand).count("⚠️") == 1
    assert "⏰" in text(details) and text(details).count("⚠️") == 1
    if language == "en":
        assert "I was restored" in text(details) and "I was restored" not in text(hand)
        assert "Another table needed the channel" in text(details)
    with words.in_language(language):
        both = trouble.warnings(await club.table(), keeps_being_deleted=False).splitlines()
    assert len(both) == 2
    assert all(each in text(details) and each not in text(hand) for each in both)
    assert (await measure_turns(club, ann, 1))[:3] == ["arriving", "hinted", "picked"]


@pytest.mark.long
@pytest.mark.parametrize("language", ["en", "de"])
async def test_an_astrobirdz_power_and_trick_fit(club, language):
    seat_four(club)
    table = await club.start("astrobirdz", club.people, hints=True)
    for person in club.people:
        await person.slash("preferences", language=language)
    assert (await measure_turns(club, club.at(table, table.to_act), 2)).count("moved") == 2
