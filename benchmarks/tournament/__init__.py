"""Tournaments: the speed of pairing, opening a full round, and being killed in mid-round."""
