"""The colours that pictures use beside those in the drawings."""

WIDTH = 800

INK = "#1c2033"
WHITE = "#ffffff"
CREAM = "#fff6e3"
GOLD = "#ffc933"
WOOD = "#c9935a"

FOREST = "#17444a"
FOREST_DEEP = "#0e2c33"
FOREST_LIGHT = "#2b6166"
FOREST_TEXT = "#a5c9c6"

SPACE = "#1a1a45"
SPACE_LIGHT = "#32326e"
SPACE_DIM = "#70709e"
SPACE_TEXT = "#b4b4e0"

BIRD_GROUNDS = {
    "flamingo": "#b5e8e2",
    "owl": "#cbc0f2",
    "toucan": "#bfe38a",
    "duck": "#a9d8f7",
    "parrot": "#ffe79a",
    "magpie": "#f9c4cf",
    "warbler": "#ffd0a1",
    "robin": "#dfe8ee",
}

SUIT_TINTS = {
    "blue": "#5cb8ff",
    "green": "#6fdc8c",
    "pink": "#ff8fc7",
    "yellow": "#ffdf52",
    "red": "#ff6f61",
    "white": "#dfe8ee",
    "orange": "#ffa347",
    "purple": "#b38ee8",
}
