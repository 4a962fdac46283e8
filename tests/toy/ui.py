"""Crumbs in Discord."""

from discord import app_commands

from cogs.core.cog import GameCog, answered
from cogs.game_ui.lesson import Lesson, Page, Step
from cogs.game_ui.prompt import Choice, Prompt
from cogs.game_ui.ui import GameUI
from cogs.pictures import pieces, theme
from cogs.pictures.canvas import Canvas
from cogs.pictures.picture import BARE
from tests.toy.game import Crumbs

RULES = Crumbs()


class Commands(GameCog, name="crumbs", description="Make a move in Crumbs"):
    @app_commands.command(description="Peck some crumbs")
    @answered
    async def peck(self, answer, count: app_commands.Range[int, 1, 2]):
        await self.move(answer, None, lambda view: f"peck {count}")

    @app_commands.command(description="Try to take a peck back")
    @answered
    async def undo(self, answer):
        await self.take_back(answer, None)


def _sign(text):
    canvas = Canvas(100, theme.INK)
    canvas.centre(pieces.label(text, 40, theme.CREAM, theme.INK), theme.WIDTH // 2, 50)
    return canvas.png()


class Pictures:
    @staticmethod
    def board(view, overlay=BARE):
        return _sign(f"{view.left} left")

    @staticmethod
    def hand(view, overlay=BARE):
        return _sign(f"{view.eaten[view.seat]} eaten")

    @staticmethod
    def closing(view, winners, overlay=BARE, ranking=()):
        return _sign(overlay.name(winners[0]))

    @staticmethod
    def cover():
        return _sign("Crumbs")

    @staticmethod
    def emojis():
        return {}


def _lessons():
    record = {"game": "crumbs", "left": 2, "seats": 2, "moves": []}
    step = Step("Two are left.\n**Take both.**", "peck 2", "Tap **peck 2**.")
    return [Lesson("The last crumb", record, [step], "That is all.")]


CRUMBS = GameUI(
    rules=RULES,
    number=99,
    colour=0xC9935A,
    pitch="Peck one or two. The last crumb wins.",
    credit="Crumbs is as old as sparrows.",
    commands=Commands,
    lessons=_lessons,
    pages=lambda: [Page("the aim", "Get the last crumb.")],
    pictures=Pictures,
    board_text=lambda view, names, icons: f"{view.left} crumbs are left.",
    seat_text=lambda view, seat: f"{view.eaten[seat]} eaten",
    hand_text=lambda view, icons: "A beak.",
    prompt=lambda view, picked, icons: Prompt(
        "**Peck.**", [[Choice(move, "move", move) for move in view.legal]]
    ),
    move_in_words=str.capitalize,
)
