"""Work that would hold up the event loop. Every worker imports this file, so it stays empty."""
