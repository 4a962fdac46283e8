"""Apart from the prompts, so that the drawing process need not load discord.py."""

from collections.abc import Mapping

Icons = Mapping[str, str]  # uploaded application emojis, by name
