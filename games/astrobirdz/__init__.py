"""Astrobirdz."""
