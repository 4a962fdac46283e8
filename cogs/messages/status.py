"""Where a table stands, apart from its cards: whose turn it is, who has gone, and how it ended."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.tables import clock, presence
from bot.tables.model import Table
from cogs.messages.address import address
from cogs.messages.draft import Row, button
from cogs.messages.text import countdown, lines
from games.words import listed, tr, tr_in, tr_plural


def closing_text(table: Table) -> str:
    """Why a table ended with no result."""
    reasons = {
        "expired": tr("This table closed because nothing happened for too long."),
        "deserted": tr("This table closed because everyone had left."),
        "gone": tr("This table closed because its channel is gone."),
    }
    return reasons.get(table.ending or "", tr("The game was stopped, with no result."))


def seat_tags(table: Table, index: int) -> str:
    """What follows a name, if anything, as in: (away, on autopilot)."""
    seat, tags = table.seats[index], []
    if seat.presence == "away":
        tags.append(tr("away, on autopilot") if table.is_open else tr("away"))
    elif seat.presence == "left":
        tags.append(tr("left, on autopilot") if table.is_open else tr_in("departed", "left"))
    if seat.hints:
        tags.append(tr_plural("{count} hint", "{count} hints", seat.hints))
    return f" ({', '.join(tags)})" if tags else ""


def stakes_text(table: Table) -> str:
    return tr_in("game", "Rated") if table.rated else tr_in("game", "Casual")


def autopilot_text(table: Table, seat: int) -> str:
    """For a seat's own hand, after a turn that it lost to the clock."""
    own = table.seats[seat]
    if not (table.is_open and own.playing and own.misses):
        return ""
    return "⏰ " + tr(
        "You ran out of time, so the autopilot made your last move. "
        "Miss one more and it keeps your seat, and you can't win until you are back."
    )


def turn_text(table: Table, who: Sequence[str]) -> str:
    """Whose turn it is, and until when."""
    if table.to_act is None or table.paused:
        return ""
    if table.deadline is None:
        return tr("**{name}** to play", name=who[table.to_act])
    when = countdown(table.deadline)
    return tr("**{name}** to play · time runs out {when}", name=who[table.to_act], when=when)


def status_text(table: Table, who: Sequence[str], seat: int | None) -> str:
    """The result, or whatever is out of the ordinary, for that seat or with None for everyone."""
    if table.status == "finished":
        return _result(table, who)
    if not table.is_open:
        return f"**{closing_text(table)}**"
    if table.paused:
        return tr(
            "**Paused: nobody is playing.** Tap **I'm back** to go on. "
            "Otherwise the table closes {when}.",
            when=countdown(clock.expires_at(table)),
        )
    parts = []
    if table.missed and table.missed[0] + 1 == table.turns:
        name = who[table.missed[1]]
        parts.append("⏰ " + tr("{name} ran out of time, so the autopilot moved.", name=name))
    if table.unopposed is not None and seat == table.unopposed:
        parts.append(tr("Everyone else has gone: **Take the win**, or play on."))
    elif table.unopposed is not None:
        name = who[table.unopposed]
        parts.append(tr("{name} is the last one here, and may **Take the win**.", name=name))
    return lines(*parts, stop_votes_text(table))


def stop_votes_text(table: Table) -> str:
    if not table.stop_votes:
        return ""
    return "✋ " + tr_plural(
        "{votes} of {count} vote to stop the game. Agree with `/stop`.",
        "{votes} of {count} votes to stop the game. Agree with `/stop`.",
        presence.votes_needed(table),
        votes=len(table.stop_votes),
    )


def verdict(table: Table, who: Sequence[str]) -> str:
    if table.ending == "forfeit":
        return tr("{name} won, as the last player at the table.", name=who[table.winners[0]])
    return table.rules.verdict(table.require_dealt().state, who)


def _result(table: Table, who: Sequence[str]) -> str:
    parts = [f"🏆 **{verdict(table, who)}**"]
    for name, seat in zip(who, table.seats, strict=True):
        if seat.rating:
            before, after = seat.rating
            moved = {"before": before, "after": after, "change": f"{after - before:+}"}
            parts.append(tr("{name}: rating {before} → **{after}** ({change})", name=name, **moved))
    if table.rematches:
        score = ", ".join(f"{name} {s.wins}" for name, s in zip(who, table.seats, strict=True))
        parts.append(
            tr_plural(
                "Wins after {count} game: {score}",
                "Wins after {count} games: {score}",
                table.rematches + 1,
                score=score,
            )
        )
    if table.rematch_votes and not table.rematched:
        parts.append(
            tr(
                "Ready for a rematch: {names}. The offer ends {when}.",
                names=listed(who[seat] for seat in table.rematch_votes),
                when=countdown(table.rematch_until),
            )
        )
    return lines(*parts)


def hand_button(table_id: int) -> Row:
    return [button(tr("My hand"), address("hand", table_id), ButtonStyle.primary, "🃏")]


def seat_buttons(table: Table, seat: int | None) -> Row:
    """Ways back in or out, for one seat's hand or, with None, for everyone."""
    row: Row = []
    green = ButtonStyle.success
    if table.status == "finished":
        if not table.rematched:
            row.append(button(tr("Rematch"), address("rematch", table.id), green, "🔁"))
        row.append(button(tr("Review"), address("review", table.id), emoji="📈"))
        row.append(button(tr("Replay"), address("replay", table.id), emoji="🎞️"))
    away = [index for index, each in enumerate(table.seats) if each.presence == "away"]
    if table.is_open and away and seat in (None, *away):
        row.append(button(tr("I'm back"), address("back", table.id), green, "👋"))
    if table.unopposed is not None and seat in (None, table.unopposed):
        row.append(button(tr("Take the win"), address("win", table.id), green, "🏆"))
    return row
