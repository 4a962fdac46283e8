"""What a game must supply to be played in Discord."""
