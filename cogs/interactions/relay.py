"""A guest table's public news rides on the next answer, as nothing else can post it."""

from collections.abc import Callable
from dataclasses import replace

from bot.publishing import amendments
from bot.publishing.publisher import Publisher
from bot.storage.tables import TableStore
from bot.tables.guests import turn_occasion
from bot.tables.model import Table
from bot.tables.paces import MINUTE
from bot.tables.posts import CALL, TABLE, AnySlot, Posts, TablePost, notice
from cogs.delivery.plan import Planner
from cogs.delivery.sender import Sender
from cogs.delivery.transport import TOKEN_LIFE
from cogs.delivery.wanted import guest_takes_dms, is_watching
from cogs.interactions.answer import Answer
from cogs.messages.guests import moved_draft

_RENEW_AFTER = 3 * MINUTE  # an older token is swapped for that of any press on the table


class GuestRelay:
    def __init__(
        self,
        store: TableStore,
        publisher: Publisher,
        planner: Planner,
        sender: Sender,
        now: Callable[[], float],
    ) -> None:
        self._store, self._publisher, self._planner = store, publisher, planner
        self._sender, self._now = sender, now

    async def carry(self, answer: Answer) -> None:
        """Use the answer's first response for the table, if the table needs it."""
        table = await self._store.readable_in(answer.venue.channel_id)  # it may be a rematch
        table = table or await self._store.load(answer.table_id or 0)
        if table is None or table.venue.bot_can_post:
            return
        posts = await self._publisher.posts(table.id)
        post, calls = posts[TABLE], self._calls_owed(table, posts, answer.user_id)
        life = post.token.expires_at - self._now() if post.token and not post.failures else 0
        behind = post.shows != self._planner.table(table, posts).key
        public = (
            answer.pressed if answer.pressed_in_public and answer.table_id == table.id else None
        )
        if public and public.id == post.message_id and not (calls and life > 0):
            if behind or life < TOKEN_LIFE - _RENEW_AFTER:
                await self.show(answer, table, anew=False)
        elif calls or (life <= 0 and (behind or public)):
            await self.show(answer, table, anew=True)
        elif public:  # an old copy, which its dead token could not delete
            await answer.update(moved_draft())

    async def show(self, answer: Answer, table: Table, anew: bool) -> bool:
        """As a new message, which alone notifies; or else in place of the one pressed.

        False if it was too late for that.
        """
        with self._publisher.answering(table.id, TABLE):
            posts = await self._publisher.posts(table.id)
            post = TablePost(table.channel_id, token=answer.token, sent_at=self._now())
            wanted = self._planner.table(table, posts.with_post(TABLE, post))
            assert wanted.draft
            message_id = await (answer.public if anew else answer.update)(wanted.draft)
            if message_id is None or (answer.forced_private and not table.solo):
                return message_id is not None
            post = replace(post, message_id=message_id, token=answer.token, shows=wanted.key)
            self._publisher.amend(table.id, TABLE, amendments.answered(post, replacing=True))
            if anew:
                for slot, occasion in self._calls_owed(table, posts, answer.user_id).items():
                    self._publisher.amend(table.id, slot, amendments.announced(occasion))
                self._sender.remove(posts[TABLE], by_channel=False)
        return True

    def _calls_owed(self, table: Table, posts: Posts, presser: int) -> dict[AnySlot, str]:
        """The news that only a mention can bring, by the slot that notes it."""
        owed: dict[AnySlot, str] = {}
        call = self._planner.call(table, posts)
        if call.is_news(posts[CALL]):
            owed[CALL] = call.occasion
        seat = table.waiting_for
        if seat is not None and not table.solo and not guest_takes_dms(table, posts, seat):
            user_id = table.seats[seat].user_id or 0
            watching = user_id == presser or is_watching(table, posts, seat)
            if not watching and posts[notice(user_id)].announced != turn_occasion(table):
                owed[notice(user_id)] = turn_occasion(table)
        return owed
