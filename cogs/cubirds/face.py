"""CuBirds behind the Face interface."""

from cogs.cubirds import pictures, prompts, text
from cogs.face import Face

CUBIRDS = Face(
    colour=0x2F8F83,
    pitch=(
        "Surround birds on the fence, gather flocks, and be first to collect seven species, or "
        "three each of two. For 2 to 5 players."
    ),
    pictures=pictures,
    house_rules=lambda players, options: "",
    board_text=text.board_text,
    seat_text=text.seat_text,
    hand_text=text.hand_text,
    prompt=prompts.prompt,
    move_in_words=text.move_in_words,
)
