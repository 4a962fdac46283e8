"""A tournament's threads and messages on Discord: making them, and noticing their deletion.

Any process may make these calls, so none needs the server to be in the cache.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import discord
from discord.ext import commands

from bot.publishing import amendments
from bot.publishing.posts import CALL, TABLE, AnySlot, MessageState, MessageStates, notice
from bot.publishing.publisher import Delivery, Publisher
from bot.tables.parts import is_live
from bot.tournaments import progress
from bot.tournaments.director import NoThreadError
from bot.tournaments.model import Tournament
from bot.tournaments.store import TournamentStore
from cogs.delivery.sender import DesiredMessage, Sender, as_undelivered, shows
from cogs.delivery.transport import CHANNEL_GONE, FAILURES, Transport
from cogs.game_ui.ui import GameUIs
from cogs.tournaments.messages import end_draft, removal_draft, thread_name, tournament_draft
from games.words import in_language

listener = commands.Cog.listener


@contextmanager
def _as_no_thread() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        if isinstance(error, discord.NotFound) and error.code in CHANNEL_GONE:
            raise NoThreadError(None) from None
        refused = isinstance(error, discord.Forbidden)
        raise NoThreadError("no_permission" if refused else "no_thread") from None


@dataclass(frozen=True)
class TournamentThreads:
    client: discord.Client
    transport: Transport

    async def find(self, tournament: Tournament) -> Mapping[int, int]:
        """Making a thread takes no nonce, so one made just before a crash is found by name."""
        with _as_no_thread():
            async with self.transport.counted():
                active = await self.client.http.get_active_threads(tournament.guild_id)
        ours = {
            thread["name"]: int(thread["id"])
            for thread in active["threads"]
            if int(thread["parent_id"]) == tournament.channel_id
            and self.client.user
            and int(thread["owner_id"]) == self.client.user.id
            and int(thread["id"]) > tournament.id  # Both ids begin with their time of creation.
        }
        with in_language(tournament.language):
            names = {index: thread_name(tournament, index) for index in tournament.undecided}
        return {index: ours[name] for index, name in names.items() if name in ours}

    async def make(self, tournament: Tournament, index: int) -> int:
        with in_language(tournament.language), _as_no_thread():
            async with self.transport.counted():
                thread = await self.client.http.start_thread_without_message(
                    tournament.channel_id,
                    name=thread_name(tournament, index),
                    auto_archive_duration=1440 if is_live(tournament.pace) else 10080,
                    type=11,
                )
        return int(thread["id"])


@dataclass(frozen=True)
class TournamentDeliverer:
    """The standings are a tournament's main message, and the post that ends it is its call."""

    store: TournamentStore
    sender: Sender
    uis: GameUIs

    def outdated(
        self, tournament: Tournament, posts: MessageStates, among: Callable[[AnySlot], bool]
    ) -> Mapping[AnySlot, DesiredMessage]:
        # New threads share the channel's limit, so the standings wait until all are open.
        if tournament.cancelled_because == "channel_gone" or tournament.is_opening_tables:
            return {}
        ui, found = self.uis[tournament.game], dict[AnySlot, DesiredMessage]()
        with in_language(tournament.language):
            found[TABLE] = DesiredMessage(tournament_draft(tournament, ui))
            if not tournament.is_open and tournament.rounds and not posts[CALL].announced:
                found[CALL] = DesiredMessage(end_draft(tournament, ui), "end")
            removed = (each.seat.user_id for each in tournament.entrants if each.out == "removed")
            for user_id in filter(None, removed) if tournament.is_open else ():
                if not posts[notice(user_id)].announced:
                    draft = removal_draft(tournament, ui, user_id)
                    found[notice(user_id)] = DesiredMessage(draft, f"removed {user_id}")
        return {s: each for s, each in found.items() if among(s) and each.key != posts[s].shows}

    def may_be_urgent(self, tournament: Tournament, posts: MessageStates, slot: AnySlot) -> bool:
        return False  # The standings never notify, and the other posts do so only once.

    async def deliver(self, delivery: Delivery[Tournament, DesiredMessage]) -> MessageState:
        tournament, posts, slot, desired, _ = delivery
        post: MessageState = posts[slot]
        with as_undelivered(), in_language(tournament.language):
            try:
                return await self._show(tournament, post, desired)
            except discord.NotFound as error:
                if error.code not in CHANNEL_GONE:
                    raise
        await self.store.cancel(tournament.id, "channel_gone")
        return replace(shows(post, desired), announced=desired.notification_key)

    async def _show(
        self, tournament: Tournament, post: MessageState, desired: DesiredMessage
    ) -> MessageState:
        assert desired.draft
        if edited := await self.sender.edit(post, desired.draft, however_old=True):
            return shows(edited, desired)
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
            shows="",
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
