"""CuBirds behind the GameUI interface."""

from cogs.game_ui.ui import GameUI
from cogs.games.cubirds import lessons, pictures, prompts, rulebook, text
from cogs.games.cubirds.commands import Commands
from games.cubirds.game import RULES
from games.cubirds.view import View
from games.words import translatable

CUBIRDS = GameUI[View](
    rules=RULES,
    number=0,
    colour=0x2F8F83,
    pitch=translatable(
        "Surround birds on the fence, gather flocks, and be first to collect seven species, or "
        "three each of two. For 2 to 5 players."
    ),
    credit=translatable("CuBirds is by Stefan Alexander."),
    commands=Commands,
    lessons=lessons.lessons,
    pages=rulebook.pages,
    pictures=pictures,
    board_text=text.board_text,
    seat_text=text.seat_text,
    hand_text=text.hand_text,
    prompt=prompts.prompt,
    move_in_words=text.move_in_words,
    hand_shows=lambda view: view.hand,
    looks=prompts.LOOKS,
    look_ahead=prompts.look_ahead,
    gist=text.gist,
)
