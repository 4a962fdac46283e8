"""Astrobirdz in Discord."""
