"""What a bot that is short of CPU gives up, in what order, and how it comes back."""

import asyncio
from unittest.mock import patch

import pytest

from bot.publishing.overload import Overload, Shed
from tests.support.club import labels, text
from tests.support.positions import cubirds


class Meter:
    def __init__(self):
        self.now = 0.0
        self.overload = Overload(lambda: self.now)

    async def seconds(self, count, wait, people=30):
        """The level after each second in which every picture waited that long."""
        levels = []
        for _ in range(count):
            for person in range(people):
                self.overload.tapped(person)
                self.overload.waited_since(self.now - wait)
            await asyncio.sleep(0)
            self.now += 1
            levels.append(self.overload.level)
        return levels


async def test_it_sheds_one_thing_a_second_and_takes_each_back_after_a_calm():
    meter = Meter()
    assert await meter.seconds(3, wait=0.01) == [0, 0, 0]
    assert await meter.seconds(6, wait=1.0) == [1, 2, 3, 4, 4, 4]
    calm = await meter.seconds(40, wait=0.01)
    assert calm == [4] * 9 + [3] * 10 + [2] * 10 + [1] * 10 + [0]


async def test_lobbies_are_refused_only_when_shedding_the_rest_is_far_from_enough():
    assert await Meter().seconds(6, wait=0.2) == [1, 2, 3, 3, 3, 3]


async def test_it_recovers_when_everyone_has_gone():
    meter = Meter()
    await meter.seconds(5, wait=1.0)
    meter.now += 41
    assert meter.overload.level == 0


async def test_a_few_people_never_set_it_off():
    assert await Meter().seconds(5, wait=5.0, people=12) == [0] * 5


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
