"""Lessons and rules pages. What they say is each game's own: `lessons.py` and `rulebook.py`."""
