"""Tournaments, leagues and weekly nights: who is in, who meets whom, and the rounds."""
