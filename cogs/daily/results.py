"""Posting yesterday's results in the channel that a server has named for them."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import discord

from bot.daily.policy import closes_at, last_closed
from bot.daily.service import DailyService
from bot.errors import RefusalError, UnknownButtonError
from bot.servers.settings import GuildStore
from bot.storage.jobs import Job, JobQueue
from bot.times import MINUTE
from cogs.core.answer import Answer
from cogs.core.cog import Cog, pressed
from cogs.core.roster import Roster
from cogs.core.server_rules import managed_guild
from cogs.daily.messages import closed_day_draft, results_channel_draft
from cogs.delivery.sender import Sender
from cogs.delivery.transport import CHANNEL_GONE, FAILURES
from cogs.game_ui.ui import GameUIs
from cogs.messages.draft import Draft
from games.words import in_language, language_for, tr

log = logging.getLogger(__name__)

POST_RESULTS = "daily-results"  # Each server has a job of this kind.


@dataclass(eq=False)
class DailyResults(Cog):
    service: DailyService
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    now: Callable[[], float]
    jobs: JobQueue
    sender: Sender

    @pressed("daily-channel")
    async def ask_channel(self, answer: Answer) -> None:
        settings = await self.guilds.settings(managed_guild(answer))
        await answer.private(results_channel_draft(settings.daily_channel))

    @pressed("set-daily-channel")
    async def set_channel(self, answer: Answer) -> None:
        guild_id, guild = managed_guild(answer), answer.interaction.guild
        answer.require_private()
        if guild is None or not all(value.isdecimal() for value in answer.chosen):
            raise UnknownButtonError
        channel_id = next(map(int, answer.chosen), None)
        changes = {"daily_channel": channel_id}
        if channel_id is not None:
            _require_may_post(guild, channel_id)
            # First, as a job that finds no channel only ends, but a channel with no job is silent.
            await self.jobs.request(
                Job(POST_RESULTS, guild_id), closes_at(last_closed(self.now()) + 1)
            )
        language = {"daily_language": language_for(guild.preferred_locale.value)}
        await self.guilds.change(guild_id, lambda old: old.model_copy(update=changes | language))
        await answer.update(results_channel_draft(channel_id))

    async def post(self, guild_id: int) -> float | None:
        settings, day = await self.guilds.settings(guild_id), last_closed(self.now())
        if settings.daily_channel is None:
            return None
        if settings.daily_posted >= day:
            return closes_at(day + 1)
        changes: dict[str, int | None] = {"daily_posted": day}
        try:
            with in_language(settings.language or settings.daily_language):
                draft = await self._draft(guild_id, day)
            if draft:
                await self.sender.post(settings.daily_channel, draft, POST_RESULTS, guild_id, day)
        except (discord.Forbidden, discord.NotFound) as error:
            log.warning("server %d: its daily results were refused (%s)", guild_id, error.code)
            if error.code in CHANNEL_GONE:
                changes["daily_channel"] = None
        except FAILURES:
            return self.now() + MINUTE
        await self.guilds.change(guild_id, lambda old: old.model_copy(update=changes))
        return closes_at(day + 1)

    async def _draft(self, guild_id: int, day: int) -> Draft | None:
        """None if nobody there played."""
        boards = []
        for ui in self.uis:
            game = ui.rules.id
            deal = await self.service.deals.stored(game, day)
            read = partial(self.service.boards.board, guild_id, game, day)
            board = await self.roster.checked(guild_id, read)
            if deal and board.top:
                boards.append((ui, deal.daily, board))
        return closed_day_draft(boards) if boards else None


def _require_may_post(guild: discord.Guild, channel_id: int) -> None:
    channel = guild.get_channel(channel_id)
    needed = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)
    if (
        not isinstance(channel, discord.TextChannel)
        or not channel.permissions_for(guild.me) >= needed
    ):
        raise RefusalError(
            tr(
                "I can't post there. Give me View Channel, Send Messages and Embed Links in that "
                "channel, or pick another."
            )
        )
