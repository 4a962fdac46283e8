"""What matchmaking adds to its tables' messages, and how it reaches strangers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.matchmaking.policy import MatchedPolicy
from bot.publishing.posts import MessageStates, dm
from bot.tables.model import Table
from bot.tables.parts import Heard
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Row
from cogs.tables.details import block_button
from cogs.tables.policy_ui import Notice, PolicyUI
from cogs.tables.reach import LostChannelReach, Reach
from cogs.tables.status import hand_button
from games.base import View
from games.words import tr


@dataclass(frozen=True)
class MatchedUI(PolicyUI):
    policy: MatchedPolicy

    def hand_heading(self, table: Table, seat: int, where: str) -> str:
        if not self.policy.anywhere:
            return where
        return tr("{place} as {name}", place=where, name=table.seats[seat].name)

    def hand_buttons(self, table: Table, ui: GameUI[View], usual: Row) -> Row:
        """A hand in play has no room on a phone, so then the button is under **Details**."""
        return usual if table.is_open else [*usual, *block_button(table)]

    def notices(self, table: Table) -> Sequence[Notice]:
        """Its players have not seen the table. A mention also puts a thread in their sidebar."""
        is_new = table.is_open and table.turns < len(table.seats)
        posts_here = table.venue.has_channel or table.venue.channel_lost == "no_thread"
        if not (self.policy.match_id and is_new and posts_here):
            return ()
        text = tr("You have been matched for {game}, and it has begun.", game=table.rules.name)
        return [Notice("matched", text, table.user_ids, hand_button(table.id))]


class AnywhereReach(LostChannelReach):
    """There never was a channel. DMs reached each player when they asked for such a game."""

    def __init__(self) -> None:
        super().__init__(Reach())

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        return posts[dm(table.seats[seat].user_id or 0)].refused_at is None

    def heard(self, table: Table, posts: MessageStates, seat: int) -> Heard:
        """Closing one's DMs must not hold strangers up, even if no hand ever got through."""
        return (
            super().heard(table, posts, seat) if self.takes_dms(table, posts, seat) else "blocked"
        )
