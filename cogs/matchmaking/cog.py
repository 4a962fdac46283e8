"""`/find`, **Find a game**, and the buttons on a request."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

from discord import app_commands

from bot.errors import RefusalError, UnknownButtonError
from bot.matchmaking import model
from bot.matchmaking.model import Request, Wanted
from bot.matchmaking.seats import require_anywhere
from bot.tables import lobby
from bot.tables.model import Table
from bot.tables.parts import TIMINGS, Pace
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, PACE_CHOICES, Cog, answered, pressed
from cogs.game_ui.ui import GameUIs
from cogs.matchmaking.asking import Asking, server_venue
from cogs.matchmaking.delivery import RequestPresenter
from cogs.matchmaking.listings import RequestListings
from cogs.matchmaking.menu import lobby_offer_draft, menu_draft
from cogs.matchmaking.messages import wanted_numbers
from cogs.messages.controls import find_button
from cogs.messages.draft import Draft, numbered
from cogs.messages.text import lines, place
from cogs.tables.board import PACE_NUMBERS, terms_text
from games.registry import GAMES
from games.words import tr, translatable

_MOST_PLAYERS = max(game.max_players for game in GAMES.values())


@dataclass(eq=False)
class Find(Cog):
    asking: Asking
    presenter: RequestPresenter
    listings: RequestListings
    uis: GameUIs

    @app_commands.command(description=translatable("Look for people to play"))
    @app_commands.describe(
        game=GAME_HELP,
        pace=translatable("How long a turn may take"),
        players=translatable("How many players, with you (2 unless you say)"),
        anywhere=translatable("Meet people from other servers too, by DM and unnamed"),
    )
    @app_commands.choices(pace=PACE_CHOICES)
    @answered
    async def find(
        self,
        answer: Answer,
        game: str,
        pace: str | None = None,
        players: app_commands.Range[int, 2, _MOST_PLAYERS] | None = None,
        anywhere: bool | None = None,
    ) -> None:
        rules = self.uis[game].rules
        anywhere = answer.venue.is_personal if anywhere is None else anywhere
        # Strangers would seldom meet if each looked for their own server's pace.
        usual = "live" if anywhere else await self._usual_pace(answer)
        wanted = Wanted(rules.id, cast(Pace, pace or usual), players or rules.min_players)
        fits = partial(_fits, rules.id, pace, players)
        await self._offer_or_ask(answer, wanted, anywhere, fits)

    async def _usual_pace(self, answer: Answer) -> Pace:
        venue = server_venue(answer)
        return (await self.asking.guilds.settings(venue.guild_id if venue else None)).pace

    async def _offer_or_ask(
        self, answer: Answer, wanted: Wanted, anywhere: bool, fits: Callable[[Table], bool] | None
    ) -> None:
        await self.asking.require_may_ask(answer, wanted, anywhere)
        if fits and (table := await self.asking.fitting_lobby(answer, fits)):
            numbers = wanted_numbers(self.uis[wanted.game].number, wanted)
            send = answer.update if answer.pressed else answer.private
            await send(lobby_offer_draft(table, numbers, anywhere))
            return
        request = await self.asking.leave_request(answer, wanted, anywhere)
        await self.presenter.show(answer, request.id)

    def _wanted(self, game: int, pace: int, players: int) -> Wanted:
        return Wanted(self.uis.numbered(game).rules.id, numbered(PACE_NUMBERS, pace), players)

    def _menu(self, answer: Answer, wanted: Wanted) -> Draft:
        in_server, anywhere = bool(server_venue(answer)), self.asking.tables.settings.find_anywhere
        if not in_server:
            require_anywhere(anywhere)
            if wanted.pace not in TIMINGS:
                raise UnknownButtonError
        return menu_draft(wanted, self.uis, in_server, anywhere)

    @pressed("find")
    async def open_menu(self, answer: Answer) -> None:
        rules = next(iter(self.uis)).rules
        wanted = Wanted(rules.id, await self._usual_pace(answer), rules.min_players)
        await answer.private(self._menu(answer, wanted))

    @pressed("find-choose", private=True)
    async def choose(self, answer: Answer, game: int, pace: int, players: int, which: int) -> None:
        numbers = [game, pace, players]
        numbers[numbered(range(3), which)] = int(answer.one_chosen([*map(str, range(100))]))
        rules = self.uis.numbered(numbers[0]).rules  # Another game may seat fewer.
        numbers[2] = max(rules.min_players, min(numbers[2], rules.max_players))
        await answer.update(self._menu(answer, self._wanted(*numbers)))

    @pressed("find-go", private=True)
    async def go(self, answer: Answer, game: int, pace: int, players: int, anywhere: int) -> None:
        wanted = self._wanted(game, pace, players)
        fits = partial(_fits, wanted.game, wanted.pace, players)
        await self._offer_or_ask(answer, wanted, bool(anywhere), fits)

    @pressed("find-anyway", private=True)
    async def anyway(self, answer: Answer, game: int, pace: int, players: int, far: int) -> None:
        await self._offer_or_ask(answer, self._wanted(game, pace, players), bool(far), None)

    @pressed("find-sit", private=True)
    async def sit(self, answer: Answer, table_id: int) -> None:
        answer.table_id, tables = table_id, self.asking.tables
        if not await self.asking.may_join(answer, await tables.get(table_id)):
            await answer.say(tr("That lobby has no seat for you now."), [find_button()])
            return
        table = await tables.join(table_id, await self.asking.roster.sign_up(answer))
        text = tr("You have a seat at {place}. It begins at **Start**.", place=place(table))
        await answer.update(Draft(lines(text, terms_text(table))))

    @pressed("find-join")
    async def join(self, answer: Answer, request_id: int) -> None:
        other = await self.asking.requests.load(request_id)
        if other and other.is_open and other.user_id == answer.user_id:
            await self.presenter.show(answer, request_id)
        elif other and await self._may_join(answer, other):
            await self.asking.require_may_play(answer, other.wanted)
            request = await self.asking.leave_request(answer, other.wanted, False, other)
            await self.presenter.show(answer, request.id)
        else:  # A block reads the same as a request that has ended.
            await answer.say(tr("That request is no longer open."), [find_button()])

    async def _may_join(self, answer: Answer, other: Request) -> bool:
        blocked = await self.asking.blocks.among([answer.user_id, other.user_id])
        return other.is_waiting and not blocked and await self.listings.is_in_view(answer, other)

    @pressed("find-ready")
    async def ready(self, answer: Answer, request_id: int, match_id: int) -> None:
        await self._change(answer, request_id, lambda each: model.ready(each, match_id))

    @pressed("find-stop")
    async def stop(self, answer: Answer, request_id: int) -> None:
        before = await self._change(answer, request_id, lambda each: model.end(each, "stopped"))
        if before.is_asked:  # Others have been notified for nothing.
            await self.asking.incidents.note(answer.user_id, "not_ready")

    async def _change(
        self, answer: Answer, request_id: int, change: Callable[[Request], Request]
    ) -> Request:
        """Change the caller's own request, and return it as it was."""
        request = await self.asking.requests.load(request_id)
        if request is None:
            raise RefusalError(tr("That request is no longer open."))
        if request.user_id != answer.user_id:
            raise RefusalError(tr("That request is someone else's. `/find` makes your own."))
        await self.asking.requests.change(request_id, change)
        is_panel = answer.pressed is None or answer.pressed.flags.ephemeral
        if answer.venue.is_personal and not is_panel and request.is_open:
            await answer.defer()  # The publisher changes that message.
        else:
            await self.presenter.show(answer, request_id)
        return request


def _fits(game: str, pace: str | None, players: int | None, table: Table) -> bool:
    """What was left unsaid fits any lobby."""
    if table.status != "lobby" or table.game != game or not table.venue.has_channel:
        return False
    if table.options.challenge:  # It has its own buttons, which also deal.
        return False
    has_room = len(table.seats) < (players or lobby.capacity(table))
    return has_room and pace in (None, lobby.terms(table).pace)
