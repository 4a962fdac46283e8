"""`/astrobirdz`: every move as a slash command."""

from discord import Interaction, app_commands
from discord.app_commands import Choice

from cogs.interactions.answer import Answer
from cogs.interactions.cog import TABLE_HELP, GameCog, Typed, answered, suggestions, table_choices
from games.astrobirdz.moves import GO_FIRST, play_move


class Commands(GameCog, name="astrobirdz", description="Make a move in Astrobirdz"):
    game = "astrobirdz"

    @app_commands.command(description="Use your power to lead the first trick")
    @app_commands.describe(table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def first(self, answer: Answer, table: Typed | None = None) -> None:
        await self.move(answer, table, lambda view: GO_FIRST)

    @app_commands.command(description="Use your power to swap one or two cards for random ones")
    @app_commands.describe(card="A card to give", second="Another, if you like", table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def exchange(
        self, answer: Answer, card: Typed, second: Typed | None = None, table: Typed | None = None
    ) -> None:
        cards = f"{card}, {second}" if second else card
        await self.move(answer, table, lambda view: f"exchange {cards}")

    @app_commands.command(description="Play a card to the trick")
    @app_commands.describe(card="The card, such as pink 7", table=TABLE_HELP)
    @app_commands.autocomplete(table=table_choices)
    @answered
    async def play(self, answer: Answer, card: Typed, table: Typed | None = None) -> None:
        await self.move(answer, table, lambda view: f"play {card}")

    @play.autocomplete("card")
    async def _cards_to_play(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        view = await self.view_to_act(interaction)
        cards = [str(card) for card in view.hand if play_move(card) in view.legal] if view else []
        return suggestions(typed, {card: card for card in cards})

    @exchange.autocomplete("card")
    async def _cards_to_give(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await self._spare_cards(interaction, typed, interaction.namespace.second)

    @exchange.autocomplete("second")
    async def _second_cards(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await self._spare_cards(interaction, typed, interaction.namespace.card)

    async def _spare_cards(
        self, interaction: Interaction, typed: str, other: str | None
    ) -> list[Choice[str]]:
        view = await self.view_to_act(interaction)
        cards = list(map(str, view.hand)) if view and view.phase == "power" else []
        if other and other.lower() in cards:
            cards.remove(other.lower())
        return suggestions(typed, {card: card for card in cards})
