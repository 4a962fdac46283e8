"""`/daily`: one attempt at the day's deal, sharing its result, and posting yesterday's results."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import discord
from discord import app_commands

from bot.daily.deals import DailyService
from bot.daily.policy import DailyPolicy, closes_at, day_of, last_attempt_ends_by, last_closed
from bot.errors import RefusalError, UnknownButtonError
from bot.servers.store import GuildStore
from bot.storage.jobs import Job, JobQueue
from bot.tables import presence
from bot.tables.model import Table
from bot.times import MINUTE
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, TableCog, answered, pressed
from cogs.core.roster import Roster, caller
from cogs.core.server_rules import Managers, public_language, require_may_share
from cogs.daily.messages import (
    closed_day_draft,
    give_up_draft,
    results_channel_draft,
    results_draft,
    share_draft,
)
from cogs.delivery.hidden import cause_of, cause_text, try_plainer_next
from cogs.delivery.refusals import CHANNEL_GONE, refusal_text
from cogs.delivery.sender import Sender
from cogs.delivery.transport import FAILURES
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft
from cogs.tables.details import record_file
from games.base import View
from games.words import in_language, language_for, tr, translatable

log = logging.getLogger(__name__)

POST_RESULTS = "daily-results"  # Each server has a job of this kind.


@dataclass(eq=False)
class DailyDeal(TableCog):
    service: DailyService
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    now: Callable[[], float]
    jobs: JobQueue
    sender: Sender
    managers: Managers

    @app_commands.command(
        description=translatable("Today's deal: the same for everyone, one attempt, in private")
    )
    @app_commands.describe(game=GAME_HELP)
    @answered
    async def daily(self, answer: Answer, game: str) -> None:
        await self._play(answer, self.uis[game])

    @pressed("daily")
    async def play_pressed(self, answer: Answer, game: int) -> None:
        await self._play(answer, self.uis.numbered(game))

    async def _play(self, answer: Answer, ui: GameUI[View]) -> None:
        await self._require_unbarred(answer)
        seat = await self.roster.seat_for(answer)
        if answer.venue.ladder is not None:
            await self.guilds.enrol(answer.venue.ladder)
            await self.service.boards.enter(answer.venue.ladder, answer.user_id)
        today = day_of(self.now())
        if table := await self.service.table_for(ui.rules.id, seat, answer.warn_of_wait):
            answer.table_id = table.id
            await self.presenter.open_hand(answer, table)
        else:
            await answer.private(await self._results(answer, ui, today))

    async def _require_unbarred(self, answer: Answer) -> None:
        if await self.roster.members.barred_among(answer.venue.ruled_by, [answer.user_id]):
            raise RefusalError(tr("A moderator has barred you from playing in this server."))

    async def _deal(self, ui: GameUI[View], day: int) -> DailyPolicy:
        if day > day_of(self.now()):  # Tomorrow's deal is already stored, and must stay secret.
            raise UnknownButtonError
        deal = await self.service.deals.stored(ui.rules.id, day)
        if deal is None:
            raise RefusalError(tr("That deal is no longer kept. `/daily` has a new one."))
        return deal.daily

    @pressed("daily-results")
    async def results(self, answer: Answer, game: int, day: int) -> None:
        await answer.private(await self._results(answer, self.uis.numbered(game), day))

    async def _results(self, answer: Answer, ui: GameUI[View], day: int) -> Draft:
        game, user_id, guild_id = ui.rules.id, answer.user_id, answer.venue.ladder
        daily, attempts, board = await self._deal(ui, day), self.service.attempts, None
        if guild_id is not None:
            read = partial(self.service.boards.board, guild_id, game, day, user_id)
            board = await self.roster.checked(guild_id, read)
        earlier = await attempts.last_played(game, user_id, min(day - 1, last_closed(self.now())))
        attempt = await attempts.on(game, daily, user_id)
        return results_draft(ui, daily, attempt, board, earlier, self.now())

    @pressed("daily-share", private=True)
    async def share(self, answer: Answer, game: int, day: int) -> None:
        require_may_share(answer)
        await self._require_unbarred(answer)
        ui = self.uis.numbered(game)
        daily = await self._deal(ui, day)
        attempt = await self.service.attempts.on(ui.rules.id, daily, answer.user_id)
        if attempt is None or attempt.result.score is None:
            raise RefusalError(tr("You have no result to share for that deal."))
        server = await self.guilds.settings(answer.venue.ruled_by)
        with in_language(public_language(server, answer)):
            draft = share_draft(ui, daily, attempt, caller(answer).name)
        where = answer.user_id, answer.venue.channel_id
        async with self.service.attempts.sharing(ui.rules.id, day, *where):
            await self._post(answer, draft)

    async def _post(self, answer: Answer, draft: Draft) -> None:
        """Show it to all, in any kind of chat. A refusal means that nothing was posted."""
        response = answer.response
        try:
            shown: object = await answer.public(draft)
            if not shown and answer.venue.bot_can_post:
                shown = await self.sender.post(
                    answer.venue.channel_id, draft, answer.interaction.id
                )
            shown = shown or await response.public_by_edit(draft)
        except discord.HTTPException as error:
            if not response.shows_public:
                raise RefusalError(refusal_text(error)) from None
            await answer.say(refusal_text(error))  # This takes the placeholder, as their one post.
            return
        if response.forced_private:
            raise RefusalError(cause_text(cause_of(response), try_plainer_next(response)))
        if not shown:
            raise RefusalError(tr("I was too slow to post that. Tap **Share** again."))

    async def _own_attempt(self, answer: Answer, table_id: int) -> Table:
        answer.require_private()
        table = await self.finder.pressed(answer, table_id)
        if not isinstance(table.policy, DailyPolicy):
            raise UnknownButtonError
        return table

    @pressed("daily-quit")
    async def ask_to_give_up(self, answer: Answer, table_id: int) -> None:
        table = await self._own_attempt(answer, table_id)
        table.require_open()
        await answer.private(give_up_draft(table))

    @pressed("daily-quit-sure")
    async def give_up(self, answer: Answer, table_id: int, sure: int) -> None:
        await self._own_attempt(answer, table_id)
        if sure:
            await self.tables.change(table_id, answer.does(presence.leave))
            await answer.update(Draft(tr("You gave up. There is a new deal every day.")))
        else:
            await answer.update(Draft(tr("Your attempt goes on.")))

    @pressed("daily-record")
    async def record(self, answer: Answer, table_id: int) -> None:
        table = await self._own_attempt(answer, table_id)
        if table.status != "finished":
            raise UnknownButtonError
        await answer.private(Draft(file=record_file(table)))

    @pressed("daily-channel")
    async def ask_channel(self, answer: Answer) -> None:
        settings = await self.guilds.settings(await self.managers.guild_of(answer))
        await answer.private(results_channel_draft(settings.daily_channel))

    @pressed("set-daily-channel", private=True)
    async def set_channel(self, answer: Answer) -> None:
        guild_id = await self.managers.guild_of(answer)
        guild = await self.runner.servers.get(guild_id)
        if not all(value.isdecimal() for value in answer.chosen):
            raise UnknownButtonError
        channel_id = next(map(int, answer.chosen), None)
        changes = {"daily_channel": channel_id}
        if channel_id is not None:
            _require_may_post(guild, channel_id)
            # The job is stored first, since a crash between the two must not leave it missing.
            await self.jobs.request(
                Job(POST_RESULTS, guild_id), closes_at(last_closed(self.now()) + 1)
            )
        language = {"daily_language": language_for(guild.preferred_locale.value)}
        await self.guilds.change(guild_id, **changes, **language)
        await answer.update(results_channel_draft(channel_id))

    async def post_results(self, guild_id: int) -> float | None:
        settings, day = await self.guilds.settings(guild_id), last_closed(self.now())
        if settings.daily_channel is None:
            return None
        if settings.daily_posted >= day:
            return closes_at(day + 1)
        if self.now() < (last := last_attempt_ends_by(day, self.tables.cluster.outages_in(None))):
            return last
        changes: dict[str, int | None] = {"daily_posted": day}
        try:
            with in_language(settings.language or settings.daily_language):
                draft = await self._closed_day(guild_id, day)
            if draft:
                await self.sender.post(settings.daily_channel, draft, POST_RESULTS, guild_id, day)
        except (discord.Forbidden, discord.NotFound) as error:
            log.warning("server %d: its daily results were refused (%s)", guild_id, error.code)
            if error.code in CHANNEL_GONE:
                changes["daily_channel"] = None
        except FAILURES:
            return self.now() + MINUTE
        await self.guilds.change(guild_id, **changes)
        return closes_at(day + 1)

    async def _closed_day(self, guild_id: int, day: int) -> Draft | None:
        """Draft a closed day's boards, or return None if nobody in the server played."""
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
