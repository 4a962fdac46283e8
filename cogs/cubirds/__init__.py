"""CuBirds in Discord."""
