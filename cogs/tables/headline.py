"""The first lines of a hand, which are what a phone's notification shows."""

from collections.abc import Sequence

from bot.tables.model import Table
from bot.times import DAY, HOUR, MINUTE
from cogs.messages.text import lines, place
from games.words import listed, tr, tr_plural


def headline(table: Table, seat: int, who: Sequence[str], with_news: bool) -> str:
    """For the player to act, the news is the last turn, as anyone may know it."""
    news = table.require_dealt().headline(who) if with_news and seat == table.waiting_for else ""
    return lines(f"{_standing(table, seat, who)} · {place(table)}", news)


def time_limit(table: Table) -> str:
    """How long the turn was given, in plain words, as a notification does not count down."""
    if table.clock.deadline is None or table.clock.reminded:
        return ""
    minutes = max(1, round((table.clock.deadline - table.clock.set_at) / MINUTE))
    if (seconds := minutes * MINUTE) >= 2 * DAY:
        return tr_plural("{count} day", "{count} days", round(seconds / DAY))
    if seconds >= 2 * HOUR:
        return tr_plural("{count} hour", "{count} hours", round(seconds / HOUR))
    return tr("{count} min", count=minutes)


def _standing(table: Table, seat: int, who: Sequence[str]) -> str:
    presence = table.seats[seat].presence
    if table.status == "finished":
        if len(table.result.winners) > 1:
            return tr(
                "**{names} shared the win**", names=listed(who[s] for s in table.result.winners)
            )
        if seat in table.result.winners and presence == "here":
            return tr("**You won!**")
        return tr("**{name} won**", name=who[table.result.winners[0]])
    if not table.is_open:
        return tr("**The table has closed**")
    if presence == "left":
        return tr("**You left**, and the autopilot has your cards")
    if presence == "away":
        return tr("**You missed two turns**, so the autopilot plays until you tap **I'm back**")
    if table.paused:
        return tr("**The game is paused**")
    if seat != table.to_act:
        return tr("Waiting for your turn")
    limit = time_limit(table)
    return tr("**Your turn** ({time})", time=limit) if limit else tr("**Your turn**")
