"""Lessons as messages. What they say is each game's own."""
