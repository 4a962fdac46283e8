"""The response to one interaction, which must be given once, and within three seconds.

A refused answer leaves the interaction open, so each way of answering has another behind it.
"""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

import discord

from bot import metrics
from bot.publishing.posts import Token
from cogs.delivery.forms import Form, Forms, Way
from cogs.delivery.refusals import ALREADY_ANSWERED, is_lasting, is_unusual
from cogs.delivery.renderer import Rendered, message_json
from cogs.delivery.transport import (
    DEFER_REPLY,
    DEFER_UPDATE,
    EPHEMERAL,
    FAILURES,
    MODAL,
    REPLY,
    TOKEN_LIFE,
    UPDATE,
    Shown,
    Transport,
)
from cogs.delivery.venues import may_post_pictures, venue_of
from cogs.messages.draft import Draft
from games.words import tr

_ANSWER_WITHIN = 1.3  # After this, there is still time for a plainer answer.
_LAST_TRY = 1.7  # A second refusal after this would leave no time for a placeholder.


class _PublicReply(NamedTuple):
    way: Way
    draft: Draft


class _NoTimeError(Exception):
    pass


class Response:
    def __init__(
        self, interaction: discord.Interaction, transport: Transport, forms: Forms, now: float
    ) -> None:
        self._transport, self._forms = transport, forms
        self.interaction, self.pressed = interaction, interaction.message
        self.user_id, self.venue = interaction.user.id, venue_of(interaction)
        self.forced_private = False  # Discord hid a reply that was meant for all.
        self.why_private: int | None = None  # This is Discord's number for the cause, if it says.
        self.shows_public = False  # It has been used for a message that all can see.
        self._began = time.monotonic()
        self._expires_at = now + TOKEN_LIFE
        self._original_id = self.pressed.id if self.pressed else None
        self._acknowledged = False
        self._thinking = False  # A private placeholder waits to be filled in.
        self._posting: _PublicReply | None = None  # This is on its way.
        self._posted: _PublicReply | None = None
        self._is_overdue = False  # There is time for no answer but the plainest.
        self._was_refused = False
        self._may_have_posted = False  # The token may now lead to a public reply.
        self._deferral: asyncio.Task[None] | None = None

    @property
    def token(self) -> Token:
        return Token(self.interaction.token, self._expires_at, self._original_id)

    @property
    def pressed_in_public(self) -> bool:
        return bool(self.pressed and self.venue.is_shared and not self.pressed.flags.ephemeral)

    @property
    def is_unused(self) -> bool:
        """Whether it can still show a public message. A silent deferral leaves an edit open."""
        may_edit = self._deferral is not None and self.pressed_in_public and not self._thinking
        return not self.shows_public and (may_edit or not self._acknowledged)

    @property
    def is_owed(self) -> bool:
        """Whether the caller would be left with a failed press, or with a placeholder."""
        return self._thinking or not self._acknowledged

    @property
    def can_follow_up(self) -> bool:
        return not self._forms.is_hopeless(self._way("a follow-up", private=True))

    def _way(self, call: str, private: bool = False) -> Way:
        return Way(call, self.venue.channel_id, private)

    def go_plainer(self, seconds: float) -> bool:
        """Have public replies like this one take a plainer form, and say whether there is one."""
        return self._posted is not None and self._forms.go_plainer(*self._posted, seconds)

    def _least_public_form(self) -> Form:
        if may_post_pictures(self.interaction):
            return Form.FULL
        self._forms.keep_to_words(self._way("an edit by token"), TOKEN_LIFE)
        return Form.WORDS

    def start_deferring(self, thinking: bool = False) -> None:
        self._is_overdue = True
        if not self._acknowledged:
            self._acknowledged = True
            self._thinking = not self._posting and (thinking or self.pressed is None)
            self._deferral = asyncio.create_task(self._send_deferral(self._posting))

    async def _send_deferral(self, posting: _PublicReply | None) -> None:
        with suppress(*FAILURES):  # The reply then fails too, and logs it.
            try:
                answer = self._reply_in_words(posting) if posting else self._send_plain_deferral()
                if await answer:
                    return
            except discord.HTTPException as error:
                if not is_lasting(error) or error.code == ALREADY_ANSWERED:
                    raise
            placeholder = Rendered(message_json(Draft(tr("One moment…"))), [])
            await self._callback(REPLY, placeholder, EPHEMERAL)
            self._thinking = True  # Until it has landed, the token may lead to a public message.

    async def _reply_in_words(self, posting: _PublicReply) -> bool:
        """A public reply goes ahead in words, since a mention that an edit adds notifies nobody."""

        async def reply(message: Rendered) -> None:
            if self._was_refused and time.monotonic() > self._began + _LAST_TRY:
                raise _NoTimeError
            await self._callback(REPLY, message)

        with suppress(_NoTimeError):
            await self._forms.attempt(*posting, reply, Form.WORDS)
            return True
        return False

    async def _send_plain_deferral(self) -> bool:
        way = self._way("a deferral", self._thinking)
        if self._forms.is_hopeless(way):
            return False
        kind, flags = (DEFER_REPLY, EPHEMERAL) if self._thinking else (DEFER_UPDATE, 0)
        try:
            await self._callback(kind, Rendered({}), flags)
        except discord.HTTPException as error:
            if is_unusual(error):
                self._forms.log.note(error, way.call)
                self._forms.give_up_on(way)
            raise
        return True

    async def defer(self, thinking: bool = False) -> None:
        """Acknowledge now. A press shows nothing for it, unless `thinking`."""
        self.start_deferring(thinking)
        await self._goes_first()

    async def _goes_first(self) -> bool:
        """Whether the caller is to acknowledge. If not, any deferral has landed by now."""
        first, self._acknowledged = not self._acknowledged, True
        if self._deferral:
            await self._deferral
        return first

    async def _answer(self, kind: int, message: Rendered, flags: int = 0) -> bool:
        """Make this the first answer, or return False once something else has acknowledged."""
        is_slow = message.uploads and self._transport.uploads.lately_slow
        if (self._is_overdue and kind != DEFER_REPLY) or is_slow:
            self.start_deferring(thinking=bool(flags))
        if not await self._goes_first():
            return False
        try:
            async with asyncio.timeout(
                _ANSWER_WITHIN if message.uploads or kind == UPDATE else None
            ):
                await self._callback(kind, message, flags)
        except TimeoutError:
            self._acknowledged = False
            await self.defer(thinking=bool(flags))
            return False
        except discord.HTTPException as error:
            self._acknowledged = not is_lasting(error) or error.code == ALREADY_ANSWERED
            raise
        return True

    async def _callback(self, kind: int, message: Rendered, flags: int = 0) -> None:
        is_public, earlier = kind in (REPLY, DEFER_REPLY) and not flags, self._may_have_posted
        self._may_have_posted |= is_public
        try:
            sent = await self._transport.callback(self.interaction, kind, message, flags)
        except discord.HTTPException as error:
            if is_lasting(error):  # After any other failure, it may have been posted all the same.
                self._may_have_posted, self._was_refused = earlier, True
            raise
        metrics.ANSWER_SECONDS.observe(time.monotonic() - self._began)
        if kind in (REPLY, DEFER_REPLY):
            self._note(sent, is_public)

    async def _edit_original(self, message: Rendered) -> None:
        edited = await self._transport.edit_by_token(self.token, self._original_id, message)
        self._note(edited, self._may_have_posted and not self._thinking)

    def _note(self, shown: Shown, meant_for_all: bool) -> None:
        self._original_id = shown.message_id
        if meant_for_all and shown.private:
            self.forced_private, self.why_private = True, self.why_private or shown.why_private

    async def private(self, draft: Draft) -> int | None:
        """Send a message that only the caller sees. Each way of replying returns its id."""

        async def send(message: Rendered) -> int | None:
            if await self._answer(REPLY, message, EPHEMERAL):
                return self._original_id
            if not self._thinking:
                return await self._follow_up(message)
            await self._edit_original(message)
            self._thinking = False
            return self._original_id

        if self.is_owed:
            try:
                return await self._forms.attempt(self._way("a reply", private=True), draft, send)
            except discord.HTTPException as error:
                if not (is_unusual(error) and self._thinking):
                    raise
                self._thinking = False
        way = self._way("a follow-up", private=True)
        return await self._forms.attempt(way, draft, self._follow_up)

    async def _follow_up(self, message: Rendered) -> int:
        return await self._transport.follow_up(self.token, message, EPHEMERAL)

    async def public(self, draft: Draft, call: str = "a reply") -> int | None:
        """Send a true reply for all to see, or return None if it is too late for one.

        What is learnt from its fate applies to later replies with the same `call`.
        """

        async def send(message: Rendered) -> None:
            if not (await self._answer(REPLY, message) or self._thinking or self.forced_private):
                await self._edit_original(message)

        if self._acknowledged:
            return None
        self._posting = self._posted = reply = _PublicReply(self._way(call), draft)
        self.shows_public, pressed_id = True, self._original_id
        try:
            await self._forms.attempt(*reply, send, self._least_public_form())
        except FAILURES:
            if self._thinking or self._original_id == pressed_id:
                self.shows_public = self._may_have_posted
                raise
        finally:
            self._posting = None
        return None if self._thinking else self._original_id

    async def public_by_edit(self, draft: Draft) -> int | None:
        """Fill in a placeholder that all can see, which notifies nobody. None means too late.

        If this fails, the next follow-up may take the placeholder, so it must hold no secret.
        Deleting the placeholder is no help, as follow-ups are reported to fail after that.
        """
        if self._acknowledged or not await self._answer(DEFER_REPLY, Rendered({})):
            return None
        self.shows_public, way = True, self._way("an edit by token")
        await self._forms.attempt(way, draft, self._edit_original, self._least_public_form())
        return None if self.forced_private else self._original_id

    async def retract(self, instead: Draft | None) -> None:
        """Replace or delete a reply that Discord has forced private."""
        with suppress(*FAILURES):
            if instead:
                await self._edit_original(Rendered(message_json(instead), []))
            else:
                await self._transport.delete_by_token(self.token, self._original_id)

    async def update(self, draft: Draft) -> int | None:
        """Change the message that was pressed. If it is private and cannot be, send another."""
        private = not self.pressed_in_public
        if self._may_have_posted:  # The pressed message is out of the token's reach.
            return await self.private(draft) if private else None
        least = Form.FULL if private else self._least_public_form()
        self.shows_public |= not private

        async def send(message: Rendered) -> int | None:
            if await self._answer(UPDATE, message):
                return self._original_id
            return await edit(message)

        async def edit(message: Rendered) -> int | None:
            if self._thinking and not private:  # The token now leads to the placeholder.
                return None
            await self._edit_original(message)
            self._thinking = False
            return self._original_id

        if not self._acknowledged:
            try:
                return await self._forms.attempt(
                    self._way("an update", private), draft, send, least
                )
            except discord.HTTPException as error:
                if not is_lasting(error):
                    raise
        await self.defer()
        try:
            way = self._way("an edit by token", private)
            return await self._forms.attempt(way, draft, edit, least)
        except discord.HTTPException as error:
            if not (private and is_unusual(error)):
                raise
        return await self.private(draft)

    async def ask(self, custom_id: str, title: str, label: str) -> None:
        """Open a form with one short line. It comes back as a press, with `Answer.typed`."""
        line = {"type": 4, "custom_id": "line", "style": 1, "max_length": 10}
        labelled = {"type": 18, "label": label, "component": line}
        form = {"custom_id": custom_id, "title": title, "components": [labelled]}
        await self._answer(MODAL, Rendered(form))
