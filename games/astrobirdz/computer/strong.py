"""The strong player searches as hard does, on far fewer guesses at the hidden hands."""

from collections.abc import Sequence

from games.astrobirdz.computer import hard
from games.astrobirdz.events import Event
from games.astrobirdz.view import View

SHARE = 0.02  # It does this share of hard's search, which is too little to cut for a busy bot.


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    return hard.choose(view, events, seed, SHARE)
