"""What a tournament adds to the messages of its tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.model import Table
from bot.tables.parts import turn_length
from bot.times import MINUTE
from bot.tournaments.policy import BANKS, TournamentPolicy, is_charged
from cogs.messages.text import countdown, lines
from cogs.tables.policy_ui import Notice, PolicyUI
from games.words import tr


@dataclass(frozen=True)
class TournamentUI(PolicyUI):
    policy: TournamentPolicy

    def hand_place(self, table: Table) -> str:
        """Its thread's name can take three lines, and the hand's title leads there anyway."""
        if self.policy.round is None:
            return super().hand_place(table)
        return tr("{game}, round {number}", game=table.rules.name, number=self.policy.round)

    def limit_text(self, table: Table, who: Sequence[str], reader: int | None) -> str:
        """A hand has room only for its owner's bank."""
        if table.pace not in BANKS or not table.active or reader not in (None, *table.active):
            return ""
        left = [max(0, round(BANKS[table.pace] - each)) for each in self.policy.used]
        times = [f"{each // MINUTE}:{each % MINUTE:02}" for each in left]
        if reader is None:
            everyone = ", ".join(f"{who[seat]} {times[seat]}" for seat in table.active)
            text = "⏱️ " + tr("Time left for this game: {times}", times=everyone)
        else:
            text = "⏱️ " + tr("{time} left for this game", time=times[reader])
        seat = table.waiting_for
        if seat is None or left[seat] > turn_length(table.pace) or not is_charged(table):
            return text
        when = countdown(self.policy.ends_at)
        return lines(text, "⚠️ " + tr("{name} loses on time {when}.", name=who[seat], when=when))

    def ran_out_of_time(self, seat: int) -> bool:
        return seat in self.policy.out_of_time

    def notices(self, table: Table) -> Sequence[Notice]:
        """A mention also puts the thread in each player's sidebar."""
        found = []
        if self.policy.round and table.venue.has_channel:
            text = tr("This is your table for round {number}.", number=self.policy.round)
            found.append(Notice("seated", text, table.user_ids))
        for seat in self.policy.out_of_time if table.is_open else ():
            if user_id := table.seats[seat].user_id:
                text = tr("Your time for this game has run out, so the others play on without you.")
                found.append(Notice(f"out of time {seat}", text, [user_id]))
        return found

    def missed_turn_text(self) -> str:
        return tr(
            "You ran out of time, so the autopilot made your last move. "
            "Miss one more of your next two and you lose, and are withdrawn."
        )
