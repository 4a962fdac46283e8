"""Matchmaking: how quickly it matches, and whether kills can seat anyone twice."""
