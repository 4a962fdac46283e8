"""`/tournament`, and the buttons on its message."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

import discord
from discord import ButtonStyle, app_commands
from discord.app_commands import Choice, Range, locale_str

from bot.errors import RefusalError, UnknownButtonError
from bot.rulings import Ruling
from bot.servers.store import GuildStore
from bot.servers.time_zones import read_time_zone
from bot.tables.model import Seat
from bot.tables.parts import Pace
from bot.tables.service import TableService
from bot.tournaments import entries, rulings, schedule
from bot.tournaments.model import (
    MOST_ROUND_DAYS,
    MOST_ROUNDS,
    NAME_LENGTH,
    PATIENCE,
    CancelledBecause,
    Tournament,
)
from bot.tournaments.store import TournamentStore
from bot.tournaments.typed_start import read_start
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import (
    GAME_HELP,
    IN_SERVERS,
    PACE_CHOICES,
    Cog,
    Typed,
    answered,
    pressed,
    suggesting,
)
from cogs.core.roster import Roster
from cogs.game_ui.ui import GameUIs
from cogs.messages.draft import Draft, address, button
from cogs.messages.text import countdown, lines
from cogs.tournaments import panels
from cogs.tournaments.creating import (
    Creator,
    Request,
    request_in,
    require_organiser,
    require_threads,
    server_of,
)
from cogs.tournaments.page import next_night_text, page_of, season_draft, tournament_draft
from games.registry import GAMES
from games.words import listed, tr, translatable

_MOST_SEATS = max(game.max_players for game in GAMES.values())


@dataclass(eq=False)
class Tournaments(Cog):
    creator: Creator
    store: TournamentStore
    tables: TableService
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    access: Access

    group = app_commands.Group(
        name="tournament",
        description=translatable("Tournaments, leagues and game nights"),
        **IN_SERVERS,
    )

    async def _days(self, interaction: discord.Interaction) -> Mapping[str, str]:
        return await self.creator.coming_days(interaction.guild_id)

    @group.command(description=translatable("Open a sign-up here (needs Manage Events)"))
    @app_commands.describe(
        game=GAME_HELP,
        name=translatable("What to call it"),
        rounds=translatable("How many rounds (enough to find a winner, unless you say)"),
        pace=translatable("How long each turn may take"),
        seats=translatable("The most players at a table (2, unless you say)"),
        day=translatable("The day on which it begins (today, unless you say)"),
        time=translatable("When it begins by itself, such as 20:00, 8pm or 20h30"),
        round_days=translatable("Make it a league, with this many days between rounds"),
        repeat=translatable("Hold it again every week, at the same time"),
    )
    @app_commands.choices(
        pace=[each for each in PACE_CHOICES if each.value in PATIENCE],
        repeat=[Choice(name=locale_str(translatable("weekly")), value="weekly")],
    )
    @app_commands.autocomplete(day=suggesting(_days))
    @answered
    async def create(
        self,
        answer: Answer,
        game: str,
        name: Range[str, 1, NAME_LENGTH] = "",
        rounds: Range[int, 1, MOST_ROUNDS] = 0,
        pace: str | None = None,
        seats: Range[int, 2, _MOST_SEATS] = 2,
        day: Typed | None = None,
        time: Typed | None = None,
        round_days: Range[int, 1, MOST_ROUND_DAYS] = 0,
        repeat: str | None = None,
    ) -> None:
        if day and not time:
            raise RefusalError(tr("Give a `time` as well as a `day`."))
        start = read_start(day, time, self.creator.now()) if time else None
        about = self.uis[game], name, cast(Pace | None, pace), start
        request = Request(*about, rounds, seats, round_days, bool(repeat))
        await answer.private(await self.creator.create(answer, request))

    @pressed("cup-zone", private=True)
    async def pick_zone(self, answer: Answer, *numbers: int) -> None:
        request, zone = request_in(answer, self.uis, numbers), read_time_zone(answer.one_chosen())
        await answer.update(await self.creator.create(answer, request, zone))

    @group.command(description=translatable("The standings of the tournament here"))
    @answered
    async def standings(self, answer: Answer) -> None:
        tournament, *others = found = await self._find(answer)
        await answer.private(
            panels.which_draft(found, "cup-page")
            if others
            else self._draft(tournament, page_of(tournament, answer.user_id))
        )

    @group.command(description=translatable("Call off the tournament here (needs Manage Events)"))
    @answered
    async def cancel(self, answer: Answer) -> None:
        tournament, *others = found = await self._find(answer)
        require_organiser(answer)
        entries.require_open(tournament)
        await answer.private(
            panels.which_draft(found, "cup-cancel") if others else panels.cancel_draft(tournament)
        )

    async def _find(self, answer: Answer) -> list[Tournament]:
        """Return this thread's event, the channel's or the server's open ones, or its latest."""
        guild_id, here = server_of(answer), answer.venue.channel_id
        parent = getattr(answer.interaction.channel, "parent_id", None) or here
        meant = await self._visible(answer, await self.store.open_in_guild(guild_id))
        meant = [each for each in meant if each.channel_id == parent] or meant
        if here != parent:
            meant = await self.store.with_game(guild_id, here) or meant
        if len(channels := list({f"<#{each.channel_id}>": None for each in meant})) > 1:
            raise RefusalError(
                tr(
                    "Ask in the tournament's channel: {channels}.",
                    channels=listed(channels[:10], "or"),
                )
            )
        if meant:
            return meant
        if latest := await self._visible(answer, await self.store.latest_in_channels(guild_id)):
            return latest[:1]
        raise RefusalError(
            tr("There is no tournament here. An organiser opens one with `/tournament create`.")
        )

    async def _visible(self, answer: Answer, found: list[Tournament]) -> list[Tournament]:
        return [t for t in found if await self.access.can_view(answer.interaction, t.channel_id)]

    def _draft(self, tournament: Tournament, page: int) -> Draft:
        return tournament_draft(tournament, self.uis[tournament.game], page)

    async def _pressed(self, answer: Answer, tournament_id: int) -> Tournament:
        tournament = await self._in_server(answer, tournament_id)
        if not await self._visible(answer, [tournament]):
            raise RefusalError(tr("That tournament is in a channel that you can't view."))
        return tournament

    async def _in_server(self, answer: Answer, tournament_id: int) -> Tournament:
        tournament = await self.store.get(tournament_id)
        if tournament.guild_id != answer.venue.ladder:
            raise UnknownButtonError
        return tournament

    async def _managed(self, answer: Answer, tournament_id: int) -> Tournament:
        tournament = await self._pressed(answer, tournament_id)
        require_organiser(answer)
        entries.require_open(tournament)
        return tournament

    @pressed("cup-page")
    async def turn_page(self, answer: Answer, tournament_id: int, page: int) -> None:
        draft = self._draft(await self._pressed(answer, tournament_id), page)
        await (answer.private if answer.pressed_in_public else answer.update)(draft)

    @pressed("cup-season")
    async def season_table(self, answer: Answer, tournament_id: int, page: int) -> None:
        tournament = await self._pressed(answer, tournament_id)
        if tournament.weekly is None:
            raise UnknownButtonError
        ended_in = None if tournament.is_open else tournament.weekly.season
        season = ended_in or (await self.guilds.settings(tournament.guild_id)).season
        table = await self.store.season_table(tournament, season)
        draft = season_draft(tournament, season, table, page)
        await (answer.private if answer.pressed_in_public else answer.update)(draft)

    @pressed("cup-enter")
    async def enter(self, answer: Answer, tournament_id: int) -> None:
        """Check in goes here too, since whoever taps either one wants to play."""
        before = await self._pressed(answer, tournament_id)
        seat = await self.roster.sign_up(answer)
        entries.enter(before, seat)  # This goes first, as its refusals are more helpful.
        await self.tables.require_may_sit(answer.venue, seat)
        tournament = await self.store.change(tournament_id, lambda t: entries.enter(t, seat))
        await answer.say(_welcome(tournament, seat))

    @pressed("cup-withdraw")
    async def withdraw(self, answer: Answer, tournament_id: int, sure: int = 0) -> None:
        tournament = await self._in_server(answer, tournament_id)
        entries.withdraw(tournament, answer.user_id)
        if not sure and tournament.status == "playing":
            text = lines(
                tr("You would play no more rounds. A game under way goes on, and still counts."),
                "" if tournament.takes_entries else tr("It is too late to enter again."),
            )
            custom_id = address("cup-withdraw", tournament_id, 1)
            await answer.say(text, [button(tr("Withdraw me"), custom_id, ButtonStyle.danger)])
            return
        await self.store.change(tournament_id, lambda t: entries.withdraw(t, answer.user_id))
        done = Draft(tr("You have withdrawn from the tournament."))
        await (answer.update if sure and not answer.pressed_in_public else answer.private)(done)

    @pressed("cup-begin")
    async def begin(self, answer: Answer, tournament_id: int, sure: int = 0) -> None:
        tournament = await self._managed(answer, tournament_id)
        if answer.venue.channel_id == tournament.channel_id:
            require_threads(answer)
        barred = await self.roster.members.barred_among(tournament.guild_id, tournament.user_ids)
        entries.begin(entries.without_barred(tournament, barred))  # This refuses before any call.
        if tournament.start and not sure:
            text = tr(
                "It begins by itself {when}. If you begin now, everyone who has entered is "
                "dealt in at once, whether or not they are here.",
                when=countdown(schedule.begins_at(tournament.start)),
            )
            now = button(
                tr("Begin now"), address("cup-begin", tournament_id, 1), ButtonStyle.danger
            )
            await answer.say(text, [now])
            return
        where = tournament.guild_id, tournament.channel_id
        outsiders = await self.access.outsiders(*where, tournament.user_ids)
        # They go first, so that the sign-up shows why if too few are left.
        await self.store.change(tournament_id, lambda t: entries.without_outsiders(t, outsiders))
        await self.store.change(
            tournament_id, lambda t: entries.begin(entries.without_barred(t, barred))
        )
        await answer.say(tr("The tournament has begun. Each round starts by itself from here on."))

    @pressed("cup-manage")
    async def manage(self, answer: Answer, tournament_id: int) -> None:
        await answer.private(panels.manage_draft(await self._managed(answer, tournament_id)))

    @pressed("cup-remove", private=True)
    async def remove(self, answer: Answer, tournament_id: int, _: int) -> None:
        tournament = await self._managed(answer, tournament_id)
        if not answer.one_chosen().isdecimal():
            raise UnknownButtonError
        user_id = int(answer.one_chosen())
        ruling = Ruling(tournament.guild_id, answer.user_id, user_id)
        if rulings.costs_the_title(tournament, ruling):
            sure = address("cup-remove-rival", tournament_id, user_id)
            row = [button(tr("Remove them"), sure, ButtonStyle.danger)]
            await answer.update(Draft(rulings.title_warning(), rows=[row]))
        else:
            await self._remove(answer, tournament, user_id)

    @pressed("cup-remove-rival", private=True)
    async def remove_anyway(self, answer: Answer, tournament_id: int, user_id: int) -> None:
        await self._remove(answer, await self._managed(answer, tournament_id), user_id)

    async def _remove(self, answer: Answer, tournament: Tournament, user_id: int) -> None:
        ruling = Ruling(tournament.guild_id, answer.user_id, user_id)
        tournament = await self.store.change(
            tournament.id, lambda t: entries.remove(rulings.ruled(t, ruling), user_id)
        )
        note = tr(
            "{mention} is removed. Any game of theirs under way goes on.", mention=f"<@{user_id}>"
        )
        await answer.update(panels.manage_draft(tournament, note))

    @pressed("cup-cancel", private=True)
    async def call_off(self, answer: Answer, tournament_id: int, step: int) -> None:
        tournament = await self._managed(answer, tournament_id)
        if step == panels.ASK:
            await answer.update(panels.cancel_draft(tournament))
            return
        because: CancelledBecause = "skipped" if step == panels.SKIP else "organiser"
        tournament = await self.store.cancel(tournament_id, because)
        await answer.update(
            Draft(lines(tr("The tournament is cancelled."), next_night_text(tournament)))
        )


def _welcome(tournament: Tournament, seat: Seat) -> str:
    if tournament.rounds:
        text = tr("You are in, from the next round. I will send you your hand when it starts.")
    elif tournament.start and tournament.status == "sign_up":
        when = countdown(schedule.begins_at(tournament.start))
        text = (
            tr("You are checked in. I will send you your hand {when}.", when=when)
            if tournament.is_checking_in
            else tr("You are in. It begins {when}, and I will remind you to check in.", when=when)
        )
    else:
        text = tr("You are in. I will send you your hand when the first round starts.")
    own = tournament.entrants[tournament.entrant_of(seat.user_id or 0) or 0]
    return lines(
        text,
        tr("Having ruled on this tournament, you play for no title.") if own.gave_up_title else "",
    )
