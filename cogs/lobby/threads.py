"""Opening a table in a thread, and the buttons that offer to when a channel has no place."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from bot.errors import RefusalError
from bot.tables.lobby import NoPlaceError
from bot.tables.model import Table
from bot.tables.parts import Venue
from bot.tables.service import Opening, TableService
from cogs.core.answer import Answer
from cogs.core.runner import way_on
from cogs.delivery.servers import Servers
from cogs.delivery.threads import ThreadMaker
from cogs.delivery.transport import FAILURES
from cogs.delivery.venues import lacking, venue_for_table
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Row, address, button, numbered
from cogs.messages.levels import LEVEL_NUMBERS
from cogs.tables.board import PACE_NUMBERS
from games.base import View
from games.words import tr

_SAY_SO_AFTER = 2.5
# Posted buttons name these options, and their values, by index. None means that it was left out.
_CHOICES: Mapping[str, Sequence[Any]] = {
    "computers": (None, *range(1, 10)),
    "level": (None, *LEVEL_NUMBERS),
    "pace": (None, *PACE_NUMBERS),
    "hints": (None, False, True),
    "rated": (None, False, True),
}


class Request(NamedTuple):
    """What someone asked of `/play` or `/challenge`, which a button can ask again."""

    ui: GameUI[View]
    options: Mapping[str, Any]
    opponent: int = 0  # This is the id of whoever is challenged.

    @classmethod
    def like(cls, table: Table, ui: GameUI[View]) -> "Request":
        options = table.options
        hints = True if options.stakes == "hints" and table.has_hints else None
        rated = False if options.stakes == "casual" else None
        return cls(ui, {"pace": options.pace, "hints": hints, "rated": rated, **options.game})

    @classmethod
    def from_button(cls, ui: GameUI[View], opponent: int, numbers: Sequence[int]) -> "Request":
        shared = zip(_CHOICES.items(), numbers, strict=False)
        own = zip(ui.rules.options_model.model_fields, numbers[len(_CHOICES) :], strict=False)
        options = {name: numbered(values, number) for (name, values), number in shared}
        return cls(ui, options | {name: number - 1 for name, number in own if number}, opponent)

    def button(self) -> Row:
        """A game's own options must be whole numbers, since a button's id holds nothing else."""
        shared = (values.index(self.options.get(name)) for name, values in _CHOICES.items())
        own = (self.options.get(name, -1) + 1 for name in self.ui.rules.options_model.model_fields)
        return _thread_button(address("in-thread", self.ui.number, self.opponent, *shared, *own))


def _thread_button(custom_id: str) -> Row:
    return [button(tr("Open in a thread"), custom_id, ButtonStyle.primary)]


@way_on.register
def _to_a_thread(refusal: NoPlaceError, answer: Answer) -> Row:
    here = refusal.table.channel_id == answer.venue.channel_id
    seated = answer.user_id in (seat.user_id for seat in refusal.table.seats if seat.playing)
    offered = here and not seated and may_open_thread(answer.interaction)
    return _thread_button(address("like-in-thread", refusal.table.id)) if offered else []


def may_open_thread(interaction: discord.Interaction) -> bool:
    channel = interaction.channel
    if isinstance(channel, discord.Thread):  # Its parent is not always in the cache.
        fits = not channel.is_private() and isinstance(channel.parent, discord.TextChannel | None)
    else:
        fits = isinstance(channel, discord.TextChannel)
    missing = lacking(interaction.app_permissions, True, "create_public_threads")
    return fits and not missing and venue_for_table(interaction).bot_can_post


class NoThreadError(RefusalError):
    def __init__(self, code: int) -> None:
        super().__init__(
            tr("Discord would not open a thread (error {code}). Try another channel.", code=code)
        )
        self.code = code


@dataclass(frozen=True)
class TableThreads:
    tables: TableService
    maker: ThreadMaker
    servers: Servers
    _waiting: set[int] = field(default_factory=set)

    async def parent_for(self, venue: Venue, channel: object) -> discord.TextChannel | None:
        """Return where a new thread would go. Beside a private one, it would show who is in it."""
        if isinstance(channel, discord.Thread) and not channel.is_private() and venue.bot_can_post:
            channel = (await self.servers.get(channel.guild.id)).get_channel(channel.parent_id)
        return channel if isinstance(channel, discord.TextChannel) else None

    async def open(
        self, answer: Answer, channel: discord.TextChannel, opening: Opening, request: object
    ) -> Table:
        """Discord can take minutes. Asking again for the same `request` makes no second thread."""
        await self.tables.require_room(opening.venue, opening.seats)
        work_id = int.from_bytes(sha256(repr(request).encode()).digest()[:7])
        if work_id not in self._waiting:  # A claim keeps out only other processes.
            self._waiting.add(work_id)
            try:
                async with self.tables.cluster.claim(work_id) as claimed:
                    if claimed:
                        return await self._open(answer, channel, opening)
            finally:
                self._waiting.remove(work_id)
        raise RefusalError(
            tr("Discord is still opening the earlier thread. That table will open by itself.")
        )

    async def _open(self, answer: Answer, channel: discord.TextChannel, opening: Opening) -> Table:
        making = asyncio.create_task(self._make(channel, opening))
        try:
            await asyncio.wait([making], timeout=_SAY_SO_AFTER)
            if not making.done():
                with suppress(*FAILURES):
                    await answer.say(
                        tr("Discord is slow to open the thread. Your table will open by itself.")
                    )
            venue = replace(opening.venue, channel_id=await making, parent_id=channel.id)
            return await self.tables.open(replace(opening, venue=venue))
        finally:
            making.cancel()

    async def _make(self, channel: discord.TextChannel, opening: Opening) -> int:
        idle = channel.default_auto_archive_duration
        try:
            return await self.maker.make_for(channel.id, opening, idle)
        except discord.HTTPException as error:
            raise NoThreadError(error.code) from None
