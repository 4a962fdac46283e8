import re
from pathlib import Path

from games.registry import GAMES

ROOT = Path(__file__).parents[2]


def test_only_the_registries_and_the_deck_setting_name_a_game():
    names = re.compile("|".join(GAMES), re.IGNORECASE)
    shared = (
        path.relative_to(ROOT)
        for package in ("bot", "cogs", "games")
        for path in (ROOT / package).rglob("*.py")
        if not GAMES.keys() & path.relative_to(ROOT).parts
    )
    naming = {path.as_posix() for path in shared if names.search((ROOT / path).read_text("utf-8"))}
    assert naming == {"games/registry.py", "cogs/games/registry.py", "bot/settings.py"}
