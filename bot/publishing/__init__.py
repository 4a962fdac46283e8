"""Keeping messages level with the database, whatever carries them."""
