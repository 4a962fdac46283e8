"""Astrobirdz behind the Game interface, with a host's options and the daily deal's scoring."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from games.astrobirdz import moves, narration, record, rules, view
from games.astrobirdz.computer import memory
from games.astrobirdz.events import Event, Played, Power
from games.astrobirdz.state import MAX_HANDS, MAX_PLAYERS, State
from games.base import DailyRules
from games.words import tr, tr_plural, translatable


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    hands: int = Field(
        default=1,
        ge=1,
        le=MAX_HANDS,
        description=translatable(
            "Astrobirdz house rule: a series of this many hands, for total points"
        ),
    )


def _daily_points(state: State, events: Sequence[Event], seat: int) -> int:
    """A daily deal is a short series, scored by the margin over the best rival."""
    others = (points for index, points in enumerate(state.scores) if index != seat)
    return state.scores[seat] - max(others)


def _daily_result_in_words(won: bool, points: int) -> str:
    if won:
        return tr_plural("Won by {count} point", "Won by {count} points", points)
    if points == 0:
        return tr("Level on points")
    return tr_plural("Lost by {count} point", "Lost by {count} points", -points)


class Astrobirdz:
    id = "astrobirdz"
    name = "Astrobirdz"
    min_players = 2
    max_players = MAX_PLAYERS
    computer_package = "games.astrobirdz.computer"
    options_model = Options
    daily = DailyRules(
        {"hands": 3},
        translatable("Win the series by as many points as you can."),
        _daily_points,
        _daily_result_in_words,
    )
    match_options: Mapping[str, Any] = {"hands": 3}

    start = staticmethod(rules.start)
    legal_moves = staticmethod(rules.legal_moves)
    parse = staticmethod(moves.parse)
    apply = staticmethod(rules.apply)
    view = staticmethod(view.view)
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
