"""Importing this loads what `birdtable run` would: its modules, the search, the fonts and the art.

It opens no database and no connection, and keeps nothing of any game.
"""

import gc
import random
import time
from importlib import import_module

from bot.publishing.posts import MessageStates
from bot.tables.model import Options, Seat, Table
from bot.tables.parts import Venue
from cogs.game_ui.ui import GameUIs
from cogs.games.registry import GAME_UIS
from cogs.tables.plan import Planner
from cogs.tables.reach import ChannelReach
from games.base import AnyGame
from games.chance import Luck
from games.match import Match
from games.registry import GAMES
from tests.harness.loopback.midlife import compile_search

_MOVES_DRAWN = 30
_MODULES = (
    "tests.harness.loopback.forking",
    "bot.cli",
    "bot.startup.running",
    "cogs.extension",
    "aiosqlite",
    "sqlalchemy.dialects.postgresql.psycopg",
    "sqlalchemy.dialects.sqlite.aiosqlite",
    "uvloop",
    "psycopg",
)


def _draw_a_game(game: AnyGame, players: int) -> None:
    """The pieces of pictures are made at first use, which would be most of a short life."""
    rng, planner = (
        random.Random(0),
        Planner(GameUIs(GAME_UIS), {"server": ChannelReach()}, time.time),
    )
    seats = tuple(Seat(f"Player {number}", number) for number in range(1, players + 1))
    match = Match.deal(game, [0] * players, rng=rng)
    while match.state.to_act is not None and len(match.moves) < _MOVES_DRAWN:
        venue = Venue("server", 1, 1)
        table = Table(1, game, venue, seats, Options(), 0.0, status="playing", match=match)
        for desired in planner.outdated(table, MessageStates()).values():
            for embed in desired.draft.embeds if desired.draft else ():
                if embed.picture:
                    embed.picture.png()
        match = match.play(rng.choice(match.legal), Luck(rng))


for name in _MODULES:
    import_module(name)
compile_search()
for each in GAMES.values():
    for count in (2, 3):
        _draw_a_game(each, count)
gc.freeze()  # Otherwise each bot's first collection would copy every page.
