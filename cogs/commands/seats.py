"""Leaving, coming back, taking an offered win, and stopping."""

from discord import app_commands

from bot.errors import UnreadableTableError
from bot.tables import presence
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TABLE_HELP, Cog, Typed, answered, pressed, table_choices
from cogs.messages.text import place
from games.words import counted


class Seats(Cog):
    @app_commands.command(
        description="Give up your seat; in a game, the autopilot takes your cards"
    )
    @app_commands.describe(table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def leave(self, answer: Answer, table: Typed | None = None) -> None:
        found = await self.find(answer, table, prefer_waiting=False)
        left = await self.services.tables.change(
            found.id, lambda t, now: presence.leave(t, answer.user_id, now)
        )
        if not left.is_open:
            sequel = " Nobody else was there, so the table has closed."
        else:
            sequel = " The autopilot has your cards." if left.match else ""
        await answer.say(f"You left {place(left)}.{sequel}")

    @app_commands.command(description="End the game with no result, or vote to")
    @app_commands.describe(table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def stop(self, answer: Answer, table: Typed | None = None) -> None:
        try:
            found = await self.find(answer, table, prefer_waiting=False)
        except UnreadableTableError as error:
            await self.services.store.set_aside(error.table_id)
            await answer.say("That table's saved game was damaged, so I have closed it.")
            return
        here = answer.guild_id is not None and found.channel_id == answer.channel_id
        moderator = here and answer.interaction.permissions.manage_messages
        after = await self.services.tables.change(
            found.id, lambda t, now: presence.stop(t, answer.user_id, moderator, now)
        )
        if after.is_open:
            more = counted(presence.votes_needed(after) - len(after.stop_votes), "more player")
            await answer.say(f"Your vote is in. The game ends when `/stop` is used by {more}.")
        else:
            await answer.say(f"You stopped {place(after)}. It counts for nothing.")

    @pressed("back")
    async def back(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        await self.respond(answer, table, lambda t, now: presence.come_back(t, answer.user_id, now))

    @pressed("win")
    async def take_win(self, answer: Answer, table_id: int) -> None:
        table = await self.presenter.table_pressed(answer, table_id)
        await self.respond(answer, table, lambda t, now: presence.take_win(t, answer.user_id, now))
