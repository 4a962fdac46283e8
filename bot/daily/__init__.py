"""The daily deal: choosing it, attempts at it, and each server's board."""
