"""Leaving, coming back, taking an offered win, and stopping."""

from dataclasses import dataclass

from discord import app_commands

from bot.errors import DamagedTableError
from bot.storage.tables import TableStore
from bot.table_service import TableService
from bot.tables import presence
from cogs.interactions.answer import Answer
from cogs.interactions.cog import TABLE_HELP, TableCog, Typed, answered, pressed, table_choices
from cogs.messages.text import place
from games.words import tr, tr_plural, translatable


@dataclass(eq=False)
class Seats(TableCog):
    store: TableStore
    tables: TableService

    @app_commands.command(
        description=translatable("Give up your seat; in a game, the autopilot takes your cards")
    )
    @app_commands.describe(table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def leave(self, answer: Answer, table: Typed | None = None) -> None:
        found = await self.finder.find(answer, table, prefer_waiting=False)
        left = await self.tables.change(
            found.id, lambda t, now: presence.leave(t, answer.user_id, now)
        )
        if not left.is_open:
            text = tr(
                "You left {place}. Nobody else was there, so the table has closed.",
                place=place(left),
            )
        elif left.match:
            text = tr("You left {place}. The autopilot has your cards.", place=place(left))
        else:
            text = tr("You left {place}.", place=place(left))
        await answer.say(text)

    @app_commands.command(description=translatable("End the game with no result, or vote to"))
    @app_commands.describe(table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def stop(self, answer: Answer, table: Typed | None = None) -> None:
        try:
            found = await self.finder.find(answer, table, prefer_waiting=False)
        except DamagedTableError as error:
            await self.store.set_aside(error.table_id)
            await answer.say(tr("That table's saved game was damaged, so I have closed it."))
            return
        here = answer.venue.guild_id is not None and found.channel_id == answer.venue.channel_id
        moderator = here and answer.interaction.permissions.manage_messages
        after = await self.tables.change(
            found.id, lambda t, now: presence.stop(t, answer.user_id, moderator, now)
        )
        if after.is_open:
            await answer.say(
                tr_plural(
                    "Your vote is in. The game ends when `/stop` is used by {count} more player.",
                    "Your vote is in. The game ends when `/stop` is used by {count} more players.",
                    presence.votes_needed(after) - len(after.stop_votes),
                )
            )
        else:
            await answer.say(tr("You stopped {place}. It counts for nothing.", place=place(after)))

    @pressed("back")
    async def back(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self.presenter.change(
            answer, table, lambda t, now: presence.come_back(t, answer.user_id, now)
        )

    @pressed("win")
    async def take_win(self, answer: Answer, table_id: int) -> None:
        table = await self.finder.pressed(answer, table_id)
        await self.presenter.change(
            answer, table, lambda t, now: presence.take_win(t, answer.user_id, now)
        )
