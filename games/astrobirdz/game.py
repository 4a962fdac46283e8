"""Astrobirdz behind the Game interface."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from games.astrobirdz import moves, narration, record, rules, seen, view
from games.astrobirdz.daily import DAILY
from games.astrobirdz.deck import HOUSE_DECK
from games.astrobirdz.events import Event, Played, Power
from games.astrobirdz.options import Options
from games.astrobirdz.state import MAX_PLAYERS, State
from games.words import tr


class Astrobirdz:
    id = "astrobirdz"
    name = "Astrobirdz"
    min_players = 2
    max_players = MAX_PLAYERS
    computer_package = "games.astrobirdz.computer"
    options_model = Options
    daily = DAILY
    match_options: Mapping[str, Any] = {"hands": 3}

    legal_moves = staticmethod(rules.legal_moves)
    parse = staticmethod(moves.parse)
    apply = staticmethod(rules.apply)
    view = staticmethod(view.view)
    introduce = staticmethod(narration.introduce)
    narrate = staticmethod(narration.narrate)
    headline = staticmethod(narration.headline)
    seen = staticmethod(seen.seen)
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

    def why_no_take_back(self, state: State) -> str:
        if state.to_act is None:
            return tr("The game is over.")
        return tr("In Astrobirdz everyone sees each move at once, so none can be taken back.")

    def opens_turn(self, event: Event) -> bool:
        return isinstance(event, Power | Played)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.scores

    def house_rules(self, players: int, options: Mapping[str, Any]) -> str:
        return narration.house_rules(players, options.get("hands", 1))


RULES = Astrobirdz()
