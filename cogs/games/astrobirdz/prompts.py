"""The taps of Astrobirdz: a power, then one tap a card."""

from collections.abc import Sequence

from discord import ButtonStyle

from cogs.game_ui.icons import Icons
from cogs.game_ui.prompt import Choice, Menu, Prompt, back, in_rows
from cogs.games.astrobirdz.text import icon
from games.astrobirdz.moves import GO_FIRST, cards_in, exchange_move, play_move
from games.astrobirdz.names import card_in_words, cards_in_words, colour_in_words
from games.astrobirdz.view import View
from games.words import listed, tr, tr_plural


def prompt(view: View, picked: str | None, icons: Icons) -> Prompt:
    if view.phase == "play":
        return _cards(view, icons)
    other = tr("your opponent") if len(view.hand_sizes) == 2 else tr("the next player")
    if picked and picked != GO_FIRST:
        text = tr_plural(
            "**Exchange {cards}?** You draw one card at random from {player}, who then leads.",
            "**Exchange {cards}?** You draw two cards at random from {player}, who then leads.",
            len(cards_in(picked)),
            cards=cards_in_words(cards_in(picked)),
            player=other,
        )
        confirm = Choice(tr("Exchange"), "move", picked, style=ButtonStyle.success)
        return Prompt(text, [[confirm, back()]])
    text = tr(
        "**Choose your power:** go first, or exchange cards for random ones from {player}.",
        player=other,
    )
    stakes = tr("A trump beats every other colour, and each trick is 1 point.")
    cards = [(card_in_words(card), icon(view, card, icons)) for card in view.hand]
    first = Choice(tr("Go first"), "move", GO_FIRST, style=ButtonStyle.primary)
    menu = Menu(tr("Or exchange one or two cards"), cards, 2)
    return Prompt(text, [[first], menu], spelled_out=f"{stakes}\n{text}")


def _cards(view: View, icons: Icons) -> Prompt:
    choices = [
        Choice(
            card_in_words(card),
            "move",
            play_move(card),
            icon(view, card, icons),
            ButtonStyle.primary,
        )
        if play_move(card) in view.legal
        else Choice(card_in_words(card), "nothing", emoji=icon(view, card, icons))
        for card in dict.fromkeys(view.hand)
    ]
    return Prompt(_what_to_play(view), in_rows(choices, 2))


def _what_to_play(view: View) -> str:
    if not view.trick:
        return tr("**Lead any card.** The highest of its colour wins, unless trumped.")
    led, held = view.trick[0], {card.colour for card in view.hand}
    if led.colour in held:
        return tr("**Play a card.** You must follow {colour}.", colour=colour_in_words(led.colour))
    if view.turned.colour in held:
        return tr(
            "**Play any card.** You have no {colour}, so only a trump can win.",
            colour=colour_in_words(led.colour),
        )
    lacking = map(colour_in_words, dict.fromkeys((led.colour, view.turned.colour)))
    return tr(
        "**Play any card.** You have no {colours}, so you can't win this trick.",
        colours=listed(lacking, "or"),
    )


def menu_move(view: View, chosen: Sequence[int]) -> str:
    return exchange_move(card for index, card in enumerate(view.hand) if index in chosen)
