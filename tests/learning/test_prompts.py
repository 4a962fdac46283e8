"""What a prompt tells a newcomer has to be true."""

import pytest

from cogs.games.astrobirdz.ui import ASTROBIRDZ
from tests.harness.positions import astrobirdz

LEADER = "blue 1, blue 9, green 5, pink 2, yellow 7"  # pink is trump


@pytest.mark.parametrize(
    ("led", "last_card", "advice"),
    [
        ("yellow 7", "pink 9", "You have no yellow, so only a trump can win."),
        ("yellow 7", "green 9", "You have no yellow or pink, so you can't win this trick."),
        ("pink 2", "green 9", "You have no pink, so you can't win this trick."),
    ],
)
def test_a_player_who_cannot_follow_is_told_whether_they_can_win(led, last_card, advice):
    hands = (LEADER, f"blue 4, blue 5, green 3, green 8, {last_card}")
    view = astrobirdz(hands, moves=["go-first", f"play {led}"]).view(1)
    assert ASTROBIRDZ.prompt(view, None, {}).text.endswith(advice)
