"""What a tournament's table says about its time limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from bot.tables.model import Table
from bot.times import HOUR
from bot.tournaments.policy import TournamentPolicy
from cogs.messages.text import countdown
from cogs.tables.policy_ui import PolicyUI, ui_for
from games.words import listed, tr


def _duration(seconds: float) -> str:
    hours, rest = divmod(int(seconds), HOUR)
    minutes_and_seconds = str(timedelta(seconds=rest)).partition(":")[2]
    return f"{hours}:{minutes_and_seconds}" if hours else minutes_and_seconds.removeprefix("0")


@dataclass(frozen=True)
class TournamentUI(PolicyUI):
    policy: TournamentPolicy

    def limit_text(self, table: Table, who: Sequence[str]) -> str:
        used = zip(who, self.policy.used, strict=True)
        times = listed(f"{name} {_duration(each)}" for name, each in used)
        if table.is_open:
            return "⏱️ " + tr(
                "The round ends {when}, and whoever has used more clock then loses: {times}.",
                when=countdown(self.policy.ends_at),
                times=times,
            )
        if len(table.result.winners) > 1:
            return tr("The round's time ran out with the clocks level, so it is a draw.")
        return tr(
            "The round's time ran out, and {name} won by using less clock: {times}.",
            name=who[table.result.winners[0]],
            times=times,
        )

    def missed_turn_text(self) -> str:
        return tr(
            "You ran out of time, so the autopilot made your last move. "
            "Miss one more of your next two and you lose, and are withdrawn."
        )


ui_for.register(TournamentPolicy, TournamentUI)
