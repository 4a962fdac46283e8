"""The one writer of a subject's messages. It closes the gap between them and the database.

That one job covers bursts, retries, deleted messages and restarts. One task for each subject plans
what is out of date, and stores what is known of the messages. Different messages are written side
by side, so a slow table never holds up a hand, but each message has one write at a time. A tap
lends its response for one of those writes, which then costs no call of its own.
"""

from __future__ import annotations  # Otherwise each tap would evaluate those of inner functions.

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from bot import metrics
from bot.errors import DamagedTableError, NewerTableError, StorageError
from bot.events import Event
from bot.publishing import amendments
from bot.publishing.amendments import Amendment, Failure
from bot.publishing.posts import AnySlot, MessageState, MessageStates, Slot, StateT
from bot.publishing.state import Call, PublishState
from bot.publishing.store import Subject, SubjectStore, SubjectT
from bot.storage.cluster import Cluster
from bot.tasks import Tasks
from bot.times import DAY

log = logging.getLogger(__name__)

LATE_AFTER = 10.0
_TRIES_ONCE_CLOSED = 40
_RETRY_AFTER = 20.0
_BATCH = 200
_SWAMPED = 500  # With this many subjects in hand, a backlog is taken up more slowly.

# A write sends one message, given the latest subject and posts, and says what became of it.
Write = Callable[[SubjectT, MessageStates], Awaitable[Amendment[Any] | None]]
# A delivery calls this with what it learns about the subject's other messages.
Amend = Callable[[AnySlot, Amendment[Any]], None]


class UndeliveredError(Exception):
    """A message that could not be delivered now. The text is safe to log."""

    def __init__(self, cause: str, failure: Failure = "passing") -> None:
        super().__init__(cause)
        self.failure = failure


class Desired(Protocol):
    def is_news(self, post: MessageState) -> bool:
        """Whether its reader has yet to be notified of it."""

    def can_wait(self, post: MessageState) -> bool:
        """Whether it should give way to more urgent messages."""


DesiredT = TypeVar("DesiredT", bound=Desired)
DesiredT_co = TypeVar("DesiredT_co", bound=Desired, covariant=True)
SubjectT_contra = TypeVar("SubjectT_contra", bound=Subject, contravariant=True)


class Delivery(NamedTuple, Generic[SubjectT, DesiredT]):
    """One message that is to be brought level."""

    subject: SubjectT
    posts: MessageStates
    slot: AnySlot
    desired: DesiredT
    amend: Amend


class Plans(Protocol[SubjectT_contra, DesiredT_co]):
    """What knows the content of a subject's messages."""

    def outdated(
        self, subject: SubjectT_contra, posts: MessageStates, among: Callable[[AnySlot], bool], /
    ) -> Mapping[AnySlot, DesiredT_co]:
        """Return what those slots should show, where they do not yet. The most urgent is first."""

    def may_be_urgent(
        self, subject: SubjectT_contra, posts: MessageStates, slot: AnySlot, /
    ) -> bool:
        """Whether a message that was waiting might now have to go at once. This drafts nothing."""


class Traffic(Protocol):
    """What knows how busy the way to Discord is."""

    async def give_way(self, post: MessageState) -> None:
        """Wait while more urgent messages need the calls or the CPU."""

    def is_queueing(self) -> bool:
        """Whether messages are waiting at this end, so that sending more would not help."""


