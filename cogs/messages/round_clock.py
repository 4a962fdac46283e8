"""A tournament game's time limit, in words."""

from collections.abc import Sequence
from datetime import timedelta

from bot.tables.model import Table
from bot.tables.paces import HOUR
from cogs.messages.text import countdown
from games.words import listed, tr


def _duration(seconds: float) -> str:
    hours, rest = divmod(int(seconds), HOUR)
    minutes_and_seconds = str(timedelta(seconds=rest)).partition(":")[2]
    return f"{hours}:{minutes_and_seconds}" if hours else minutes_and_seconds.removeprefix("0")


def _used(table: Table, who: Sequence[str]) -> str:
    used = table.round_clock.used if table.round_clock else ()
    return listed(f"{name} {_duration(each)}" for name, each in zip(who, used, strict=True))


def round_clock_text(table: Table, who: Sequence[str]) -> str:
    if table.round_clock is None:
        return ""
    return "⏱️ " + tr(
        "The round ends {when}, and whoever has used more clock then loses: {times}.",
        when=countdown(table.round_clock.ends_at),
        times=_used(table, who),
    )


def time_limit_text(table: Table, who: Sequence[str]) -> str:
    if len(table.winners) > 1:
        return tr("The round's time ran out with the clocks level, so it is a draw.")
    return tr(
        "The round's time ran out, and {name} won by using less clock: {times}.",
        name=who[table.winners[0]],
        times=_used(table, who),
    )
