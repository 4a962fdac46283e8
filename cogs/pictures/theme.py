"""The width of every picture, and the colours that all of them may use."""

WIDTH = 800

INK = "#1c2033"
WHITE = "#ffffff"
CREAM = "#fff6e3"
GOLD = "#ffc933"

CONFETTI = ("#5cb8ff", "#6fdc8c", "#ff8fc7", "#ffdf52", "#ff6f61", "#dfe8ee", "#ffa347", "#b38ee8")
