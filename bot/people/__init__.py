"""What is stored about each person: their name and their preferences."""
