"""What cogs share: the way commands and presses are answered, and finding a table."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, TypeVar, cast

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.client import Birdtable
from bot.errors import RefusalError
from bot.table_service import Change
from bot.tables import play
from bot.tables.model import Table
from cogs.desk import Desk
from cogs.interactions.answer import Answer
from cogs.interactions.finder import find_table
from cogs.interactions.presenter import Presenter
from cogs.interactions.router import UNKNOWN_BUTTON
from cogs.messages.text import plain
from games.match import Match
from games.registry import GAMES

P = ParamSpec("P")
CogT = TypeVar("CogT", bound="Cog")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

Typed = app_commands.Range[str, 1, 60]
TABLE_HELP = "Which of your tables, if you have several"
GAME_CHOICES = [Choice(name=game.name, value=game.id) for game in GAMES.values()]
_MOST_CHOICES = 25


def answered(
    command: Callable[Concatenate[CogT, Answer, P], Awaitable[None]],
) -> Callable[Concatenate[CogT, Interaction, P], Coroutine[Any, Any, None]]:
    """Hand a slash command an Answer in place of its interaction."""

    @wraps(command)
    async def callback(
        self: CogT, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        answer = Answer(self.desk, interaction)
        await answer.run(lambda: command(self, answer, *args, **kwargs))

    return callback


def pressed(action: str) -> Callable[[Handler], Handler]:
    """Mark the method that a button's action goes to. It takes an Answer and the id's numbers."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__["action"] = action
        return handler

    return mark


def suggestions(typed: str, labels: Mapping[str, str]) -> list[Choice[str]]:
    """Autocomplete choices, from each value's label."""
    wanted = typed.strip().lower()
    return [
        Choice(name=label[:100], value=value)
        for value, label in labels.items()
        if wanted in label.lower() or wanted.removesuffix("s") in value
    ][:_MOST_CHOICES]


async def table_choices(interaction: Interaction, typed: str) -> list[Choice[str]]:
    user_id, client = interaction.user.id, cast(Birdtable, interaction.client)
    try:
        tables = await client.services.store.seated(user_id)
    except RefusalError:
        return []
    labels = {}
    for table in sorted(tables, key=lambda t: t.waiting_for != t.seat_of(user_id)):
        others = ", ".join(plain(seat.name) for seat in table.seats if seat.user_id != user_id)
        channel = getattr(client.get_channel(table.channel_id), "name", None)
        where = f" in #{channel[:25]}" if channel else ""
        turn = "Your turn: " if table.waiting_for == table.seat_of(user_id) else ""
        labels[str(table.id)] = f"{turn}{table.rules.name}{where} with {others or 'nobody yet'}"
    return suggestions(typed, labels)


class Cog(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self.desk, self.services, self.presenter = desk, desk.services, Presenter(desk)

    async def find(
        self,
        answer: Answer,
        named: str | None,
        game: str | None = None,
        prefer_waiting: bool = True,
    ) -> Table:
        where = (answer.user_id, answer.guild_id, answer.channel_id)
        table = await find_table(self.services, *where, named, game, prefer_waiting)
        answer.table_id = table.id
        return table

    async def respond(self, answer: Answer, table: Table, change: Change) -> Table:
        """Store a change, and answer by showing it."""
        tables = self.services.tables
        return await self.presenter.respond(answer, table, lambda: tables.change(table.id, change))

    @staticmethod
    def require_private(answer: Answer) -> None:
        """A forged press on a public message must never turn it into something private."""
        if answer.pressed_in_public:
            raise RefusalError(UNKNOWN_BUTTON)

    async def turn_pressed(self, answer: Answer, table_id: int, step: int) -> tuple[Table, int]:
        """The table and the presser's seat, if the pressed hand is theirs and still current."""
        self.require_private(answer)
        table = await self.presenter.table_pressed(answer, table_id)
        return table, play.require_turn(table, answer.user_id, step)[1]

    async def last_finished(self, answer: Answer) -> tuple[Table, Match]:
        where = (answer.user_id, answer.guild_id, answer.channel_id)
        table = await self.services.store.last_finished(*where)
        if table is None or table.match is None:
            raise RefusalError(
                "You have no finished game here. A game is secret until it ends, and is then kept "
                f"for {self.services.settings.keep_games_days} days."
            )
        answer.table_id = table.id
        return table, table.match


class GameCog(Cog, commands.GroupCog):
    """The base of one game's group of move commands."""

    game: ClassVar[str]

    async def move(self, answer: Answer, named: str | None, choose: Callable[[Any], str]) -> None:
        """Make the move that `choose` gives for the caller's view."""

        def change(table: Table, now: float) -> Table:
            match, seat = play.require_turn(table, answer.user_id)
            return play.move(table, answer.user_id, choose(match.view(seat)), None, now)

        await self.respond(answer, await self.find(answer, named, self.game), change)

    async def take_back(self, answer: Answer, named: str | None) -> None:
        table = await self.find(answer, named, self.game)
        await self.respond(
            answer, table, lambda t, now: play.take_back(t, answer.user_id, None, now)
        )

    async def view_to_act(self, interaction: Interaction) -> Any:
        """For autocomplete: the caller's view if it is their turn, else None."""
        user_id = interaction.user.id
        where = (user_id, interaction.guild_id, interaction.channel_id or 0)
        try:
            table = await find_table(self.services, *where, interaction.namespace.table, self.game)
            match, seat = play.require_turn(table, user_id)
        except RefusalError:
            return None
        return match.view(seat)
