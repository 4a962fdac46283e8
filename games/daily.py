"""A deal that is the same for everyone: all its luck and replies come from one secret."""

import hmac
import random
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from games.arena import Computer, Contestant, random_player
from games.base import AnyGame
from games.chance import Card, Luck
from games.computers import Level
from games.match import Match

PLAYER = 0  # The person takes this seat.
OPPONENT: Level = "medium"
CARELESS: tuple[Contestant, ...] = (Computer("easy"),) * 3 + (random_player,)
_MOST_CANDIDATES = 100


@dataclass(frozen=True, slots=True)
class Secret:
    """A deal's seeds are one-way digests of its secret, so no seed reveals another."""

    key: str = field(repr=False, default_factory=lambda: secrets.token_hex(32))

    def number(self, purpose: str, bits: int = 256) -> int:
        digest = hmac.digest(self.key.encode(), purpose.encode(), "sha256")
        return int.from_bytes(digest, "big") >> (256 - bits)

    def deal(self, game: AnyGame, options: Mapping[str, Any]) -> Match:
        return Match.at(game, game.start([0, inf], options, random.Random(self.number("deal"))))

    def luck(self) -> Luck:
        return _FixedLuck(self)

    def seed(self, match: Match, purpose: str = "reply") -> int:
        """Return the seed for the computer that is to move in `match`."""
        return self.number(f"{purpose} {len(match.moves)}", 31)


class _FixedLuck(Luck):
    def __init__(self, secret: Secret) -> None:
        super().__init__()
        self._secret = secret

    def draw(self, occasion: str, cards: Sequence[Card], count: int) -> tuple[Card, ...]:
        self._rng = random.Random(self._secret.number(f"luck {occasion}"))
        return super().draw(occasion, cards, count)


class Score(NamedTuple):
    """Scores compare as tuples, so any win beats any loss."""

    won: bool
    points: int


def score(match: Match) -> Score:
    won = match.state.winners == (PLAYER,)
    return Score(won, match.game.daily.points(match.state, match.events, PLAYER))


def play_out(start: Match, secret: Secret, player: Contestant, number: int = 0) -> Match:
    """Play the deal with `player` in the person's seat. `number` varies that player's seeds."""
    match = start
    while (seat := match.state.to_act) is not None:
        knowledge = (match.game, match.view(seat), match.events_for(seat))
        if seat == PLAYER:
            move = player(*knowledge, secret.seed(match, f"player {number}"))
        else:
            move = Computer(OPPONENT)(*knowledge, secret.seed(match))
        match = match.play(move, secret.luck())
    return match


class Candidate(NamedTuple):
    secret: Secret
    par: Score  # Par is the expert's score on this deal.
    punishes: bool  # This is true if every careless player lost.

    @property
    def suits(self) -> bool:
        return self.punishes and self.par.won


def find_candidate(game: AnyGame, options: Mapping[str, Any], expert: Contestant) -> Candidate:
    """Look for a deal that careless players lose. Only then does the slow expert play it."""
    for _ in range(_MOST_CANDIDATES):
        secret = Secret()
        start = secret.deal(game, options)
        played = (play_out(start, secret, each, n) for n, each in enumerate(CARELESS))
        if punishes := all(PLAYER not in match.state.winners for match in played):
            break
    return Candidate(secret, score(play_out(start, secret, expert)), punishes)
