"""A game needs its two folders and an entry in each registry, and nothing else."""

import json
from contextlib import asynccontextmanager
from unittest.mock import patch

from cogs.games import registry
from games.records import read_record
from games.registry import GAMES
from tests.harness.club import controls, text
from tests.toy.ui import CRUMBS, RULES


@asynccontextmanager
async def crumbs_on_offer(club):
    with (
        patch.object(registry, "GAME_UIS", (*registry.GAME_UIS, CRUMBS)),
        patch.dict(GAMES, {RULES.id: RULES}),
    ):
        await club.restart()
        yield


def ids(message, action):
    return [c["custom_id"] for c in controls(message) if c["custom_id"].startswith(f"bt:{action}:")]


async def test_it_plays_from_lobby_to_rating(club):
    ann, bob = club.ann, club.bob
    async with crumbs_on_offer(club):
        assert "house rule of Crumbs" in await ann.refused("play", game="cubirds", crumbs=5)
        assert "house rule of Astrobirdz" in await ann.refused("play", game="crumbs", hands=2)
        lobby = await ann.slash("play", game="crumbs", crumbs=13)
        assert "A loaf of 13 crumbs." in text(lobby)
        await bob.press(lobby, *ids(lobby, "join"))
        await ann.press(lobby, *ids(lobby, "start"))
        assert "stays eaten" in await ann.refused("crumbs undo")
        await ann.slash("crumbs peck", count=1)
        assert (len(bob.hand.attachments), "Ann pecked 1." in text(bob.hand)) == (2, True)
        await club.restart()
        for _ in range(4):
            await bob.press(bob.hand, ids(bob.hand, "move")[0])
            await ann.press(ann.hand, ids(ann.hand, "move")[1])
        assert "Ann got the last crumb." in text(club.board())
        assert "1605" in text(await bob.slash("leaderboard", game="crumbs"))
        assert "Crumbs" in text(await ann.slash("stats"))
        assert (await bob.press(club.board(), *ids(club.board(), "replay"))).attachments
        (file,) = (await ann.slash("record")).attachments
        record = club.env.backend.cdn.get(file["url"]).decode()
        assert read_record(record).state.winners == (0,)
        assert json.loads(record)["game"] == "crumbs"


async def test_it_has_computers_hints_help_rules_and_a_lesson(club):
    ann = club.ann
    async with crumbs_on_offer(club):
        assert "sparrows" in text(await ann.slash("help"))
        assert "Get the last crumb." in text(await ann.slash("rules", game="crumbs"))
        lesson = await ann.slash("learn", game="crumbs")
        assert "That is all." in text(await ann.press(lesson, ids(lesson, "learn-move")[1]))
        await ann.slash("play", game="crumbs", level="hard", crumbs=4)
        assert "That leaves 3 crumbs." in text(await ann.slash("hint"))
        for _ in range(2):
            await ann.press(ann.hand, ids(ann.hand, "move")[0])
        assert (await club.table()).match.moves[:3] == ("peck 1", "peck 1", "peck 1")
