"""The public facts of a table, worded once for the table and for every hand."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from discord import ButtonStyle

from bot.tables import clock, presence
from bot.tables.model import Table
from cogs.game_ui.prompt import Icons
from cogs.games.registry import FACES
from cogs.messages.address import address
from cogs.messages.draft import Embed, Row, button
from cogs.messages.text import countdown, lines, names, paragraphs
from cogs.pictures.picture import Picture
from games.match import Match
from games.words import counted, listed

_FIELD_LENGTH = 1024
_PUBLIC_EVENTS = 4
CLOSINGS = {
    "stopped": "The game was stopped, with no result.",
    "expired": "This table closed because nothing happened for too long.",
    "deserted": "This table closed because everyone had left.",
    "gone": "This table closed because its channel is gone.",
}


def board_embed(table: Table, match: Match, seat: int | None, icons: Icons) -> Embed:
    """The board as that seat, or a spectator, may see it."""
    face, view, who = FACES[table.game], match.view(seat), names(table)
    seats = "\n".join(
        f"**{name}**{_tags(table, index)} · {face.seat_text(view, index)}"
        for index, name in enumerate(who)
    )
    status = lines(
        _status(table, match, who, seat),
        table.rules.house_rules(len(who), {"hands": table.options.hands}),
    )
    story = _story(match, seat, who)
    stage = f"turn {table.turns + 1}" if table.is_open else "game over"
    return Embed(
        title=f"{table.rules.name} · {stage}",
        text=paragraphs(status, face.board_text(view, icons), seats),
        colour=face.colour,
        fields=[("Last turns", story)] if story else [],
        picture=_picture(table, match.view(None)),
    )


def moment(table: Table) -> str:
    """Changes exactly when the public picture does."""
    return f"{table.status}:{table.turns}"


def _picture(table: Table, view: Any) -> Picture:
    face = FACES[table.game]
    if table.status == "finished":
        draw = partial(face.pictures.closing, view, table.winners)
        winners = listed(f"player {seat + 1}" for seat in table.winners)
        alt = f"The end of the game: a crown for {winners}, above the final standings."
        return Picture("closing.png", alt, draw, True)
    return Picture(
        "board.png", board_alt(table.game, view), partial(face.pictures.board, view), True
    )


def board_alt(game: str, view: Any) -> str:
    return f"The table. {without_markup(FACES[game].board_text(view, {}))}"


def without_markup(text: str) -> str:
    return text.replace("**", "").replace("\n", ". ").replace("..", ".")[:1000]


def _tags(table: Table, index: int) -> str:
    seat = table.seats[index]
    tags = []
    if seat.presence != "here":
        tags.append(f"{seat.presence}, on autopilot" if table.is_open else seat.presence)
    if seat.hints:
        tags.append(counted(seat.hints, "hint"))
    return f" ({', '.join(tags)})" if tags else ""


def _status(table: Table, match: Match, who: Sequence[str], seat: int | None) -> str:
    if table.status == "finished":
        return _result(table, match, who)
    if table.to_act is None:
        return f"**{CLOSINGS[table.ending or 'stopped']}**"
    if seat is not None and seat != table.waiting_for and not (table.solo and table.active):
        # A waiting hand is not edited turn by turn, so it names no player and no countdown.
        return (
            "Everyone else has gone: **Take the win**, or play on."
            if seat == table.unopposed
            else ""
        )
    if table.paused:
        return (
            "**Paused: nobody is playing.** Tap **I'm back** to go on. "
            f"Otherwise the table closes {countdown(clock.expires_at(table))}."
        )
    parts = [f"**{who[table.to_act]}** to play"]
    if table.deadline is not None:
        parts[0] += f" · time runs out {countdown(table.deadline)}"
    if table.missed and table.missed[0] + 1 == table.turns:
        parts.append(f"⏰ {who[table.missed[1]]} ran out of time, so the autopilot moved.")
    if table.unopposed is not None:
        parts.append(f"{who[table.unopposed]} is the last one here, and may **Take the win**.")
    if table.stop_votes:
        votes = f"{len(table.stop_votes)} of {presence.votes_needed(table)}"
        parts.append(f"✋ {votes} votes to stop the game. Agree with `/stop`.")
    return lines(*parts)


def verdict(table: Table, match: Match, who: Sequence[str]) -> str:
    if table.ending == "forfeit":
        return f"{who[table.winners[0]]} won, as the last player at the table."
    return match.game.verdict(match.state, who)


def _result(table: Table, match: Match, who: Sequence[str]) -> str:
    parts = [f"🏆 **{verdict(table, match, who)}**"]
    for name, seat in zip(who, table.seats, strict=True):
        if seat.rating:
            before, after = seat.rating
            parts.append(f"{name}: rating {before} → **{after}** ({after - before:+})")
    if table.rematches:
        score = ", ".join(f"{name} {s.wins}" for name, s in zip(who, table.seats, strict=True))
        parts.append(f"Wins after {table.rematches + 1} games: {score}")
    if table.rematch_votes and not table.rematched:
        ready = listed(who[seat] for seat in table.rematch_votes)
        parts.append(
            f"Ready for a rematch: {ready}. The offer ends {countdown(table.rematch_until)}."
        )
    return lines(*parts)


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


def hand_button(table_id: int) -> Row:
    return [button("My hand", address("hand", table_id), ButtonStyle.primary, "🃏")]


def seat_buttons(table: Table, seat: int | None) -> Row:
    """Ways back in or out, for one seat's hand or, with None, for everyone."""
    row: Row = []
    if table.status == "finished":
        if not table.rematched:
            row.append(button("Rematch", address("rematch", table.id), ButtonStyle.success, "🔁"))
        row.append(button("Replay", address("replay", table.id), emoji="🎞️"))
    away = [index for index, each in enumerate(table.seats) if each.presence == "away"]
    if table.is_open and away and seat in (None, *away):
        row.append(button("I'm back", address("back", table.id), ButtonStyle.success, "👋"))
    if table.unopposed is not None and seat in (None, table.unopposed):
        row.append(button("Take the win", address("win", table.id), ButtonStyle.success, "🏆"))
    return row
