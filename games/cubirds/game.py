"""CuBirds behind the Game interface."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from games.cubirds import moves, narration, record, refusals, rules, seen, view
from games.cubirds.daily import DAILY
from games.cubirds.events import Event, Turn
from games.cubirds.options import Options
from games.cubirds.state import State


class CuBirds:
    id = "cubirds"
    name = "CuBirds"
    min_players = 2
    max_players = 5
    computer_package = "games.cubirds.computer"
    options_model = Options
    daily = DAILY
    match_options: Mapping[str, Any] = {}

    legal_moves = staticmethod(rules.legal_moves)
    parse = staticmethod(moves.parse)
    apply = staticmethod(rules.apply)
    view = staticmethod(view.view)
    undoable_moves = staticmethod(rules.undoable_moves)
    why_no_take_back = staticmethod(refusals.why_no_take_back)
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
        return rules.start(len(experience), options.get("refill_side", "right"), rng)

    def players(self, state: State) -> int:
        return len(state.hands)

    def opens_turn(self, event: Event) -> bool:
        return isinstance(event, Turn)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(map(sum, state.collections))

    def house_rules(self, players: int, options: Mapping[str, Any]) -> str:
        return ""


RULES = CuBirds()
