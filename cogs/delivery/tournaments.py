"""A tournament's calls to Discord: its threads, its standings and its last post.

Any process may make them, so none needs the server to be in the cache.
"""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import discord

from bot.club.tournaments import entries
from bot.club.tournaments.director import NoThreadError
from bot.club.tournaments.model import Tournament
from bot.club.tournaments.store import Shown, TournamentStore
from bot.tables.paces import is_live
from bot.tables.posts import Post
from cogs.delivery.announcer import Announcer, retry_at
from cogs.delivery.transport import CHANNEL_GONE, FAILURES, Transport
from cogs.game_ui.ui import GameUIs
from cogs.messages.honours import end_draft
from cogs.messages.tournament import thread_name, tournament_draft
from games.words import in_language

log = logging.getLogger(__name__)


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
        """Making a thread takes no nonce, so one made just before a kill is known by its name."""
        with _as_no_thread():
            async with self.transport.counted():
                active = await self.client.http.get_active_threads(tournament.guild_id)
        ours = {
            thread["name"]: int(thread["id"])
            for thread in active["threads"]
            if int(thread["parent_id"]) == tournament.channel_id
            and self.client.user
            and int(thread["owner_id"]) == self.client.user.id
            and int(thread["id"]) > tournament.id  # both begin with their time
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
class TournamentPosts:
    store: TournamentStore
    announcer: Announcer
    uis: GameUIs
    now: Callable[[], float]

    async def show(self, tournament_id: int) -> float | None:
        """The job. It is apart from the rounds, which must not wait for a message."""
        tournament = await self.store.load(tournament_id)
        if tournament is None or tournament.cancelled_because == "channel_gone":
            return None
        if tournament.is_opening_tables:  # which share the channel's limit, and set this off again
            return None
        shown = await self.store.shown(tournament_id)
        try:
            with in_language(tournament.language):
                await self._standings(tournament, shown)
                if not tournament.is_open and tournament.rounds and not shown.end_announced:
                    draft = end_draft(tournament, self.uis[tournament.game])
                    await self.announcer.post(tournament.channel_id, draft, tournament_id, "end")
                    await self.store.note_shown(tournament_id, end_announced=True)
        except FAILURES as error:
            log.warning("tournament %d: a post failed (%s)", tournament_id, type(error).__name__)
            if isinstance(error, discord.NotFound) and error.code in CHANNEL_GONE:
                await self.store.change(
                    tournament_id, lambda t: entries.cancel(t, "channel_gone", self.now())
                )
            return retry_at(error, tournament.closed_at or self.now(), self.now())
        return None

    async def _standings(self, tournament: Tournament, shown: Shown) -> None:
        draft = tournament_draft(tournament, self.uis[tournament.game])
        if draft.key == shown.shows:
            return
        post = Post(tournament.channel_id, shown.message_id)
        if not await self.announcer.edit(post, draft):
            sends = shown.sends + 1
            sent = await self.announcer.post(tournament.channel_id, draft, tournament.id, sends)
            await self.store.note_shown(tournament.id, message_id=sent.message_id, sends=sends)
            await self.announcer.delete(post)
            # A nonce repeated after a kill gives back the first message, as it was then.
            await self.announcer.edit(sent, draft)
        await self.store.note_shown(tournament.id, shows=draft.key)
