"""A message that Discord refuses is tried in plainer forms, and what worked is remembered.

Refusals count toward a ban, so each way of writing to a channel starts from the form that it last
needed. It goes back to the full form after a while, which doubles each time that fails.
Names are left out only of messages that have all the names of the one that was refused.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple, TypeVar

import discord
from cachetools import LRUCache

from bot.events import Event
from bot.times import HOUR, MINUTE
from cogs.delivery.refusals import RefusalLog, is_unusual, may_be_about_form
from cogs.delivery.renderer import Rendered, Renderer
from cogs.messages.draft import Draft

T = TypeVar("T")
_FIRST_HOLD, _LONGEST_HOLD = 2 * MINUTE, 6 * HOUR
_REMEMBERED = 5000


class Form(IntEnum):
    FULL = 0
    WORDS = 1  # This has no pictures, embeds or emojis of the bot's own.
    NAMELESS = 2  # This has words, and none of people's names.


class Way(NamedTuple):
    """One kind of call, in one channel."""

    call: str  # The log names it so.
    channel_id: int
    private: bool = False
    about_names: bool = False  # What is learnt about names is kept apart from the rest.


class _Lesson(NamedTuple):
    form: Form = Form.FULL
    until: float = 0.0
    hold: float = 0.0
    hopeless: bool = False  # Every form was refused.
    names: frozenset[str] = frozenset()  # One of these was the trouble.


_NO_LESSON = _Lesson()


def in_form(draft: Draft, form: Form) -> Draft:
    if form == Form.FULL:
        return draft
    if form == Form.NAMELESS and draft.without_names:
        draft = draft.without_names()
    words = draft.without_pictures() if draft.without_pictures else draft
    embeds = [replace(embed, picture=None) for embed in words.embeds]
    return replace(words, embeds=embeds, plain=True, without_names=draft.without_names)


def _names_in(draft: Draft) -> frozenset[str]:
    return draft.without_names().hidden_names if draft.without_names else frozenset()


class Forms:
    def __init__(self, renderer: Renderer, now: Callable[[], float]) -> None:
        self._renderer, self._now = renderer, now
        self._lessons = LRUCache[Way, _Lesson](_REMEMBERED)
        self.log = RefusalLog()
        self.refused: Event[discord.HTTPException] = Event()

    async def attempt(
        self,
        way: Way,
        draft: Draft,
        call: Callable[[Rendered], Awaitable[T]],
        least: Form = Form.FULL,
    ) -> T:
        """Make the call with the richest form that Discord takes, or raise its last refusal."""
        lesson = self._lesson(way)
        form = first = max(least, self._learnt_form(way, draft))
        message = await self._renderer.render(in_form(draft, form))
        while True:
            try:
                sent = await call(message)
            except discord.HTTPException as error:
                if not is_unusual(error):
                    raise
                self.log.note(error, way.call)
                self.refused.emit(error)
                if lesson.hopeless or not may_be_about_form(error):
                    raise
                if plainer := await self._plainer(draft, form, message):
                    form, message = plainer
                    continue
                if draft.without_names:  # Otherwise a name may have been the only trouble.
                    self.give_up_on(way)
                raise
            if form > first and form == Form.NAMELESS:
                self._learn(way._replace(about_names=True), form, names=_names_in(draft))
            elif form > first:
                self._learn(way, form)
            elif lesson.hopeless:
                self._lessons.pop(way, None)
            return sent

    async def _plainer(
        self, draft: Draft, form: Form, refused: Rendered
    ) -> tuple[Form, Rendered] | None:
        for plainer in list(Form)[form + 1 :]:
            if (message := await self._renderer.render(in_form(draft, plainer))) != refused:
                return plainer, message
        return None

    def is_hopeless(self, way: Way) -> bool:
        return self._lesson(way).hopeless

    def give_up_on(self, way: Way) -> None:
        self._learn(way, Form.FULL, hopeless=True)

    def go_plainer(self, way: Way, draft: Draft, seconds: float) -> bool:
        """Start such a draft from the next form for that long, and say whether there is one."""
        form, until = self._learnt_form(way, draft), self._now() + seconds
        if form == Form.FULL:
            self._lessons[way] = _Lesson(Form.WORDS, until)
        elif form == Form.WORDS and (names := _names_in(draft)):
            lesson = _Lesson(Form.NAMELESS, until, names=names)
            self._lessons[way._replace(about_names=True)] = lesson
        else:
            return False
        return True

    def keep_to_words(self, way: Way, seconds: float) -> None:
        if not (lesson := self._lesson(way)).hopeless:
            self._lessons[way] = _Lesson(Form.WORDS, self._now() + seconds, lesson.hold)

    def _learnt_form(self, way: Way, draft: Draft) -> Form:
        refused = self._lesson(way._replace(about_names=True)).names
        return Form.NAMELESS if refused and refused <= _names_in(draft) else self._lesson(way).form

    def _lesson(self, way: Way) -> _Lesson:
        lesson = self._lessons.get(way)
        return lesson if lesson and self._now() < lesson.until else _NO_LESSON

    def _learn(
        self, way: Way, form: Form, hopeless: bool = False, names: frozenset[str] = frozenset()
    ) -> None:
        last, now = self._lessons.get(way, _NO_LESSON), self._now()
        again = now < last.until + _LONGEST_HOLD
        hold = min(max(2 * last.hold * again, _FIRST_HOLD), _LONGEST_HOLD)
        self._lessons[way] = _Lesson(form, now + hold, hold, hopeless, names)
