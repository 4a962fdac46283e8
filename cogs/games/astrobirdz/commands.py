"""`/astrobirdz`: every move as a slash command."""

from discord import Interaction, app_commands

from cogs.core.answer import Answer
from cogs.core.cog import GameCog, Typed, answered, suggesting, table_option
from games.astrobirdz.moves import GO_FIRST, play_move
from games.astrobirdz.names import card_in_words
from games.astrobirdz.view import View
from games.words import folded, translatable


class Commands(
    GameCog[View], name="astrobirdz", description=translatable("Make a move in Astrobirdz")
):
    @app_commands.command(description=translatable("Use your power to lead the first trick"))
    @table_option
    @answered
    async def first(self, answer: Answer, table: Typed | None = None) -> None:
        await self.move(answer, table, lambda view: GO_FIRST)

    @app_commands.command(
        description=translatable("Use your power to swap one or two cards for random ones")
    )
    @app_commands.describe(
        card=translatable("A card to give"),
        second=translatable("Another, if you like"),
    )
    @table_option
    @answered
    async def exchange(
        self, answer: Answer, card: Typed, second: Typed | None = None, table: Typed | None = None
    ) -> None:
        cards = f"{card}, {second}" if second else card
        await self.move(answer, table, lambda view: f"exchange {cards}")

    @app_commands.command(description=translatable("Play a card to the trick"))
    @app_commands.describe(card=translatable("The card, such as pink 7"))
    @table_option
    @answered
    async def play(self, answer: Answer, card: Typed, table: Typed | None = None) -> None:
        await self.move(answer, table, lambda view: f"play {card}")

    @play.autocomplete("card")
    @suggesting
    async def _cards_to_play(self, interaction: Interaction) -> dict[str, str]:
        view = await self.view_to_act(interaction)
        return {str(c): card_in_words(c) for c in view.hand if play_move(c) in view.legal}

    @exchange.autocomplete("card")
    @suggesting
    async def _cards_to_give(self, interaction: Interaction) -> dict[str, str]:
        return _spare_cards(await self.view_to_act(interaction), interaction.namespace.second)

    @exchange.autocomplete("second")
    @suggesting
    async def _second_cards(self, interaction: Interaction) -> dict[str, str]:
        return _spare_cards(await self.view_to_act(interaction), interaction.namespace.card)


def _spare_cards(view: View, other: str | None) -> dict[str, str]:
    cards, taken = list(view.hand) if view.phase == "power" else [], folded(other or "")
    if given := [card for card in cards if taken in (str(card), folded(card_in_words(card)))]:
        cards.remove(given[0])
    return {str(card): card_in_words(card) for card in cards}
