"""Daily deals that are known in advance, and people who play them."""

import json
from dataclasses import replace
from functools import cache

import sqlalchemy as sa

from bot.daily.policy import closes_at, day_of
from bot.storage.schema import daily_deals
from bot.times import DAY, HOUR
from games.arena import Computer, random_player
from games.daily import Secret, play_out, score
from games.records import write_record
from games.registry import GAMES
from tests.harness import simulator
from tests.harness.club import controls

GOOD, BAD = Computer("medium"), random_player


def played_by(player, game, secret):
    return play_out(secret.deal(GAMES[game], GAMES[game].daily.options), secret, player)


@cache
def known_secret(game):
    """The first of a series that GOOD wins and BAD loses."""
    for number in range(100):
        secret = Secret(f"hush-{number}")
        good, bad = (score(played_by(each, game, secret)) for each in (GOOD, BAD))
        if good.won and not bad.won:
            return secret, good
    raise AssertionError("no deal suits")


def today(club):
    return day_of(club.services.now())


async def store_deal(club, game="astrobirdz"):
    """Today's, so that no search is run. It is the same whatever the date."""
    (secret, par), rules = known_secret(game), GAMES[game]
    record = json.dumps(write_record(secret.deal(rules, rules.daily.options)))
    row = {"day": today(club), "game": game, "secret": secret.key, "record": record}
    storing = sa.insert(daily_deals).values(**row, par_won=par.won, par_points=par.points)
    await club.services.database.write(storing)
    return secret


async def morning(club, game="astrobirdz"):
    """Go on to 02:00 on the next day, and store its deal."""
    await club.wait((today(club) + 1) * DAY + 2 * HOUR - club.services.now())
    return await store_deal(club, game)


async def until_closed(club, day, early=0):
    await club.wait(closes_at(day) - early - club.services.now())


def button(message, action):
    ids = (part.get("custom_id", "") for part in controls(message))
    return next((each for each in ids if each.split(":")[1] == action), None)


async def press(person, message, *actions):
    for action in actions:
        message = await person.press(message, button(message, action))
    return message


def latest(club, message):
    return club.env.backend.get_message(message.channel_id, message.id)


def is_attempt(table):
    return table.policy.kind == "daily"


async def attempt_of(club, person):
    (table,) = [t for t in await club.services.store.seated(person.id) if is_attempt(t)]
    return table


async def play(club, person, panel, player=GOOD, moves=1000):
    """Tap what `player` would choose. Gives the table and the panel as they then stand."""
    table = await attempt_of(club, person)
    while table.is_open and (moves := moves - 1) >= 0:
        match = table.match
        seed = table.policy.secret.seed(match, "player 0")
        move = player(match.game, match.view(0), match.events_for(0), seed)
        await person.press(panel, f"bt:move:{table.id}:{table.step}:{match.legal.index(move)}")
        table = await club.services.store.load(table.id)
        assert table.match.moves[len(match.moves)] == move
    return table, latest(club, panel)


async def finish(club, person, player=GOOD):
    """A daily of Astrobirdz, with only its last move tapped, which saves drawing the rest."""
    panel = await person.slash("daily", game="astrobirdz")
    await skip_to_last_move(club, await attempt_of(club, person), player)
    return await play(club, person, panel, player)


async def skip_to_last_move(club, table, player=GOOD):
    positions = played_by(player, table.game, table.policy.secret).positions()
    *_, last = (match for match in positions if match.state.to_act == 0)
    with simulator.as_bot(club.env):
        await club.services.store.swap(table, replace(table, match=last))
    await club.env.settle()
