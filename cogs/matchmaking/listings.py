"""Requests in lists: a person's own under `/games`, and others' under **Open tables**."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from discord import ButtonStyle

from bot.matchmaking.model import Request
from bot.matchmaking.store import RequestStore
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.listings import Section
from cogs.matchmaking.messages import wanted_text, where_text
from cogs.messages.controls import with_extras
from cogs.messages.draft import Component, Embed, Row, address, button
from cogs.messages.text import countdown, escape, given_name, lines, told_apart
from games.words import tr

_LISTED = 10


@dataclass(frozen=True)
class RequestListings:
    requests: RequestStore
    access: Access

    async def own(self, answer: Answer) -> Section | None:
        theirs = await self.requests.open_where(user_id=answer.user_id)
        return partial(_own_section, theirs) if theirs else None

    async def nearby(self, answer: Answer) -> Section | None:
        guild_id = answer.venue.ladder
        waiting = await self.requests.waiting_in(guild_id, answer.user_id) if guild_id else []
        seen = [each for each in waiting if await self.is_in_view(answer, each)]
        return partial(_others_section, seen) if seen else None

    async def is_in_view(self, answer: Answer, request: Request) -> bool:
        if request.venue is None or request.guild_id != answer.venue.ladder:
            return False
        return await self.access.can_view(answer.interaction, request.venue.audience_id)


def _numbered(
    title: str, entries: Sequence[tuple[str, Callable[[str], Component]]], label: str, more: int = 0
) -> tuple[Embed, list[Row]]:
    """Each entry is a line, and what makes its button. Several are told apart by number."""
    marks = [f"{number}. " for number in range(1, len(entries) + 1)] if entries[1:] else [""]
    marked = list(zip(marks, entries, strict=True))
    text = lines(*(f"{mark}{line}" for mark, (line, _) in marked))
    buttons = [make(f"{mark}{label}") for mark, (_, make) in marked]
    footer = tr("And {count} more.", count=more) if more > 0 else ""
    return Embed(title, text, footer=footer), with_extras([], buttons)


def _own_section(requests: Sequence[Request]) -> tuple[Embed, list[Row]]:
    entries = [
        (
            f"{wanted_text(each.wanted)} · {where_text(each)} · "
            + tr("lapses {when}", when=countdown(each.lapses_at)),
            partial(button, custom_id=address("find-stop", each.id)),
        )
        for each in requests
    ]
    return _numbered(tr("You are looking for"), entries, tr("Stop looking"))


def _others_section(requests: Sequence[Request]) -> tuple[Embed, list[Row]]:
    shown = requests[:_LISTED]
    people = {each.user_id: (given_name(each.seat.name), each.seat.handle) for each in shown}
    names = dict(zip(people, told_apart(list(people.values())), strict=True))
    entries = [
        (
            f"{escape(names[each.user_id])} · {wanted_text(each.wanted)}",
            partial(button, custom_id=address("find-join", each.id), style=ButtonStyle.success),
        )
        for each in shown
    ]
    return _numbered(tr("Looking for a game"), entries, tr("Join"), len(requests) - _LISTED)
