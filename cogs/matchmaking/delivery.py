"""Keeping a request's owner told: by DM, or else by a mention where they asked.

The private answer to their own command keeps up too, while its token lasts.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.matchmaking.model import Request
from bot.matchmaking.ready_check import notification_key
from bot.publishing import amendments
from bot.publishing.amendments import Amendment
from bot.publishing.posts import PING, AnySlot, HandState, MessageState, MessageStates, dm, panel
from bot.publishing.publisher import Delivery, Publisher
from cogs.core.answer import Answer
from cogs.delivery.dms import DmOpener
from cogs.delivery.refusals import is_lasting
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage, Sender, as_undelivered, shows
from cogs.game_ui.ui import GameUIs
from cogs.matchmaking.messages import ended_draft, request_draft
from cogs.messages.draft import Draft
from cogs.messages.text_only import for_reader
from games.words import in_language


@dataclass(frozen=True)
class RequestDeliverer:
    sender: Sender
    dms: DmOpener
    uis: GameUIs
    now: Callable[[], float]

    def draft(self, request: Request) -> Draft:
        with in_language(request.seat.language):
            draft = request_draft(request, self.uis[request.wanted.game].number)
            return for_reader(draft, request.seat.text_only)

    def outdated(
        self, request: Request, posts: MessageStates, among: Callable[[AnySlot], bool]
    ) -> Mapping[AnySlot, DesiredMessage]:
        return {
            slot: desired
            for slot, desired in self._desired(request, posts)
            if among(slot) and desired.key != posts[slot].shows
            if desired.draft or posts[slot].message_id or posts[slot].late
        }

    def _desired(
        self, request: Request, posts: MessageStates
    ) -> Iterator[tuple[AnySlot, DesiredMessage]]:
        draft, user_id, key = self.draft(request), request.user_id, _news(request)
        by_dm = posts[dm(user_id)]
        wants_dms = request.seat.by_dm or request.anywhere
        if wants_dms and by_dm.refused_at is None:
            is_shown = (key or by_dm.message_id) and request.ending != "seated"  # A hand follows.
            # A game that they have just begun has news of its own, so this comes quietly.
            quiet = request.ending == "playing"
            desired = DesiredMessage(draft, "" if quiet else key, not by_dm.message_id, urgent=True)
            yield dm(user_id), desired if is_shown else NO_MESSAGE
        unreached = not wants_dms or by_dm.refused_at is not None or by_dm.stuck
        if request.venue and key and (unreached or posts[PING].announced == key):
            yield PING, self._ping(request, draft, key)
        else:
            yield PING, NO_MESSAGE
        if posts[panel(user_id)].live_token(self.now()):
            yield panel(user_id), DesiredMessage(draft, urgent=True)

    def _ping(self, request: Request, draft: Draft, key: str) -> DesiredMessage:
        """Why a request ended can be nobody else's business, so the channel is not told."""
        if request.ending not in (None, "lapsed", "not_ready", "playing"):
            with in_language(request.seat.language):
                draft = ended_draft(request, "")
        text = f"<@{request.user_id}> {draft.content}"
        draft = replace(draft, content=text, mentions=[request.user_id])
        return DesiredMessage(draft, key, repost=False)

    def may_be_urgent(self, request: Request, posts: MessageStates, slot: AnySlot) -> bool:
        return True

    async def deliver(self, delivery: Delivery[Request, DesiredMessage]) -> MessageState:
        request, posts, slot, desired, _ = delivery
        post: MessageState = posts[slot]
        with as_undelivered():
            try:
                post = await self._show(request, slot, post, desired)
            except discord.HTTPException as error:
                if not is_lasting(error):
                    raise
                if slot.role == "dm":
                    return amendments.dms_refused(self.now())(posts[slot])
        return shows(post, desired)

    async def _show(
        self, request: Request, slot: AnySlot, post: MessageState, desired: DesiredMessage
    ) -> MessageState:
        if slot.role == "panel":
            assert desired.draft
            edited = await self.sender.edit(post, desired.draft, by_channel=False, private=True)
            return edited or replace(post, token=None)
        if slot == PING and request.venue:
            post = replace(post, channel_id=request.venue.channel_id)
        elif desired.draft:
            post = replace(post, channel_id=await self.dms.channel_of(request.user_id))
        return await self.sender.show(request.id, slot, post, desired)


def _news(request: Request) -> str:
    """Return the notification key of anything that its owner does not know already."""
    if request.ending in ("seated", "stopped"):
        return ""
    return "ended" if request.ending else notification_key(request)


@dataclass(frozen=True)
class RequestPresenter:
    publisher: Publisher[Request]
    deliverer: RequestDeliverer

    async def show(self, answer: Answer, request_id: int) -> None:
        """Answer with the request as it now stands, in a private message that then keeps up."""
        in_place = answer.pressed is not None and answer.pressed.flags.ephemeral
        send = answer.update if in_place else answer.private

        async def write(request: Request, _: MessageStates) -> Amendment[Any] | None:
            desired = DesiredMessage(self.deliverer.draft(request))
            assert desired.draft
            message_id = await send(desired.draft)
            post = HandState(answer.venue.channel_id, message_id, token=answer.response.token)
            return amendments.answered(shows(post, desired), replacing=True)

        with self.publisher.lend(request_id, panel(answer.user_id)) as respond:
            await respond(write)
