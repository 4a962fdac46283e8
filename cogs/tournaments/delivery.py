"""A tournament's messages on Discord: keeping them up to date, and noticing their deletion.

Any process may make these calls, so none needs the server to be in the cache.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

import discord
from discord.ext import commands

from bot.people.store import PeopleStore
from bot.publishing import amendments
from bot.publishing.posts import CALL, TABLE, AnySlot, MessageState, MessageStates, dm, notice
from bot.publishing.publisher import Delivery, Publisher
from bot.tables.model import Seat
from bot.tournaments import progress
from bot.tournaments.model import Tournament
from bot.tournaments.store import TournamentStore
from cogs.delivery.dms import DmOpener
from cogs.delivery.refusals import CHANNEL_GONE, is_lasting
from cogs.delivery.sender import DesiredMessage, Sender, as_undelivered, shows
from cogs.game_ui.ui import GameUIs
from cogs.tournaments.messages import end_draft, outside_draft, removal_draft, tournament_draft
from games.words import in_language

listener = commands.Cog.listener


@dataclass(frozen=True)
class TournamentDeliverer:
    """The standings are a tournament's main message, and the post that ends it is its call."""

    store: TournamentStore
    sender: Sender
    dms: DmOpener
    people: PeopleStore
    uis: GameUIs

    def outdated(
        self, tournament: Tournament, posts: MessageStates, among: Callable[[AnySlot], bool]
    ) -> Mapping[AnySlot, DesiredMessage]:
        # New threads share the channel's limit, so the standings wait until all are open.
        if tournament.cancelled_because == "channel_gone" or tournament.is_opening_tables:
            return {}
        found: dict[AnySlot, DesiredMessage] = {}
        ui = self.uis[tournament.game]
        with in_language(tournament.language):
            found[TABLE] = DesiredMessage(tournament_draft(tournament, ui))
            if not tournament.is_open and tournament.rounds and not posts[CALL].announced:
                found[CALL] = DesiredMessage(end_draft(tournament, ui), "end")
            removed = (each.seat.user_id for each in tournament.entrants if each.out == "removed")
            for user_id in filter(None, removed) if tournament.is_open else ():
                if not posts[notice(user_id)].announced:
                    draft = removal_draft(tournament, ui, user_id)
                    found[notice(user_id)] = DesiredMessage(draft, f"removed {user_id}")
        for entrant in (each for each in tournament.entrants if each.out == "outside"):
            user_id, key = entrant.seat.user_id or 0, f"outside {entrant.times_outside}"
            if user_id and posts[dm(user_id)].announced != key:
                with in_language(entrant.seat.language):
                    found[dm(user_id)] = DesiredMessage(outside_draft(tournament, ui), key)
        return {s: each for s, each in found.items() if among(s) and each.key != posts[s].shows}

    def may_be_urgent(self, tournament: Tournament, posts: MessageStates, slot: AnySlot) -> bool:
        return False  # The standings never notify, and the other posts do so only once.

    async def deliver(self, delivery: Delivery[Tournament, DesiredMessage]) -> MessageState:
        tournament, posts, slot, desired, _ = delivery
        post: MessageState = posts[slot]
        with as_undelivered():
            try:
                if slot.role != "dm":
                    return await self._show(tournament, post, desired)
                await self._tell(tournament, slot.user_id, desired)
            except discord.NotFound as error:
                if error.code not in CHANNEL_GONE:
                    raise
                await self.store.cancel(tournament.id, "channel_gone")
        return replace(shows(post, desired), announced=desired.notification_key)

    async def _tell(self, tournament: Tournament, user_id: int, desired: DesiredMessage) -> None:
        """DM someone who cannot see the channel. If that is refused, there is no other way."""
        assert desired.draft
        if not (await self.people.as_preferred(Seat(user_id=user_id))).by_dm:
            return
        try:
            channel_id = await self.dms.channel_of(user_id)
            await self.sender.post(channel_id, desired.draft, tournament.id, desired.key)
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise

    async def _show(
        self, tournament: Tournament, post: MessageState, desired: DesiredMessage
    ) -> MessageState:
        assert desired.draft
        if edited := await self.sender.edit(post, desired.draft, however_old=True):
            return shows(edited, desired)
        if post.shows == (unchecked := f"perhaps {desired.key}"):
            return shows(post, desired)  # Edits are refused, and posting again would never end.
        about = tournament.id, desired.notification_key or post.sends + 1
        sent = await self.sender.post(tournament.channel_id, desired.draft, *about)
        self.sender.remove(post)
        # A nonce repeated after a crash returns the first message as it was then, so the post
        # is not yet taken to show anything, and is edited next.
        return replace(
            post,
            channel_id=sent.channel_id,
            message_id=sent.message_id,
            sent_at=sent.sent_at,
            sends=post.sends + 1,
            shows=unchecked,
            announced=desired.notification_key,
        )


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    store: TournamentStore
    publisher: Publisher[Tournament]
    now: Callable[[], float]

    @listener()
    async def on_messages_deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        found = await self.store.open_in(channel_id)
        if found and (await self.publisher.posts(found))[TABLE].message_id in message_ids:
            self.publisher.amend(found, TABLE, amendments.deleted(message_ids, self.now()))

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        if found := await self.store.open_in(channel.id):
            await self.store.cancel(found, "channel_gone")

    @listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        if found := await self.store.open_in(event.parent_id):
            await self.store.change(found, lambda t: progress.thread_deleted(t, event.thread_id))
