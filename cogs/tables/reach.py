"""How a table's players are reached: which messages exist, and what tells a player of their turn.

Shared code asks a table's reach, and never tests what kind of place the table is in.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from bot.publishing.posts import CALL, PING, TABLE, AnySlot, MessageStates, dm, panel
from bot.tables.model import Table
from bot.tables.parts import Heard, Pace, VenueKind
from bot.times import HOUR
from cogs.delivery.response import Response
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage
from cogs.delivery.transport import TOKEN_LIFE
from cogs.messages.draft import Draft
from cogs.tables.notices import call_for, hand_key, notice_for, ping_for, public_items, turn_key
from cogs.tables.status import hand_button
from games.words import tr

if TYPE_CHECKING:
    from cogs.tables.responder import Responder

TableAction = Callable[[], Awaitable[Table]]
Reaches = Mapping[VenueKind, "Reach"]
_WATCHING_FOR = 90.0


class Reach:
    """The base class reaches a player only through the tokens of their own taps, in a panel."""

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        """Return the messages in the table's channel, the most urgent first."""
        return ()

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        """Whether this seat's hand and news go by DM."""
        return False

    def retries_dms(self, table: Table, posts: MessageStates, seat: int, now: float) -> bool:
        """Whether to try a hand by DM again, although the last was refused."""
        return False

    def notice(self, table: Table, posts: MessageStates, seat: int) -> DesiredMessage:
        """Return the one short DM that this seat's person should have just now."""
        takes_dms = self.takes_dms(table, posts, seat)
        return notice_for(table, posts, seat) if takes_dms else NO_MESSAGE

    def call(self, table: Table, posts: MessageStates) -> DesiredMessage:
        """Return the one public message that asks or tells people something."""
        without_dms = [seat for seat in table.people if not self.takes_dms(table, posts, seat)]
        return call_for(table, posts, without_dms)

    def ping(self, table: Table, posts: MessageStates) -> DesiredMessage:
        """Return the public call to a player whom a DM will not reach."""
        return NO_MESSAGE

    def table_message(self, draft: Draft, table: Table, posts: MessageStates) -> DesiredMessage:
        # An ended game that is shown again only to lose a name must not come back below newer ones.
        renamed = not table.is_open and len(table.user_ids) < len(table.people)
        return DesiredMessage(draft, repost=not renamed or posts[TABLE].message_id is None)

    def hand_draft(self, draft: Draft, table: Table) -> Draft:
        return draft

    def panel_key(self, table: Table, posts: MessageStates, seat: int) -> str:
        """Return the notification key of any news that this seat's panel counts as telling."""
        return ""

    def heard(self, table: Table, posts: MessageStates, seat: int) -> Heard:
        """Say what has become of the news that it is this seat's turn."""
        return "pending"

    def usual_pace(self, servers_pace: Pace) -> Pace:
        return servers_pace

    def lobby_note(self) -> str:
        return tr("If you join, your hand comes by DM (/preferences changes that).")

    async def use_response(self, responder: "Responder", response: Response, table: Table) -> None:
        """Take a response in the table's channel before its cog replies, if the table needs it."""

    async def update_table(
        self, responder: "Responder", response: Response, table: Table, action: TableAction
    ) -> None:
        """Run `action` for a press on the public table, and show the outcome there."""
        await responder.show(response, table, TABLE, response.update, action)

    async def post_table(self, responder: "Responder", response: Response, table: Table) -> None:
        """Answer with the table, in place of the last."""
        slot = self._table_slot(response.user_id)
        if not await responder.show(response, table, slot, response.public, replacing=True):
            await response.private(Draft(tr("The table is on its way.")))

    def _table_slot(self, user_id: int) -> AnySlot:
        return TABLE

    async def introduce(self, response: Response, table: Table) -> Table:
        """Tell whoever has just opened and posted the table what they need to know about it."""
        return table


class DmReach(Reach):
    """Every player has their hand by DM, and there is no public table."""

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        return True

    def _table_slot(self, user_id: int) -> AnySlot:
        return dm(user_id)


