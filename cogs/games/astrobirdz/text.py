"""Astrobirdz as text, which is enough to play by."""

from collections.abc import Sequence
from itertools import groupby

from cogs.game_ui.gist import Gist, Weight, new_hand
from cogs.game_ui.icons import Icons
from cogs.games.astrobirdz.suits import suit_of
from games.astrobirdz.cards import Card
from games.astrobirdz.events import Event, Exchange, NewHand, Trick
from games.astrobirdz.moves import GO_FIRST, cards_in
from games.astrobirdz.names import card_in_words, cards_in_words, colour_in_words
from games.astrobirdz.narration import narrate, rule_in_words
from games.astrobirdz.view import View
from games.base import FirstBy
from games.words import tr, tr_plural


def icon(view: View, card: Card, icons: Icons) -> str:
    suit = suit_of(card.colour, view.colours)
    return icons.get(f"astrobirdz_{suit.tint}") or suit.emoji


def _with_icon(view: View, card: Card, words: str, icons: Icons | None) -> str:
    return words if icons is None else f"{icon(view, card, icons)}\u00a0{words}"


def card_text(view: View, card: Card, icons: Icons | None) -> str:
    return _with_icon(view, card, card_in_words(card).replace(" ", "\u00a0"), icons)


def board_text(view: View, names: Sequence[str], icons: Icons | None) -> str:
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
        cards = _played(view, view.trick, view.leader, names, icons)
        lines.append(tr("**On the table:** {cards}", cards=cards))
    earlier = view.finished_hands[-1].last_trick if view.finished_hands else None
    if last := view.last_trick or earlier:
        cards = _played(view, last.cards, last.leader, names, icons)
        won = tr("**Last trick**, won by {name}: {cards}", name=names[last.winner], cards=cards)
        lines.append(won)
    return "\n".join(lines)


def why_first(view: View, names: Sequence[str], by: FirstBy | None) -> str:
    if view.phase != "power":
        return ""
    name = names[view.chooser]
    if view.hand_number > 1:
        return tr("{name} picks the power, as nobody has fewer points.", name=name)
    reasons = {
        "experience": tr("{name} picks the power, as the newer player.", name=name),
        "lot": tr("{name} picks the power, by the luck of the draw.", name=name),
        "rotation": tr("{name} picks the power, which passes round in rematches.", name=name),
        "least": tr("{name} picks the power, having had it least so far.", name=name),
    }
    return reasons[by] if by else ""


def _played(
    view: View, cards: Sequence[Card], leader: int, names: Sequence[str], icons: Icons | None
) -> str:
    # The name comes last: just before a card, its marker would read as the card's colour.
    return ", ".join(
        tr("{card} by {name}", card=card_text(view, card, icons), name=names[seat % len(names)])
        for seat, card in enumerate(cards, leader)
    )


def seat_text(view: View, seat: int) -> str:
    parts = [
        tr_plural("{count} point", "{count} points", view.scores[seat]),
        tr_plural("{count} trick", "{count} tricks", view.tricks[seat]),
    ]
    if view.series_length > 1 and view.finished_hands:
        points = ", ".join(str(hand.points[seat]) for hand in view.finished_hands)
        parts.append(tr("hand by hand: {points}", points=points))
    return " · ".join(parts)


def hand_text(view: View, icons: Icons | None) -> str:
    """A line for each colour, since that is what must be followed."""
    runs = [list(run) for _, run in groupby(view.hand, lambda card: card.colour)]
    lines = (_with_icon(view, run[0], ", ".join(map(card_in_words, run)), icons) for run in runs)
    return "\n".join(lines) or tr("No cards.")


def move_in_words(move: str) -> str:
    if move == GO_FIRST:
        return tr("Go first")
    cards = cards_in_words(cards_in(move))
    if move.startswith("play"):
        return tr("Play {card}", card=cards)
    return tr("Exchange {cards}", cards=cards)


def gist(events: Sequence[Event], headline: str, names: Sequence[str]) -> Gist:
    if any(isinstance(event, NewHand) for event in events):
        return new_hand(headline)
    if exchange := next((event for event in events if isinstance(event, Exchange)), None):
        return Gist(Weight.OWN_CARDS, f"{headline}\n{narrate(exchange, names)}")
    scores = any(isinstance(event, Trick) for event in events)
    return Gist(Weight.SCORING if scores else Weight.ORDINARY, headline)
