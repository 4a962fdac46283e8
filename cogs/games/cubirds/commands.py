"""`/cubirds`: every move as a slash command."""

from discord import Interaction, app_commands
from discord.app_commands import Range

from bot.errors import RefusalError
from cogs.core.answer import Answer
from cogs.core.cog import GameCog, Typed, answered, suggesting, table_option
from cogs.games.cubirds.prompts import passes_up_win
from games.cubirds.moves import DRAW, FLOCKS, LAYS, NO_DRAW, NO_FLOCK, parse
from games.cubirds.names import birds_in_words
from games.cubirds.species import IDS
from games.cubirds.view import View
from games.words import tr, translatable

_SURE_HELP = translatable("Do it even though another flock would win the game")


def _unless_it_loses_a_win(view: View, move: str, sure: bool) -> str:
    if passes_up_win(view, move) and not sure:
        raise RefusalError(
            tr(
                "You have a flock that wins the game: `/hand` shows it. "
                "To pass it up, send this command again with `sure:True`."
            )
        )
    return move


class Commands(GameCog[View], name="cubirds", description=translatable("Make a move in CuBirds")):
    @app_commands.command(
        description=translatable("Lay all your birds of one species at one end of a row")
    )
    @app_commands.describe(
        species=translatable("The birds to lay"),
        row=translatable("1 to 4, from the top"),
        side=translatable("Which end"),
    )
    @app_commands.choices(
        side=[
            app_commands.Choice(name=translatable("left"), value="left"),
            app_commands.Choice(name=translatable("right"), value="right"),
        ]
    )
    @table_option
    @answered
    async def lay(
        self,
        answer: Answer,
        species: Typed,
        row: Range[int, 1, 4],
        side: str,
        table: Typed | None = None,
    ) -> None:
        await self.move(answer, table, lambda view: f"lay {species} {row} {side}")

    @app_commands.command(description=translatable("Draw two cards, after a lay that took nothing"))
    @table_option
    @answered
    async def draw(self, answer: Answer, table: Typed | None = None) -> None:
        await self.move(answer, table, lambda view: DRAW)

    @app_commands.command(
        description=translatable("Turn a flock in your hand into birds for your collection")
    )
    @app_commands.describe(species=translatable("The birds to flock"), sure=_SURE_HELP)
    @table_option
    @answered
    async def flock(
        self, answer: Answer, species: Typed, sure: bool = False, table: Typed | None = None
    ) -> None:
        move = parse(f"flock {species}")
        await self.move(answer, table, lambda view: _unless_it_loses_a_win(view, move, sure))

    @app_commands.command(
        name="pass", description=translatable("Decline the draw or the flock on offer")
    )
    @app_commands.describe(sure=_SURE_HELP)
    @table_option
    @answered
    async def decline(self, answer: Answer, sure: bool = False, table: Typed | None = None) -> None:
        def move(view: View) -> str:
            return _unless_it_loses_a_win(view, NO_DRAW if view.phase == "draw" else NO_FLOCK, sure)

        await self.move(answer, table, move)

    @app_commands.command(
        description=translatable("Take back your lay, if it turned up no new cards")
    )
    @table_option
    @answered
    async def undo(self, answer: Answer, table: Typed | None = None) -> None:
        await self.take_back(answer, table)

    @lay.autocomplete("species")
    @suggesting
    async def _birds_to_lay(self, interaction: Interaction) -> dict[str, str]:
        view = await self.view_to_act(interaction)
        birds = sorted({LAYS[move].bird for move in view.legal if move in LAYS})
        return {IDS[bird]: birds_in_words(bird, view.hand[bird]) for bird in birds}

    @flock.autocomplete("species")
    @suggesting
    async def _birds_to_flock(self, interaction: Interaction) -> dict[str, str]:
        view = await self.view_to_act(interaction)
        birds = [FLOCKS[move] for move in view.legal if move in FLOCKS]
        return {IDS[bird]: birds_in_words(bird, view.hand[bird]) for bird in birds}
