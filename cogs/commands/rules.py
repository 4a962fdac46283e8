"""`/rules`: a game's rules, in short private pages."""

from discord import ButtonStyle, app_commands

from cogs.games.registry import FACES
from cogs.interactions.answer import Answer
from cogs.interactions.cog import GAME_CHOICES, Cog, answered, pressed
from cogs.learning.courses import COURSES, Course, course_for, numbered
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, button
from games.registry import GAMES


class Rules(Cog):
    @app_commands.command(description="Read a game's rules, in a few short pages")
    @app_commands.describe(game="Which game")
    @app_commands.choices(game=GAME_CHOICES)
    @answered
    async def rules(self, answer: Answer, game: str) -> None:
        await answer.private(_page_draft(course_for(game), 0))

    @pressed("rules")
    async def turn_to(self, answer: Answer, course: int, page: int) -> None:
        self.require_private(answer)
        await answer.update(_page_draft(numbered(COURSES, course), page))


def _page_draft(course: Course, number: int) -> Draft:
    page, count = numbered(course.pages, number), len(course.pages)
    embed = Embed(
        title=f"{GAMES[course.game].name} · {page.title}",
        text=page.text,
        colour=FACES[course.game].colour,
        footer=f"Page {number + 1} of {count}",
        picture=page.picture,
    )
    back, on = (address("rules", course.number, (number + by) % count) for by in (-1, 1))
    turning = [
        button("Previous", back, emoji="◀️", disabled=number == 0),
        button("Next", on, ButtonStyle.primary, "▶️", disabled=number + 1 == count),
    ]
    learn = button("Learn by playing", address("learn", course.number, 0), emoji="🎓")
    return Draft(embeds=[embed], rows=[turning, [learn]])
