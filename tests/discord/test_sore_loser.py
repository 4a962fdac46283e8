"""One player tries every command and button, in an order from a seed, to get out of a rated game.

The others refuse every vote and play on. TEST_SEEDS makes a longer run.
"""

import os
import random

import pytest
from discord import AppCommandOptionType as Option
from discord import app_commands
from simcord.backend.errors import SetupError

from bot.times import DAY
from tests.harness import simulator
from tests.harness.club import controls
from tests.harness.ladder import assert_ratings_follow_from_results, call, press
from tests.released.surface import button_actions

SEEDS = int(os.environ.get("TEST_SEEDS", "4"))
EXITS = ("resign", "forget")  # held back at first, or few runs would last long


class SoreLoser:
    def __init__(self, club, seed, person, table):
        self.club, self.rng, self.person, self.id = club, random.Random(seed), person, table.id
        self.panel = None  # the latest private answer

    def everything(self):
        """Each command, and each button that the bot knows, whether it is on show or not."""
        bot = self.club.env.bot
        commands = [c for c in bot.tree.walk_commands() if isinstance(c, app_commands.Command)]
        deeds = [(self.command, command) for command in commands]
        deeds += [(self.forge, action) for action in sorted(button_actions(bot))]
        self.rng.shuffle(deeds)
        return deeds

    def _value(self, option):
        if option.name in ("table", "result"):
            return str(self.id)
        if option.choices:
            return self.rng.choice(option.choices).value
        return {
            Option.boolean: self.rng.random() < 0.7,
            Option.integer: option.min_value,
            Option.user: self.rng.choice(self.club.people).member,
        }.get(option.type, "owl")

    async def command(self, command, exits):
        chosen = (each for each in command.parameters if each.required or self.rng.random() < 0.4)
        options = {
            each.name: self._value(each) for each in chosen if each.type != Option.attachment
        }
        try:
            reply = await self.person.slash(command.qualified_name, **options)
        except SetupError:
            assert command.default_permissions, "only a gated command is hidden from them"
            return
        for _ in range(2):  # and wherever it leads
            offered = [c for c in controls(reply) if not c.get("disabled")] if reply else []
            if offered and reply.is_ephemeral:
                chosen = self.rng.choice(offered)
                values = [chosen["options"][0]["value"]] if "options" in chosen else None
                reply = await self._press(reply, chosen["custom_id"], values, exits)

    async def forge(self, action, exits):
        name, count = action.split("/")
        table = await self.club.services.store.load(self.id)
        second = self.rng.choice([table.step, table.notices, 1])
        numbers = [self.id, 1 if name in EXITS else second, *[self.rng.randrange(2)] * 10]
        numbers = [1] if name == "forget" else numbers[: int(count)]
        values = [self.rng.choice([str(self.id), "blitz", "0"])]
        values = [str(self.id)] if name == "mod-close" else values
        panel = await self.person.slash("games")
        await self._press(panel, ":".join(map(str, ["bt", name, *numbers])), values, exits)

    async def _press(self, message, custom_id, values, exits):
        if custom_id.split(":")[1] in EXITS and not exits:
            return None
        event = self.person.event(message, custom_id, values)
        (result,) = await simulator.deliver(self.club.env, event)
        shown = (result.followups or [result.response])[-1]
        return shown and self.club.env.backend.get_message(shown.channel_id, shown.id)


async def others_answer(club, table_id, others, move):
    table = await club.services.store.load(table_id)
    if table.voting.vote and not table.voting.vote.failed:
        await press(others[0], call(club), "vote", which=1)
    while move and table.waiting_for is not None and club.at(table, table.to_act) in others:
        await club.move_by_command(table, club.good_move(table))
        table = await club.services.store.load(table_id)
    return table


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.long
async def test_a_rated_game_always_counts_and_a_leaver_always_loses(club, seed):
    rng, moderator = random.Random(seed), seed % 2 == 0
    loser = club.person("Sore", manage_guild=moderator, manage_messages=moderator)
    others, pace = club.people[: 1 + (seed % 3 == 2)], ("live", "none", "slow")[seed // 2 % 3]
    players = rng.sample([loser, *others], len(others) + 1)
    table = await club.start(rng.choice(["cubirds", "astrobirdz"]), players, pace=pace)
    seat, sore = table.seat_of(loser.id), SoreLoser(club, seed, loser, table)
    await club.play(rng.choice([0, 3 * len(players)]), by_taps=False)
    deeds = sore.everything()
    for exits in (False, seed % 4 < 3):
        for deed, what in deeds if not exits else sore.everything():
            await deed(what, exits)
            table = await others_answer(club, table.id, others, True)
            assert table.rated
            assert table.status in ("playing", "finished")
            assert not table.paused
        if not exits and seed % 4 == 3:
            break
    while table.is_open:  # and at last they sulk
        await club.wait({"live": 180, "slow": DAY, "none": 7 * DAY}[pace])
        table = await others_answer(club, table.id, others, True)
    if moderator and seat not in table.result.winners:
        await loser.slash("moderate void", result=str(table.id))
    rows = await club.rows(f"SELECT * FROM results WHERE table_id = {table.id} ORDER BY seat")
    assert [row.season is not None for row in rows] == [True] * len(players)
    assert [row.seat for row in rows if row.place == 0] == list(table.result.winners)
    if seat not in table.result.winners:
        assert not any(row.voided for row in rows)
    if table.seats[seat].presence != "here":
        assert (rows[seat].place > 0, rows[seat].rating < 1500) == (True, True)
    await assert_ratings_follow_from_results(club)
