"""`/daily`: one attempt at the day's deal, its result, and sharing it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from discord import app_commands

from bot.daily.policy import DailyPolicy, day_of, last_closed
from bot.daily.service import DailyService
from bot.errors import RefusalError, UnknownButtonError
from bot.servers.settings import GuildStore
from bot.tables import presence
from bot.tables.model import Table
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, TableCog, answered, pressed
from cogs.core.roster import Roster, caller
from cogs.core.server_rules import public_language, require_may_share
from cogs.daily.messages import give_up_draft, results_draft, share_draft
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft
from cogs.tables.record_file import record_file
from games.base import View
from games.words import in_language, tr, translatable


@dataclass(eq=False)
class DailyDeal(TableCog):
    service: DailyService
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    now: Callable[[], float]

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
        if table := await self.service.table_for(ui.rules.id, seat):
            answer.table_id = table.id
            await self.presenter.open_hand(answer, table)
        else:
            await answer.private(await self._results(answer, ui, today))

    async def _require_unbarred(self, answer: Answer) -> None:
        if await self.roster.members.barred_among(answer.venue.ruled_by, [answer.user_id]):
            raise RefusalError(tr("A moderator has barred you from playing in this server."))

    async def _deal(self, ui: GameUI[View], day: int) -> DailyPolicy:
        if day > day_of(self.now()):  # tomorrow's is stored already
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

    @pressed("daily-share")
    async def share(self, answer: Answer, game: int, day: int) -> None:
        answer.require_private()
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
        if not await answer.public(draft):
            await answer.say(tr("I was too slow to post that. Tap **Share** again."))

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
            await self.service.tables.change(
                table_id, lambda t, now: presence.leave(t, answer.user_id, now)
            )
            await answer.update(Draft(tr("You gave up. There is a new deal every day.")))
        else:
            await answer.update(Draft(tr("Your attempt goes on.")))

    @pressed("daily-record")
    async def record(self, answer: Answer, table_id: int) -> None:
        table = await self._own_attempt(answer, table_id)
        if table.status != "finished":
            raise UnknownButtonError
        await answer.private(Draft(file=record_file(table)))
