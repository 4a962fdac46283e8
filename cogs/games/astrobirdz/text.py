"""Astrobirdz as text, which is enough to play by."""

from itertools import groupby

from cogs.game_ui.prompt import Icons
from cogs.games.astrobirdz.suits import suit_emoji, suit_of
from cogs.pictures.markers import SEAT_MARKERS
from games.astrobirdz.cards import Card
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.names import card_in_words, cards_in_words, colour_in_words
from games.astrobirdz.narration import rule_in_words
from games.astrobirdz.view import View
from games.words import tr, tr_plural


def icon(view: View, card: Card, icons: Icons) -> str:
    colours = view.colours
    uploaded = icons.get(f"astrobirdz_{suit_of(card.colour, colours).tint}")
    return uploaded or suit_emoji(card.colour, colours)


def card_text(view: View, card: Card, icons: Icons) -> str:
    return f"{icon(view, card, icons)} {card_in_words(card)}".replace(" ", "\u00a0")


def board_text(view: View, icons: Icons) -> str:
    players = len(view.hand_sizes)
    turned = card_text(view, view.turned, icons)
    lines = [
        tr(
            "**Trump: {colour}** (from {card})",
            colour=colour_in_words(view.turned.colour),
            card=turned,
        ),
        tr("**Special rule:** {bonus}.", bonus=rule_in_words(view.rule)),
    ]
    if view.series_length > 1:
        lines.insert(
            0, tr("Hand {number} of {total}", number=view.hand_number, total=view.series_length)
        )
    if view.trick:
        played = (
            # The marker comes last: just before a card, it would read as the card's colour.
            tr(
                "{card} by {name}",
                card=card_text(view, card, icons),
                name=SEAT_MARKERS[(view.leader + order) % players],
            )
            for order, card in enumerate(view.trick)
        )
        lines.append(tr("**On the table:** {cards}", cards=", ".join(played)))
    return "\n".join(lines)


def seat_text(view: View, seat: int) -> str:
    points = tr_plural("{count} point", "{count} points", view.scores[seat])
    tricks = tr_plural("{count} trick", "{count} tricks", view.tricks[seat])
    return f"{points} · {tricks}"


def hand_text(view: View, icons: Icons) -> str:
    """A line for each colour, since that is what must be followed."""
    runs = [list(run) for _, run in groupby(view.hand, lambda card: card.colour)]
    lines = (f"{icon(view, run[0], icons)} {', '.join(map(card_in_words, run))}" for run in runs)
    return "\n".join(lines) or tr("No cards.")


def move_in_words(move: str) -> str:
    if move == GO_FIRST:
        return tr("Go first")
    cards = cards_in_words(cards_in(move))
    if move.startswith("play"):
        return tr("Play {card}", card=cards)
    return tr("Exchange {cards}", cards=cards)
