"""Routing, throttling and answering interactions, and finding the table that one means."""
