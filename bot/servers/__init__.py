"""What is stored about each server: its settings and its members."""