class ChannelReach(Reach):
    """The bot posts in a server's channel, and pings there whoever has no hand by DM."""

    _can_ping = True

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        if table.result.ending == "gone":
            return ()
        shown = TABLE in posts or may_begin_messages(table, now)
        return (PING, CALL, TABLE) if shown else (PING, CALL)

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        return accepts_dms(table, posts, seat)

    def retries_dms(self, table: Table, posts: MessageStates, seat: int, now: float) -> bool:
        own = table.seats[seat]
        refused_at = posts[dm(own.user_id or 0)].refused_at or now
        return own.by_dm and seat == table.waiting_for and now - refused_at >= HOUR

    def ping(self, table: Table, posts: MessageStates) -> DesiredMessage:
        return ping_for(table, posts, lambda seat: self.takes_dms(table, posts, seat))

    def heard(self, table: Table, posts: MessageStates, seat: int) -> Heard:
        user_id = table.seats[seat].user_id or 0
        hand, ping = posts[dm(user_id)], posts[PING]
        by_dm = self.takes_dms(table, posts, seat)
        if by_dm and hand.announced and hand_key(table, seat) in ("", hand.announced):
            return "told"
        if ping.announced.startswith(f"{turn_key(table)},"):
            return "told"
        may_ping = self._can_ping and not table.obstacles and not ping.is_failing
        if may_ping or self._dms_work(table, posts, seat):
            return "pending"
        # Discord refuses DMs to someone who no longer shares a server with the bot.
        own_doing = table.venue.channel_lost != "bot_removed"
        if hand.sends and (hand.is_refused or not by_dm) and own_doing:
            return "blocked"
        reached = hand.sends or ping.sends or panel(user_id) in posts
        counts = table.rated or table.policy.has_stakes
        if reached and counts and (table.obstacles or table.venue.is_gone):
            return "cut_off"  # It is played out, or shutting the bot out would undo a loss.
        # With nobody else in touch either, the autopilot would play the whole game by itself.
        awaited = any(
            self._dms_work(table, posts, other) or is_watching(table, posts, other)
            for other in table.active
            if other != seat
        )
        return "cut_off" if reached and awaited else "untold"

    def _dms_work(self, table: Table, posts: MessageStates, seat: int) -> bool:
        hand = posts[dm(table.seats[seat].user_id or 0)]
        return self.takes_dms(table, posts, seat) and not hand.is_failing


class ThreadlessReach(ChannelReach):
    """The game got no thread. It shares a channel with others, so it posts only pings and news."""

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        return PING, CALL


class LostChannelReach(ChannelReach):
    """The game has lost its channel, so all of it goes by DM, or to whoever asks for their hand."""

    _can_ping = False

    def __init__(self, before: Reach) -> None:
        self._before = before  # Its players keep any buttons that they had in the channel.

    def hand_draft(self, draft: Draft, table: Table) -> Draft:
        return self._before.hand_draft(draft, table)

    def public_slots(self, table: Table, posts: MessageStates, now: float) -> Sequence[AnySlot]:
        shown = table.venue.channel_lost == "needed" and posts[TABLE].message_id is not None
        return (PING, CALL, TABLE) if shown else ()

    def takes_dms(self, table: Table, posts: MessageStates, seat: int) -> bool:
        """Someone who chose the channel is DMed too if others wait, as no ping can call them."""
        own = table.seats[seat]
        must = table.venue.bot_can_post and not table.is_lone
        hand, wanted = posts[dm(own.user_id or 0)], own.presence != "left" and (own.by_dm or must)
        return hand.refused_at is None and (wanted or hand.message_id is not None)

    def notice(self, table: Table, posts: MessageStates, seat: int) -> DesiredMessage:
        if not self.takes_dms(table, posts, seat):
            return NO_MESSAGE
        return notice_for(table, posts, seat, also=public_items(table))

    def call(self, table: Table, posts: MessageStates) -> DesiredMessage:
        return NO_MESSAGE

    def ping(self, table: Table, posts: MessageStates) -> DesiredMessage:
        return NO_MESSAGE

    def table_message(self, draft: Draft, table: Table, posts: MessageStates) -> DesiredMessage:
        text = tr("This game made way for another table, and its player went on with it privately.")
        draft = self.hand_draft(Draft(text, rows=[hand_button(table.id)]), table)
        return DesiredMessage(draft, repost=False)


def may_begin_messages(table: Table, now: float) -> bool:
    """A game can end before its first messages are noted, as it may just after a kill."""
    return table.is_open or (table.match is not None and table.is_recent(now))


def is_watching(table: Table, posts: MessageStates, seat: int) -> bool:
    """Whether they tapped their panel so near the last move that they will see it change."""
    token = posts[panel(table.seats[seat].user_id or 0)].token
    return token is not None and token.expires_at - TOKEN_LIFE > table.touched_at - _WATCHING_FOR


def accepts_dms(table: Table, posts: MessageStates, seat: int) -> bool:
    """Whether this seat's person wants DMs, and Discord has not refused one to them."""
    own = table.seats[seat]
    return own.by_dm and posts[dm(own.user_id or 0)].refused_at is None
