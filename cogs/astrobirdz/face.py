"""Astrobirdz behind the Face interface."""

from cogs.astrobirdz import pictures, prompts, text
from cogs.face import Face
from games.astrobirdz.narration import house_rules

ASTROBIRDZ = Face(
    colour=0x5B4FCF,
    pitch=(
        "A trick-taking duel: five cards each, a trump colour, and one special rule that changes "
        "every game. For 2 players, or up to 6 as a house rule."
    ),
    pictures=pictures,
    house_rules=lambda players, options: house_rules(players, options.hands),
    board_text=text.board_text,
    seat_text=text.seat_text,
    hand_text=text.hand_text,
    prompt=prompts.prompt,
    move_in_words=text.move_in_words,
    menu_move=prompts.menu_move,
)
