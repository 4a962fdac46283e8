"""Votes: to stop, to pause, and to go casual."""

from dataclasses import dataclass

from discord import app_commands

from bot.errors import DamagedTableError
from bot.rulings import Ruling, Rulings
from bot.servers.store import GuildStore
from bot.tables import presence, votes
from bot.tables.model import Table
from bot.tables.store import TableStore
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, Typed, answered, pressed, table_option
from cogs.core.roster import caller
from cogs.core.server_rules import require_server_hints
from cogs.messages.draft import Draft
from cogs.messages.text import place
from games.words import tr, tr_plural, translatable


@dataclass(eq=False)
class Votes(TableCog):
    store: TableStore
    guilds: GuildStore
    rulings: Rulings

    @app_commands.command(description=translatable("Ask to end the game with no result"))
    @table_option
    @answered
    async def stop(self, answer: Answer, table: Typed | None = None) -> None:
        try:
            found = await self.finder.to_stop(answer, table)
        except DamagedTableError as error:
            await self.store.set_aside(error.table_id)
            await answer.say(tr("That table's saved game was damaged, so I have closed it."))
            return
        here = answer.venue.guild_id is not None and found.channel_id == answer.venue.channel_id
        moderator = here and answer.interaction.permissions.manage_messages
        if moderator and answer.user_id not in found.user_ids:
            ruling = Ruling(found.guild_id or 0, answer.user_id, table_id=found.id)
            await self.rulings.require_may_stop(ruling)
        after = await self.tables.change(
            found.id, lambda t, now: presence.stop(t, caller(answer), moderator, now)
        )
        if after.is_open and after.seat_of(answer.user_id) is None:
            await answer.say(tr("The channel is free. That player's game goes on privately."))
        elif after.is_open:
            await answer.say(_vote_is_in(after))
        elif after.status == "finished":
            await answer.say(tr("That game was held up, so those who waited have won it."))
        elif after.match is None:
            await answer.say(tr("The lobby is closed."))
        else:
            await answer.say(tr("You stopped {place}. Nobody wins it.", place=place(after)))

    @app_commands.command(description=translatable("Ask the other players to pause the game"))
    @table_option
    @answered
    async def pause(self, answer: Answer, table: Typed | None = None) -> None:
        found = await self.finder.find(answer, table, prefer_waiting=False)
        after = await self.tables.change(found.id, answer.does(votes.ask, "pause"))
        await answer.say(
            _vote_is_in(after)
            if after.voting.vote
            else tr("Paused. Any player can tap **Resume**.")
        )

    @pressed("go-casual", private=True)
    async def go_casual(self, answer: Answer, table_id: int) -> None:
        await require_server_hints(self.guilds, await self.finder.pressed(answer, table_id))
        after = await self.tables.change(table_id, answer.does(votes.ask, "casual"))
        text = (
            _vote_is_in(after) if after.voting.vote else tr("The game is now casual, with hints.")
        )
        await answer.update(Draft(text))

    @pressed("vote")
    async def vote(self, answer: Answer, table_id: int, number: int, agrees: int) -> None:
        await self.finder.pressed(answer, table_id)
        await self.tables.change(table_id, answer.does(votes.answer, number, bool(agrees)))
        await answer.defer()

    @pressed("resume")
    async def resume(self, answer: Answer, table_id: int) -> None:
        await self.change_pressed(answer, table_id, answer.does(votes.resume))


def _vote_is_in(table: Table) -> str:
    assert table.voting.vote
    return tr_plural(
        "Your vote is in. It passes when {count} more player taps **Agree**.",
        "Your vote is in. It passes when {count} more players tap **Agree**.",
        votes.needed(table, table.voting.vote.question) - len(table.voting.vote.agreed),
    )
