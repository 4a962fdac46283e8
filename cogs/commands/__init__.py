"""Commands and buttons that every game shares."""
