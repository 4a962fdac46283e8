"""Astrobirdz as text, which is enough to play by."""

from itertools import groupby

from cogs.game_ui.prompt import Icons
from cogs.games.astrobirdz.suits import suit_emoji, suit_of
from cogs.pictures.markers import SEAT_MARKERS
from games.astrobirdz.cards import Card
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.narration import rule_in_words
from games.astrobirdz.view import View
from games.words import counted, listed


def icon(view: View, card: Card, icons: Icons) -> str:
    colours = view.colours
    uploaded = icons.get(f"astrobirdz_{suit_of(card.colour, colours).tint}")
    return uploaded or suit_emoji(card.colour, colours)


def card_text(view: View, card: Card, icons: Icons) -> str:
    return f"{icon(view, card, icons)} {card}".replace(" ", "\u00a0")


def board_text(view: View, icons: Icons) -> str:
    players = len(view.hand_sizes)
    turned = card_text(view, view.turned, icons)
    lines = [
        f"**Trump: {view.turned.colour}** (from {turned})",
        f"**Special rule:** {rule_in_words(view.rule)}.",
    ]
    if view.series_length > 1:
        lines.insert(0, f"Hand {view.hand_number} of {view.series_length}")
    if view.trick:
        played = (
            # The marker comes last: just before a card, it would read as the card's colour.
            f"{card_text(view, card, icons)} by {SEAT_MARKERS[(view.leader + order) % players]}"
            for order, card in enumerate(view.trick)
        )
        lines.append(f"**On the table:** {', '.join(played)}")
    return "\n".join(lines)


def seat_text(view: View, seat: int) -> str:
    return f"{counted(view.scores[seat], 'point')} · {counted(view.tricks[seat], 'trick')}"


def hand_text(view: View, icons: Icons) -> str:
    """A line for each colour, since that is what must be followed."""
    runs = [list(run) for _, run in groupby(view.hand, lambda card: card.colour)]
    lines = (f"{icon(view, run[0], icons)} {', '.join(map(str, run))}" for run in runs)
    return "\n".join(lines) or "No cards."


def move_in_words(move: str) -> str:
    if move == GO_FIRST:
        return "go first"
    return f"{move.partition(' ')[0]} {listed(map(str, cards_in(move)))}"
