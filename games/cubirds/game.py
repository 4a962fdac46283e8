"""CuBirds behind the Game interface, with a host's options and the daily deal's scoring."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from games.base import DailyRules
from games.cubirds import moves, narration, record, rules, view
from games.cubirds.computer import memory
from games.cubirds.events import Event, Turn
from games.cubirds.state import State
from games.words import tr_plural, translatable


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def _daily_points(state: State, events: Sequence[Event], seat: int) -> int:
    """A daily deal is won in as few turns as possible. A loss scores its collection."""
    if state.winners != (seat,):
        return sum(state.collections[seat])
    return -sum(isinstance(event, Turn) and event.seat == seat for event in events)


def _daily_result_in_words(won: bool, points: int) -> str:
    if won:
        return tr_plural("Won in {count} turn", "Won in {count} turns", -points)
    return tr_plural("No win, {count} bird collected", "No win, {count} birds collected", points)


class CuBirds:
    id = "cubirds"
    name = "CuBirds"
    min_players = 2
    max_players = 5
    computer_package = "games.cubirds.computer"
    options_model = Options
    daily = DailyRules(
        {}, translatable("Win in as few turns as you can."), _daily_points, _daily_result_in_words
    )
    match_options: Mapping[str, Any] = {}

    start = staticmethod(rules.start)
    legal_moves = staticmethod(rules.legal_moves)
    parse = staticmethod(moves.parse)
    apply = staticmethod(rules.apply)
    view = staticmethod(view.view)
    undoable_moves = staticmethod(rules.undoable_moves)
    why_no_take_back = staticmethod(rules.why_no_take_back)
    introduce = staticmethod(narration.introduce)
    narrate = staticmethod(narration.narrate)
    headline = staticmethod(narration.headline)
    seen = staticmethod(memory.seen)
    verdict = staticmethod(narration.verdict)
    outcome = staticmethod(record.position)
    read = staticmethod(record.read)
    write = staticmethod(record.write)

    def players(self, state: State) -> int:
        return len(state.hands)

    def opens_turn(self, event: Event) -> bool:
        return isinstance(event, Turn)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(map(sum, state.collections))

    def house_rules(self, players: int, options: Mapping[str, Any]) -> str:
        return ""


RULES = CuBirds()
