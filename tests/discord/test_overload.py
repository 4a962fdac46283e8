"""What a bot that is short of CPU gives up, in what order, and how it comes back."""

import asyncio
from unittest.mock import patch

import pytest

from cogs.delivery.overload import Overload
from tests.harness.club import labels, text
from tests.harness.guests import guest_chat
from tests.harness.positions import cubirds


class Meter:
    def __init__(self):
        self.now = self.used = 0.0
        self.overload = Overload(lambda: self.now, lambda: self.used)

    def seconds(self, count, cpu, taps=(0.0,), drawings=(0.01,), people=30):
        """The level after each second, in which taps and drawings waited those times by turns."""
        levels = []
        for _ in range(count):
            for person in range(people):
                self.overload.admitted(person, taps[person % len(taps)])
                self.overload.drew_in(drawings[person % len(drawings)])
            self.now, self.used = self.now + 1, self.used + cpu
            levels.append(self.overload.level)
        return levels


@pytest.mark.parametrize("queue", [{"taps": [1.0]}, {"drawings": [1.0]}], ids=str)
def test_it_sheds_one_thing_a_second_and_takes_each_back_after_a_calm(queue):
    meter = Meter()
    assert meter.seconds(3, cpu=0.8) == [0, 0, 0]
    assert meter.seconds(6, cpu=0.6, **queue) == [1, 2, 3, 4, 4, 4]
    assert meter.seconds(40, cpu=0.6) == [4] * 9 + [3] * 10 + [2] * 10 + [1] * 10 + [0]


def test_a_busy_bot_that_keeps_up_opens_lobbies_and_holds_its_level():
    meter = Meter()
    assert meter.seconds(5, cpu=1.0, taps=[0.2]) == [1, 2, 3, 3, 3]
    assert meter.seconds(30, cpu=0.8) == [3] * 30


def test_it_recovers_when_everyone_has_gone():
    meter = Meter()
    meter.seconds(5, cpu=1.0, taps=[2.0])
    meter.now += 41
    assert meter.overload.level == 0


def test_it_remembers_what_it_shed_lately():
    meter = Meter()
    meter.seconds(3, cpu=1.0)
    meter.seconds(15, cpu=0.1)
    shed = [meter.overload.sheds(Shed.PUBLIC_TABLES, within) for within in (0, 4, 6)]
    assert shed == [False, False, True]


def test_neither_a_few_people_nor_a_burst_sets_it_off():
    assert Meter().seconds(5, cpu=1.0, taps=[5.0], people=12) == [0] * 5
    assert Meter().seconds(5, cpu=0.8, taps=[0.0, 2.0], drawings=[0.01, 1.0]) == [0] * 5


async def test_of_a_flood_of_taps_few_are_worked_on_at_once_and_in_order():
    overload, at_work, begun = Overload(), set(), []

    async def tap(person):
        await overload.admit(person)
        at_work.add(person)
        begun.append((person, len(at_work)))
        for _ in range(20):
            await asyncio.sleep(0)
        at_work.remove(person)

    await asyncio.gather(*map(tap, range(200)))
    assert [person for person, _ in begun] == [*range(200)]
    assert max(count for _, count in begun) <= 4


def shedding(what):
    return patch.object(Overload, "level", what)


def pictured(message):
    return bool(message.attachments)


@pytest.mark.parametrize("level", [0, *Shed])
async def test_each_level_sheds_its_own_kind_and_those_before_it(club, level):
    await club.start(cubirds(["2 robin owl", "2 duck parrot", "2 toucan owl"]))
    elsewhere = club.guild.create_text_channel("two")
    with shedding(level):
        preview = await club.ann.tap(club.ann.hand, "2 robins")
        assert pictured(preview) == (level < Shed.PREVIEWS)
        assert labels(preview)[0].startswith("Row 1 left")
        assert "Row 1: owl, duck, robin" in text(preview).replace("**", "")
        await club.ann.tap(preview, "Row 1 left")
        table = await club.table()

        assert (table.turns, table.to_act) == (1, 1)
        assert ("Your turn" in club.bob.hand.content, pictured(club.bob.hand)) == (True, True)
        assert pictured(club.ann.hand) == (level < Shed.WAITING_HANDS)
        assert ("As it stood" in text(club.cat.hand)) == (level >= Shed.WAITING_HANDS)
        assert ("turn 2" in text(club.board())) == (level < Shed.PUBLIC_TABLES)
        reply = await club.cat.slash("play", elsewhere, game="cubirds")
        assert ("Try again in a minute" in text(reply)) == (level == Shed.NEW_LOBBIES)
        assert len(await club.versions()) == (1 if level == Shed.NEW_LOBBIES else 2)


async def test_a_shed_table_shows_every_fourth_turn_any_long_turn_and_the_end(club):
    await club.start()
    with shedding(Shed.NEW_LOBBIES):
        shown = []
        for _ in range(5):
            await club.play(1)
            shown.append(club.board().embeds[0]["title"].rpartition(" ")[2])
        assert shown == ["1", "1", "1", "5", "5"]
        await club.wait(36)
        assert "turn 6" in text(club.board())
        table = await club.play()
        assert table.status == "finished"
        assert "game over" in text(club.board())
        assert pictured(club.ann.hand) and pictured(club.bob.hand)


async def test_a_guests_hand_keeps_its_buttons_when_it_is_shed(club):
    with guest_chat(club):
        await club.start(cubirds())
        with shedding(Shed.PUBLIC_TABLES):
            hand = await club.ann.tap(club.board(), "My hand", "2 robins", "Row 1 left")
        assert (pictured(hand), "More" in labels(hand)) == (False, True)
        assert "turn 2" in text(club.board())
