"""Astrobirdz behind the Game interface."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from games.astrobirdz import moves, narration, record, rules, view
from games.astrobirdz.deck import HOUSE_DECK
from games.astrobirdz.state import MAX_PLAYERS, State


class Astrobirdz:
    id = "astrobirdz"
    name = "Astrobirdz"
    min_players = 2
    max_players = MAX_PLAYERS

    legal_moves = staticmethod(rules.legal_moves)
    parse = staticmethod(moves.parse)
    apply = staticmethod(rules.apply)
    view = staticmethod(view.view)
    introduce = staticmethod(narration.introduce)
    narrate = staticmethod(narration.narrate)
    verdict = staticmethod(narration.verdict)
    outcome = staticmethod(record.position)
    read = staticmethod(record.read)
    write = staticmethod(record.write)

    def start(
        self, experience: Sequence[float], options: Mapping[str, Any], rng: random.Random
    ) -> State:
        return rules.start(
            experience, options.get("deck", HOUSE_DECK), options.get("hands", 1), rng
        )

    def players(self, state: State) -> int:
        return len(state.hands)

    def undoable_moves(self, state: State) -> int:
        return 0
