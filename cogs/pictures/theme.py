"""The size of every picture, and the colours that all of them may use."""

WIDTH = 800
MAX_HEIGHT = 600  # Discord shrinks a picture that is taller than 4:3.

INK = "#1c2033"
WHITE = "#ffffff"
CREAM = "#fff6e3"
GOLD = "#ffc933"
CORAL = "#ff6f61"

CONFETTI = ("#5cb8ff", "#6fdc8c", "#ff8fc7", "#ffdf52", CORAL, "#dfe8ee", "#ffa347", "#b38ee8")
# Each emoji stands before a name in Discord's text, and the pictures draw the same shape.
SEAT_MARKERS: tuple[str, ...] = ("🔴", "🟦", "🔶", "💜", "🍀", "⚡")
