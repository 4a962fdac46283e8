"""The games' emojis. The drawing process loads this, so it must not need discord.py."""

from collections.abc import Callable, Mapping

Icons = Mapping[str, str]  # This maps each uploaded emoji's name to its markup.


def draw_emojis(by_game: Mapping[str, Callable[[], dict[str, bytes]]]) -> dict[str, bytes]:
    return {f"{game}_{name}": png for game, draw in by_game.items() for name, png in draw().items()}
