"""What cogs share: the way commands and presses are answered. Each is handed what it needs."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from discord import Interaction, app_commands
from discord.app_commands import Choice, locale_str
from discord.ext import commands

from bot.errors import RefusalError
from bot.tables import play
from bot.tables.model import Table
from bot.tables.service import Change, TableService
from cogs.core.answer import Answer, Presenter
from cogs.core.finder import LABEL_LENGTH, TableFinder
from cogs.core.runner import InteractionRunner
from cogs.delivery.venues import venue_of
from cogs.game_ui.ui import ViewT
from cogs.tables.board import PACES
from games.base import AnyGame
from games.words import folded, in_language, translatable

P = ParamSpec("P")
CogT = TypeVar("CogT", bound="Cog")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

# Any label must fit, since clients sometimes send a suggestion's label in place of its value.
Typed = app_commands.Range[str, 1, LABEL_LENGTH]
GAME_HELP = translatable("Which game")  # An option called `game` gets the games as choices.
PACE_CHOICES = [Choice(name=locale_str(name), value=str(pace)) for pace, name in PACES.items()]
_MOST_CHOICES = 25
# A command with these is offered only in servers that have installed the app.
IN_SERVERS: Mapping[str, Any] = {
    "allowed_contexts": app_commands.AppCommandContext(
        guild=True, dm_channel=False, private_channel=False
    ),
    "allowed_installs": app_commands.AppInstallationType(guild=True, user=False),
}


def answered(
    command: Callable[Concatenate[CogT, Answer, P], Awaitable[None]],
) -> Callable[Concatenate[CogT, Interaction, P], Coroutine[Any, Any, None]]:
    """Hand a slash command an Answer in place of its interaction."""

    @wraps(command)
    async def callback(
        self: CogT, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        await self.runner.run(interaction, lambda answer: command(self, answer, *args, **kwargs))

    return callback


def suggesting(
    labels: Callable[[CogT, Interaction], Awaitable[Mapping[str, str]]],
) -> Callable[[CogT, Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    """Make an autocomplete of a method that gives each value's label, in the caller's language."""

    async def callback(self: CogT, interaction: Interaction, typed: str) -> list[Choice[str]]:
        wanted = folded(typed.strip())
        try:
            with in_language((await self.runner.readers.of(interaction)).language):
                offered = await labels(self, interaction)
        except RefusalError:
            return []
        return [
            Choice(name=label[:LABEL_LENGTH], value=value)
            for value, label in offered.items()
            if wanted in folded(label) or wanted.removesuffix("s") in value
        ][:_MOST_CHOICES]

    callback.__qualname__ = labels.__qualname__  # discord.py recognises a method by this.
    return callback


def pressed(
    action: str, private: bool = False, repeatable: bool = False
) -> Callable[[Handler], Handler]:
    """Mark the method that a button's action goes to. It takes an Answer and the id's numbers.

    A `private` action is refused on a public message, where only a forged press could ask for it.
    A `repeatable` one does nothing more if its request is replayed, so it needs no guard.
    """

    def mark(handler: Handler) -> Handler:
        handler.__dict__.update(action=action, private=private, repeatable=repeatable)
        return handler

    return mark


@dataclass(eq=False)
class Cog(commands.Cog):
    runner: InteractionRunner


@dataclass(eq=False)
class TableCog(Cog):
    finder: TableFinder
    presenter: Presenter

    @property
    def tables(self) -> TableService:
        return self.presenter.tables

    async def change_pressed(self, answer: Answer, table_id: int, change: Change) -> None:
        """Store a change to the table that a button names, and answer by showing it."""
        await self.presenter.change(answer, await self.finder.pressed(answer, table_id), change)

    async def table_labels(self, interaction: Interaction) -> Mapping[str, str]:
        return await self.finder.labels(interaction.user.id)


def table_option(command: Handler) -> Handler:
    """Describe a command's `table` option, and suggest the caller's tables for it."""
    app_commands.describe(table=translatable("Which of your tables, if you have several"))(command)
    return app_commands.autocomplete(table=suggesting(TableCog.table_labels))(command)


@dataclass(eq=False)
class GameCog(TableCog, commands.GroupCog, Generic[ViewT]):
    """The base of one game's group of move commands."""

    rules: AnyGame

    async def move(self, answer: Answer, named: str | None, choose: Callable[[ViewT], str]) -> None:
        """Make the move that `choose` gives for the caller's view."""

        def change(table: Table, now: float) -> Table:
            move = choose(self._view_to_act(table, answer.user_id))
            return play.move(table, answer.user_id, move, None, now)

        table = await self.finder.find(answer, named, self.rules)
        await self.presenter.change(answer, table, change)

    async def take_back(self, answer: Answer, named: str | None) -> None:
        table = await self.finder.find(answer, named, self.rules)
        await self.presenter.change(answer, table, answer.does(play.take_back, None))

    async def view_to_act(self, interaction: Interaction) -> ViewT:
        """Return the caller's view for an autocomplete, or refuse if it is not their turn."""
        user_id, named = interaction.user.id, interaction.namespace.table
        table = await self.finder.meant_by(user_id, venue_of(interaction), named, self.rules)
        return self._view_to_act(table, user_id)

    def _view_to_act(self, table: Table, user_id: int) -> ViewT:
        match, seat = play.require_turn(table, user_id)
        return cast(ViewT, match.view(seat))  # The finder returns only tables of this game.
