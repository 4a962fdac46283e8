"""A game with its history: the value that tables hold and records describe."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from games.base import AnyGame, Event, Position, View
from games.chance import Luck, Outcomes, RecordedLuck
from games.errors import IllegalMoveError
from games.words import tidied


class Match(NamedTuple):
    game: AnyGame
    start: Position
    state: Position
    moves: tuple[str, ...]
    outcomes: Outcomes
    events: tuple[Event, ...]

    @classmethod
    def deal(
        cls,
        game: AnyGame,
        experience: Sequence[float],
        options: Mapping[str, Any] | None = None,
        rng: random.Random | None = None,
    ) -> "Match":
        return cls.at(game, game.start(experience, options or {}, rng or random.SystemRandom()))

    @classmethod
    def at(cls, game: AnyGame, start: Position) -> "Match":
        return cls(game, start, start, (), {}, ())

    @property
    def players(self) -> int:
        return self.game.players(self.state)

    @property
    def legal(self) -> tuple[str, ...]:
        return self.game.legal_moves(self.state)

    def parse(self, text: str) -> str:
        """Parse a typed move. A legal move is kept as typed, before any translation is tried.

        A custom deck's colour `rose` must not be read as the French for pink.
        """
        legal = self.legal
        if text in legal:
            return legal[legal.index(text)]  # Games then share one string for each move.
        typed = tidied(text)
        return next((move for move in legal if tidied(move) == typed), "") or self.game.parse(text)

    def play(self, move: str, chance: Luck | RecordedLuck | None = None) -> "Match":
        """Return the match after `move`. If `chance` is given, no other match may use it."""
        chance = chance or Luck()
        state, events = self.game.apply(self.state, move, chance)
        outcomes = {**self.outcomes, **chance.outcomes} if chance.outcomes else self.outcomes
        moves = (*self.moves, move)
        return Match(self.game, self.start, state, moves, outcomes, self.events + events)

    def view(self, seat: int | None) -> View:
        view: View = self.game.view(self.state, seat)
        return view

    def events_for(self, seat: int | None) -> tuple[Event, ...]:
        return tuple(event for event in self.events if event.seen_by(seat))

    def story(self, seat: int | None) -> list[tuple[int, Event]]:
        """Return the events that the seat saw, in order, each with its turn's number from 1."""
        events = self.events_for(seat)
        return list(
            zip(accumulate(map(int, map(self.game.opens_turn, events))), events, strict=True)
        )

    def turns_back(self, seat: int | None) -> Iterator[list[Event]]:
        """Yield what the seat saw of each turn, the latest turn first."""
        turn: list[Event] = []
        for event in reversed(self.events):
            if event.seen_by(seat):
                turn.insert(0, event)
                if self.game.opens_turn(event):
                    yield turn
                    turn = []
        if turn:
            yield turn

    def headline(self, names: Sequence[str]) -> str:
        """Sum up the last whole turn in one public sentence, or return nothing before the first."""
        last = [event for turn, event in self.story(None) if turn == self.state.turns]
        return self.game.headline(last, names) if last else ""

    def seen(self, seat: int | None, names: Sequence[str]) -> str:
        """Describe all that the hard computer would remember in this seat."""
        return self.game.seen(self.view(seat), self.events_for(seat), names)

    def positions(self) -> Iterator["Match"]:
        """Yield the match at its start, and after each move."""
        match, chance = Match.at(self.game, self.start), RecordedLuck(self.outcomes)
        yield match
        for move in self.moves:
            match = match.play(move, chance)
            yield match

    def before(self, move_index: int) -> "Match":
        """Return the match as it stood when `moves[move_index]` was chosen."""
        return next(islice(self.positions(), move_index, None))

    def turn_ends(self) -> list["Match"]:
        """Return the match at its start, and after each whole turn."""
        firsts: dict[int, Match] = {}
        for match in self.positions():
            firsts.setdefault(match.state.turns, match)
        return list(firsts.values())

    def take_back(self) -> "Match":
        count = self.game.undoable_moves(self.state)
        if not count:
            raise IllegalMoveError(self.game.why_no_take_back(self.state))
        return self.before(len(self.moves) - count)
