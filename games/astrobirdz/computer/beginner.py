"""The beginner goes first, leads low, answers with its highest card, and ignores all else."""

from collections.abc import Sequence

from games.astrobirdz.events import Event
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.view import View


def choose(view: View, events: Sequence[Event], seed: int, effort: float) -> str:
    if view.phase == "power":
        return GO_FIRST
    pick = max if view.trick else min
    return pick(view.legal, key=lambda move: cards_in(move)[0].number)
