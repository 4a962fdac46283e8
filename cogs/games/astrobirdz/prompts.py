"""The taps of Astrobirdz: a power, then one tap a card."""

from collections.abc import Sequence

from discord import ButtonStyle

from cogs.game_ui.prompt import BACK, Choice, Icons, Menu, Prompt, in_rows
from cogs.games.astrobirdz.text import icon, move_in_words
from games.astrobirdz.moves import GO_FIRST, cards_in, exchange_move, play_move
from games.astrobirdz.narration import rule_in_words
from games.astrobirdz.view import View


def prompt(view: View, picked: str | None, icons: Icons) -> Prompt:
    if view.phase == "play":
        return _cards(view, icons)
    stakes = (
        f"{view.turned.colour.capitalize()} is trump, so it beats every other colour. "
        f"Each trick is 1 point, with {rule_in_words(view.rule)}."
    )
    other = "your opponent" if len(view.hand_sizes) == 2 else "the next player"
    if picked and picked != GO_FIRST:
        swap = "one card" if len(cards_in(picked)) == 1 else "two cards"
        text = (
            f"{stakes}\n**{move_in_words(picked).capitalize()}?** "
            f"You draw {swap} at random from {other}, who then leads."
        )
        return Prompt(text, [[Choice("Exchange", "move", picked, style=ButtonStyle.success), BACK]])
    text = (
        f"{stakes}\n**Choose your Berzerkerbirdz power:** go first, or exchange one or two cards "
        f"for random ones from {other}."
    )
    cards = [(str(card), icon(view, card, icons)) for card in view.hand]
    first = Choice("Go first", "move", GO_FIRST, style=ButtonStyle.primary)
    return Prompt(text, [[first], Menu("Or exchange one or two cards", cards, 2)])


def _cards(view: View, icons: Icons) -> Prompt:
    choices = [
        Choice(str(card), "move", play_move(card), icon(view, card, icons), ButtonStyle.primary)
        if play_move(card) in view.legal
        else Choice(str(card), "nothing", emoji=icon(view, card, icons))
        for card in dict.fromkeys(view.hand)
    ]
    if not view.trick:
        text = "**Lead any card.** The highest of its colour wins, unless a trump is played."
    elif any(card.colour == view.trick[0].colour for card in view.hand):
        text = f"**Play a card.** {str(view.trick[0]).capitalize()} was led, so follow its colour."
    elif any(card.colour == view.turned.colour for card in view.hand):
        text = f"**Play any card.** You have no {view.trick[0].colour}, so only a trump can win."
    else:
        lacking = " or ".join(dict.fromkeys((view.trick[0].colour, view.turned.colour)))
        text = f"**Play any card.** You have no {lacking}, so you can't win this trick."
    return Prompt(text, in_rows(choices, 3))


def menu_move(view: View, chosen: Sequence[int]) -> str:
    return exchange_move(card for index, card in enumerate(view.hand) if index in chosen)
