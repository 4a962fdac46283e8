"""Astrobirdz behind the GameUI interface."""

from cogs.game_ui.ui import GameUI
from cogs.games.astrobirdz import lessons, pictures, prompts, rulebook, text
from cogs.games.astrobirdz.commands import Commands
from games.astrobirdz.game import RULES
from games.astrobirdz.view import View
from games.words import translatable

ASTROBIRDZ = GameUI[View](
    rules=RULES,
    number=1,
    colour=0x5B4FCF,
    pitch=translatable(
        "A trick-taking duel: five cards each, a trump colour, and one special rule that changes "
        "every game. For 2 players, or up to 6 as a house rule."
    ),
    credit=translatable("Astrobirdz is by Bill Cobb Productions. Its house deck is our own."),
    commands=Commands,
    lessons=lessons.lessons,
    pages=rulebook.pages,
    pictures=pictures,
    board_text=text.board_text,
    seat_text=text.seat_text,
    hand_text=text.hand_text,
    prompt=prompts.prompt,
    move_in_words=text.move_in_words,
    menu_move=prompts.menu_move,
    why_first=text.why_first,
    gist=text.gist,
)
