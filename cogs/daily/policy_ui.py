"""What the hand of a daily attempt shows in place of an ordinary table's lines and buttons."""

from dataclasses import dataclass

from bot.daily.policy import DailyPolicy
from bot.tables.model import Table
from cogs.daily.messages import attempt_buttons, attempt_text, give_up_draft
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Draft, Row
from cogs.messages.text import countdown, lines
from cogs.tables.policy_ui import PolicyUI, ui_for
from games.base import View
from games.words import tr


@dataclass(frozen=True)
class DailyUI(PolicyUI):
    daily: DailyPolicy

    def hand_status(self, table: Table, usual: str, notices: str) -> str:
        verdict = notices if table.result.ending == "played" else ""
        return lines(verdict, attempt_text(table, self.daily))

    def hand_buttons(self, table: Table, ui: GameUI[View], usual: Row) -> Row:
        return attempt_buttons(ui, table, self.daily.day)

    def way_in(self, table: Table) -> str:
        return "`/daily`"

    def leave_question(self, table: Table) -> Draft:
        return give_up_draft(table)

    def sealed_text(self, table: Table) -> str:
        return tr(
            "Your attempt is over, but others are still playing this deal. "
            "You can look back at it {when}.",
            when=countdown(self.daily.closes_at),
        )


ui_for.register(DailyPolicy, DailyUI)
