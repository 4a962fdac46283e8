"""What a table's policy adds to its messages. A feature registers its own with `ui_for`."""

from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from bot.tables.model import Table
from bot.tables.policy import Policy
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Component, Draft, Row
from cogs.messages.text import link, place
from games.base import View
from games.words import tr, tr_in


class Notice(NamedTuple):
    notification_key: str
    text: str
    user_ids: Sequence[int]
    row: Sequence[Component] = ()


class PolicyUI:
    """The base class gives the words for an ordinary table."""

    def hand_place(self, table: Table) -> str:
        """Say which game a pictured hand is in, in as few words as fit on a phone."""
        return place(table)

    def hand_heading(self, table: Table, seat: int, where: str) -> str:
        """Return what follows a hand's first words. `where` says which game it is in."""
        return where

    def hand_status(self, table: Table, usual: str, notices: str) -> str:
        """Return the lines that head a hand. `usual` ends with the table's `notices`."""
        return usual

    def hand_buttons(self, table: Table, ui: GameUI[View], usual: Row) -> Row:
        """Return the buttons that follow a hand's prompt."""
        return usual

    def limit_text(self, table: Table, who: Sequence[str], reader: int | None) -> str:
        """Describe any time limit of the policy's own, for one seat or, with None, for everyone."""
        return ""

    def ran_out_of_time(self, seat: int) -> bool:
        """Whether that limit has cost the seat the game."""
        return False

    def notices(self, table: Table) -> Sequence[Notice]:
        """Return any news of its own that belongs in the table's channel."""
        return ()

    def missed_turn_text(self) -> str:
        return tr(
            "You ran out of time, so the autopilot made your last move. "
            "Miss one more of your next two and it keeps your seat."
        )

    def list_link(self, table: Table) -> str:
        """Return what leads to the table from a list."""
        if not table.venue.has_channel:
            return "`/hand`"
        return f"[{tr_in('link to a table', 'Open')}]({link(table)})"

    def leave_question(self, table: Table) -> Draft | None:
        """Return what `/leave` asks, if that is not the usual question."""
        return None

    def sealed_text(self, until: float) -> str:
        """Say why an ended game cannot be looked at yet."""
        return ""


@singledispatch
def ui_for(policy: Policy) -> PolicyUI:
    return PolicyUI()
