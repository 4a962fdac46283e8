"""The drawing kit that every game's pictures share. It knows no game and no Discord."""
