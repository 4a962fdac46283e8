"""What the hand of a daily attempt shows in place of an ordinary table's lines and buttons."""

from dataclasses import dataclass

from games.base import View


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
