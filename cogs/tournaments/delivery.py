"""A tournament's messages on Discord: keeping them up to date, and noticing their deletion.

Any process may make these calls, so none needs the server to be in the cache.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import discord
from discord.ext import commands

from bot.people.store import PeopleStore
from bot.publishing import amendments
from bot.publishing.posts import CALL, PING, TABLE, AnySlot, MessageState, MessageStates, dm, notice
from bot.publishing.publisher import Delivery, Publisher
from bot.tables.model import Seat
from bot.tournaments import progress, schedule
from bot.tournaments.model import Entrant, Tournament
from bot.tournaments.store import TournamentStore
from cogs.delivery.dms import DmOpener
from cogs.delivery.refusals import CHANNEL_GONE, is_lasting
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage, Sender, as_undelivered, shows
from cogs.game_ui.ui import GameUIs
from cogs.messages.text_only import for_reader
from cogs.tournaments import posts as drafts
from cogs.tournaments.page import tournament_draft
from games.words import in_language

listener = commands.Cog.listener


@dataclass(frozen=True)
class TournamentDeliverer:
    """The standings are the table, the latest reminder is the ping, and the end is the call."""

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
        with in_language(tournament.language):
            standings = DesiredMessage(tournament_draft(tournament, self.uis[tournament.game]))
            found = {TABLE: standings, **dict(self._news(tournament, posts))}
        return {s: each for s, each in found.items() if among(s) and each.key != posts[s].shows}

    def _news(
        self, tournament: Tournament, posts: MessageStates
    ) -> Iterator[tuple[AnySlot, DesiredMessage]]:
        """Yield the posts that notify. Each is sent once, and never edited."""
        if (ping := _ping(tournament)).is_news(posts[PING]):
            yield PING, ping
        elif ping.notification_key != posts[PING].announced and posts[PING].message_id:
            yield PING, NO_MESSAGE
        key = f"end {tournament.voids or ''}".strip()
        if tournament.status == "finished" and posts[CALL].announced != key:
            end = drafts.end_draft(
                tournament, self.uis[tournament.game], bool(posts[CALL].announced)
            )
            yield CALL, DesiredMessage(end, key)
        awaited = tournament.rounds or (tournament.start and tournament.active)
        if tournament.status == "cancelled" and awaited and not posts[CALL].announced:
            yield CALL, DesiredMessage(drafts.cancellation_draft(tournament), key)
        for entrant in tournament.entrants:
            if user_id := entrant.seat.user_id:
                yield from _personal_news(tournament, entrant, user_id, posts)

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
        reader = await self.people.as_preferred(Seat(user_id=user_id))
        if not reader.by_dm:
            return
        draft = for_reader(desired.draft, reader.text_only)
        try:
            channel_id = await self.dms.channel_of(user_id)
            await self.sender.post(channel_id, draft, tournament.id, desired.key)
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise

    async def _show(
        self, tournament: Tournament, post: MessageState, desired: DesiredMessage
    ) -> MessageState:
        if desired.draft is None:
            self.sender.remove(post)
            return shows(replace(post, message_id=None), desired)
        is_news = desired.is_news(post)
        if not is_news and (
            edited := await self.sender.edit(post, desired.draft, however_old=True)
        ):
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


def _ping(tournament: Tournament) -> DesiredMessage:
    if tournament.start and tournament.is_checking_in:
        key = f"check in for {schedule.begins_at(tournament.start):.0f}"
        draft = drafts.reminder_draft(tournament)
    elif tournament.is_open and tournament.rounds:
        key, draft = f"round {len(tournament.rounds)}", drafts.round_draft(tournament)
    else:
        return NO_MESSAGE
    return DesiredMessage(draft if draft.mentions else None, key)


def _personal_news(
    tournament: Tournament, entrant: Entrant, user_id: int, posts: MessageStates
) -> Iterator[tuple[AnySlot, DesiredMessage]]:
    told, draft = posts[notice(user_id)].announced, None
    if entrant.out == "removed":
        key = f"removed {user_id}"
        draft = drafts.removal_draft if tournament.is_open else None
    elif entrant.gave_up_title:
        key, draft = f"no title {user_id}", drafts.title_given_up_draft
    if draft and key != told:
        yield notice(user_id), DesiredMessage(draft(tournament, user_id), key)
    key = f"outside {entrant.times_outside}"
    if entrant.out == "outside" and posts[dm(user_id)].announced != key:
        with in_language(entrant.seat.language):
            outside = drafts.outside_draft(tournament)
        yield dm(user_id), DesiredMessage(outside, key)


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    store: TournamentStore
    publisher: Publisher[Tournament]
    now: Callable[[], float]

    @listener()
    async def on_ready(self) -> None:
        """A sign-up may have been deleted while the bot was away, and would never be edited."""
        for each in await self.store.all_open():
            if each.status == "sign_up":
                self.publisher.amend(each.id, TABLE, amendments.redraw)

    @listener()
    async def on_messages_deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        for each in await self.store.open_in(channel_id):
            if (await self.publisher.posts(each.id))[TABLE].message_id in message_ids:
                self.publisher.amend(each.id, TABLE, amendments.deleted(message_ids, self.now()))

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for each in await self.store.open_in(channel.id):
            await self.store.cancel(each.id, "channel_gone")

    @listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        for each in await self.store.open_in(event.parent_id):
            await self.store.change(each.id, lambda t: progress.thread_deleted(t, event.thread_id))
