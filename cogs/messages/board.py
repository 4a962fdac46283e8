"""A dealt game as an embed, worded once for the public table and for every hand."""

from collections.abc import Sequence
from functools import partial

from bot.tables.model import Table
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft, Embed
from cogs.messages.status import hand_button, seat_buttons, seat_tags, status_text, turn_text
from cogs.messages.text import lines, names, paragraphs
from cogs.pictures.picture import Picture
from games.base import View
from games.match import Match
from games.words import listed, tr

_FIELD_LENGTH = 1024
_PUBLIC_EVENTS = 4


def board_draft(table: Table, uis: GameUIs) -> Draft:
    """The public table, from the deal on."""
    row = (hand_button(table.id) if table.is_open else []) + seat_buttons(table, None)
    return Draft(embeds=[board_embed(table, None, uis)], rows=[row] if row else [])


def board_embed(table: Table, seat: int | None, uis: GameUIs, dated: bool = False) -> Embed:
    """The board as that seat, or a spectator, may see it. One that is `dated` will not keep up."""
    ui, match, who = uis[table.game], table.require_dealt(), names(table)
    view = match.view(seat)
    seats = "\n".join(
        f"**{name}**{seat_tags(table, index)} · {ui.seat_text(view, index)}"
        for index, name in enumerate(who)
    )
    turn = table.turns + 1
    status = lines(
        tr("As it stood at turn {turn}.", turn=turn) if dated else turn_text(table, who),
        status_text(table, who, seat),
        table.rules.house_rules(len(who), table.options.game),
    )
    story = _story(match, seat, who)
    return Embed(
        title=tr("{game} · turn {turn}", game=table.rules.name, turn=turn)
        if table.is_open
        else tr("{game} · game over", game=table.rules.name),
        text=paragraphs(status, ui.board_text(view, uis.icons), seats),
        colour=ui.colour,
        fields=[(tr("Last turns"), story)] if story else [],
        picture=_picture(table, ui, match.view(None)),
    )


def _picture(table: Table, ui: GameUI[View], view: View) -> Picture:
    if table.status != "finished":
        return board_picture(ui, view)
    winners = listed(tr("player {number}", number=seat + 1) for seat in table.winners)
    alt = tr("The end of the game: a crown for {names}, above the final standings.", names=winners)
    return Picture("closing.png", alt, partial(ui.pictures.closing, view, table.winners), True)


def board_picture(ui: GameUI[View], view: View) -> Picture:
    alt = tr("The table. {position}", position=without_markup(ui.board_text(view, {})))
    return Picture("board.png", alt, partial(ui.pictures.board, view), public=view.seat is None)


def without_markup(text: str) -> str:
    return text.replace("**", "").replace("\n", ". ").replace("..", ".")[:950]


def _story(match: Match, seat: int | None, who: Sequence[str]) -> str:
    """For a seat, its own last turn and all since. For a spectator, the last few events."""
    told: list[str] = []
    for event in reversed(match.events):
        if not event.seen_by(seat):
            continue
        sentence = match.game.narrate(event, who)
        if len(sentence) + sum(len(line) + 1 for line in told) > _FIELD_LENGTH:
            break
        told.append(sentence)
        if seat is None and len(told) >= min(_PUBLIC_EVENTS, len(who) + 1):
            break
        if seat is not None and event.seen_by(None) and getattr(event, "seat", None) == seat:
            break
    return "\n".join(reversed(told))