class Publisher(Generic[SubjectT]):
    def __init__(
        self,
        name: str,
        store: SubjectStore[SubjectT],
        planner: Plans[SubjectT, DesiredT],
        deliver: Callable[[Delivery[SubjectT, DesiredT]], Awaitable[MessageState]],
        traffic: Traffic,
        cluster: Cluster,
        now: Callable[[], float],
    ) -> None:
        """`name` is what the log calls a subject."""
        self._name, self._store, self._planner, self._send = name, store, planner, deliver
        self._traffic, self._cluster, self._now = traffic, cluster, now
        self._states: dict[int, PublishState] = {}
        self._newer: set[int] = set()  # This version must leave these subjects as they are.
        self._tasks = Tasks()
        self._stopped = False
        self.saved: Event[tuple[SubjectT, MessageStates]] = Event()
        self.retry_due: Event[float] = Event()
        store.changed.subscribe(self._changed)
        store.evicted.subscribe(self._evicted)

    @property
    def busy(self) -> int:
        return len(self._states)

    def is_delivering(self, subject_id: int, slot: AnySlot) -> bool:
        state = self._states.get(subject_id)
        return state is not None and (slot in state.delivering or slot in state.waiting)

    async def stop(self) -> None:
        await self._tasks.cancel(after=3.0)
        self._stopped = True

    async def catch_up(self, now: float, horizon: float) -> float:
        """Take up the subjects that were left behind, and return when to look again."""
        passed_over = len(self._newer)
        behind = await self._store.behind(now, horizon, _BATCH + self.busy + passed_over)
        for subject_id in behind:
            if subject_id not in self._newer:
                self.wake(subject_id)
                await asyncio.sleep(0)  # Each may need replaying, so taps come between.
        if len(behind) >= _BATCH + passed_over:
            return now + (_RETRY_AFTER if self.busy > _SWAMPED else 1.0)
        return await self._store.next_publish_at(now)

    def wake(self, subject_id: int) -> None:
        """Read the subject again, since another process may have changed it."""
        self._evicted(subject_id)
        self._replan(self._state(subject_id))

    def amend(self, subject_id: int, slot: Slot[StateT], amendment: Amendment[StateT]) -> None:
        """Note something that was learnt about a message, such as that it was deleted."""
        state = self._state(subject_id)
        state.amend(slot, amendment)
        self._replan(state)

    @contextmanager
    def lend(
        self, subject_id: int, slot: AnySlot, at_once: bool = False
    ) -> Iterator[Callable[[Write[SubjectT]], Awaitable[None]]]:
        """Hold a message for a tap's response, and give the function that writes with it.

        The tap makes its change inside the block, so the publisher spends no call on showing it.
        A response that must go `at_once` waits for no edit, so it should be a new message.
        """
        state, level_at = self._state(subject_id), None

        async def respond(write: Write[SubjectT]) -> None:
            nonlocal level_at
            if call := state.calls.get(slot):
                (call.abandon if at_once else call.hurry)()
            level_at = await self._write(state, slot, write)

        state.lent[slot] += 1
        try:
            yield respond
        finally:
            state.lent -= Counter([slot])
            if state.running or state.unsaved:
                self._written(state, level_at)
            elif state.at_rest:
                del self._states[subject_id]

    async def current(
        self, subject_id: int, fresh: bool = True
    ) -> tuple[SubjectT, MessageStates] | None:
        """Return a subject and its posts, with what is known of them but not yet stored."""
        state = self._states.get(subject_id) or PublishState(subject_id)
        subject = self._store.remembered(subject_id)
        posts = state.posts if self._cluster.still_publishes(subject_id) else None
        if subject is None or posts is None or subject.version < state.version:
            if (found := await self._read(state, fresh)) is None:
                return None
            subject, posts = found
        kept = posts.only_for(subject.user_ids)
        state.save_due |= kept is not posts  # Someone may have asked to be forgotten.
        return subject, kept

    async def posts(self, subject_id: int) -> MessageStates:
        """Return the posts of a subject that the caller has just loaded."""
        current = await self.current(subject_id, fresh=False)
        return current[1] if current else MessageStates()

    async def _read(
        self, state: PublishState, fresh: bool
    ) -> tuple[SubjectT, MessageStates] | None:
        saves = -1
        # A save during the read may be in neither the row nor the list.
        while saves != state.saves:
            saves, stored = state.saves, await self._store.load_with_posts(state.subject_id, fresh)
        if stored is None:
            return None
        subject, posts = stored
        for slot, amendment in state.unsaved:
            posts = posts.with_post(slot, amendment(posts[slot]))
        return subject, posts

    def _state(self, subject_id: int) -> PublishState:
        if subject_id not in self._states:
            self._states[subject_id] = PublishState(subject_id)
        return self._states[subject_id]

    def _changed(self, subject: SubjectT) -> None:
        state = self._state(subject.id)
        state.version = max(state.version, subject.version)
        self._replan(state)

    def _evicted(self, subject_id: int) -> None:
        if state := self._states.get(subject_id):
            state.posts, state.evicted = None, True

    def _replan(self, state: PublishState) -> None:
        state.revision += 1
        self._run_soon(state)

    def _written(self, state: PublishState, level_at: int | None) -> None:
        """A write is over. Plans leave out a busy message, so it may need another."""
        if level_at != state.revision:
            state.planned_revision = None
        self._run_soon(state)

    def _run_soon(self, state: PublishState) -> None:
        state.woken.set()
        if not state.running and not self._stopped:
            state.running = True
            self._tasks.spawn(self._run(state))

    async def _run(self, state: PublishState) -> None:
        subject_id = state.subject_id
        try:
            while state.woken.is_set():
                state.woken.clear()
                async with self._cluster.claim_publishing(subject_id, self.wake) as claimed:
                    if claimed:
                        await self._converge(state)
                        state.posts = None
        except NewerTableError:
            state.unsaved.clear()
            self._newer.add(subject_id)
        except DamagedTableError:
            state.unsaved.clear()
            await self._store.postpone_publishing(subject_id, self._now() + DAY)
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("%s %d: publishing failed", self._name, subject_id)
            self.retry_due.emit(self._now() + _RETRY_AFTER)
        finally:
            state.running, state.posts = False, None
            if state.at_rest and not state.unsaved:
                del self._states[subject_id]

    async def _converge(self, state: PublishState) -> None:
        state.planned_revision = None
        while True:
            state.woken.clear()
            state.evicted, revision = False, state.revision
            current = await self.current(state.subject_id)
            if current is None:
                state.unsaved.clear()
                return
            subject, posts = current
            state.posts = None if state.evicted else posts
            if subject.version > state.version:  # Another process has changed it.
                state.version, state.revision = subject.version, state.revision + 1
                revision += 1
            if state.planned_revision != revision:
                state.planned_revision = revision
                self._plan(state, subject, posts, revision)
            if state.at_rest or state.save_due:
                await self._save(state, subject, posts)
            if not state.at_rest:
                await state.woken.wait()
            elif not state.woken.is_set():
                return

    def _plan(
        self, state: PublishState, subject: SubjectT, posts: MessageStates, revision: int
    ) -> None:
        def needs_a_plan(slot: AnySlot) -> bool:
            if slot in state.waiting:  # It is drafted again when its turn comes.
                return state.is_free(slot) and self._planner.may_be_urgent(subject, posts, slot)
            return state.is_free(slot)

        for slot, call in state.calls.items():
            outdated = call.revision != revision and not call.is_news
            if outdated and self._planner.may_be_urgent(subject, posts, slot):
                call.hurry()
        retries = []
        for slot, desired in self._planner.outdated(subject, posts, needs_a_plan).items():
            post = posts[slot]
            deliver = partial(self._deliver, state, slot, post, desired, revision)
            # An edit's failure must not hold back news, which is noted as late only once tried.
            untried_news = desired.is_news(post) and not (post.late or post.stuck)
            if post.retry_at > self._now() and not untried_news:
                if subject.is_open or post.failures < _TRIES_ONCE_CLOSED:
                    retries.append(post.retry_at)
            elif not desired.can_wait(post):
                if waiting := state.waiting.pop(slot, None):
                    waiting.cancel()  # An edit that was giving way must not hold up news.
                state.delivering.add(slot)
                self._tasks.spawn(deliver())
            elif slot not in state.waiting:
                state.waiting[slot] = self._tasks.spawn(self._give_way(state, slot, post, deliver))
        state.retry_at = min(retries, default=None)

    async def _save(self, state: PublishState, subject: SubjectT, posts: MessageStates) -> None:
        if state.save_timer:
            state.save_timer.cancel()
        state.save_due, state.save_timer, saved = False, None, len(state.unsaved)
        await self._store.save_posts(subject, posts, level=state.at_rest, retry_at=state.retry_at)
        del state.unsaved[:saved]
        state.saves += 1
        self.saved.emit((subject, posts))
        if state.retry_at is not None:
            self.retry_due.emit(state.retry_at)

    async def _write(
        self, state: PublishState, slot: AnySlot, write: Write[SubjectT]
    ) -> int | None:
        """Write one message, after any earlier write to it has ended.

        Return the revision that it now shows, or None if the outcome calls for another plan.
        """
        async with state.locks[slot]:
            revision = state.revision
            current = await self.current(state.subject_id, fresh=False)
            if current is None or (amendment := await write(*current)) is None:
                return None
            before = current[1][slot]
            state.amend(slot, amendment)
        after = amendment(before)
        cut_off = before.token and not after.token and after.message_id == before.message_id
        routine = after is not before and after.message_id and after.shows and not cut_off
        return revision if routine and not (before.in_trouble or after.in_trouble) else None

    async def _give_way(
        self,
        state: PublishState,
        slot: AnySlot,
        post: MessageState,
        deliver: Callable[[], Awaitable[None]],
    ) -> None:
        await self._traffic.give_way(post)
        del state.waiting[slot]
        state.delivering.add(slot)
        await deliver()

    async def _deliver(
        self, state: PublishState, slot: AnySlot, post: MessageState, planned: Any, revision: int
    ) -> None:
        async def write(subject: SubjectT, posts: MessageStates) -> Amendment[Any] | None:
            before, desired = posts[slot], planned
            if state.lent[slot]:
                return None
            if state.revision != revision or before != post:  # Turns taken meanwhile are skipped.
                desired = self._planner.outdated(subject, posts, slot.__eq__).get(slot)
            if desired is None:
                return None
            amend = partial(self.amend, subject.id)
            try:
                async with asyncio.timeout(None) as limit:
                    state.calls[slot] = Call(limit, state.revision, desired.is_news(before))
                    after = await self._send(Delivery(subject, posts, slot, desired, amend))
            except TimeoutError:
                return amendments.redraw  # It may have arrived, for all that is known.
            finally:
                del state.calls[slot]
            if after.message_id != before.message_id:  # Forgetting it would mean sending it twice.
                state.save_soon()
            return amendments.delivered(before, after, self._now())

        news, level_at = planned.is_news(post), None
        try:
            with self._noting_lateness(state, slot) if news else nullcontext():
                level_at = await self._write(state, slot, write)
        except Exception as error:
            self._log_failure(state.subject_id, slot, error)
            failure = error.failure if isinstance(error, UndeliveredError) else "passing"
            state.amend(slot, amendments.failed(self._now(), failure, news))
        finally:
            state.delivering.discard(slot)
        self._written(state, level_at)

    @contextmanager
    def _noting_lateness(self, state: PublishState, slot: AnySlot) -> Iterator[None]:
        """Record that news is late, so that its reader's clock waits for it."""
        loop = asyncio.get_running_loop()
        alarm: asyncio.TimerHandle

        def note() -> None:
            nonlocal alarm
            queued = self._traffic.is_queueing()
            state.save_due = True  # Another process may serve the deadline.
            self.amend(state.subject_id, slot, amendments.running_late(stuck=not queued))
            if queued:
                alarm = loop.call_later(LATE_AFTER, note)

        alarm = loop.call_later(LATE_AFTER, note)
        try:
            yield
        finally:
            alarm.cancel()

    def _log_failure(self, subject_id: int, slot: AnySlot, error: Exception) -> None:
        metrics.DELIVERY_FAILURES.inc()
        about = self._name, subject_id, slot.role
        if isinstance(error, UndeliveredError | StorageError):
            cause = error.cause if isinstance(error, StorageError) else error
            # The sender names a lasting refusal once, for all subjects.
            lasting = isinstance(error, UndeliveredError) and error.failure != "passing"
            level = logging.DEBUG if lasting else logging.WARNING
            log.log(level, "%s %d: its %s will be retried: %s", *about, cause)
        else:
            log.error("%s %d: its %s failed", *about, exc_info=error)
