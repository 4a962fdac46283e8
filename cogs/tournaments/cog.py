"""`/tournament`, and the buttons on its message."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import discord
from discord import ButtonStyle, app_commands

from bot.errors import RefusalError, UnknownButtonError
from bot.servers.store import GuildStore
from bot.tables.parts import Pace
from bot.tables.service import TableService
from bot.tables.store import TableStore
from bot.tournaments import entries
from bot.tournaments.model import MOST_ROUNDS, NAME_LENGTH, ROUND_LENGTHS, Tournament
from bot.tournaments.store import TournamentStore
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import GAME_HELP, IN_SERVERS, PACE_CHOICES, Cog, answered, pressed
from cogs.core.roster import Roster
from cogs.core.server_rules import public_language, require_games_allowed, require_permissions
from cogs.game_ui.ui import GameUIs
from cogs.messages.draft import Draft, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import lines, plain
from cogs.tournaments.messages import manage_draft, page_of, title, tournament_draft
from games.words import listed, tr, translatable


@dataclass(eq=False)
class Tournaments(Cog):
    client: discord.Client
    store: TournamentStore
    table_store: TableStore
    tables: TableService
    guilds: GuildStore
    roster: Roster
    uis: GameUIs
    now: Callable[[], float]
    access: Access

    group = app_commands.Group(
        name="tournament",
        description=translatable("Swiss tournaments, at tables of two"),
        **IN_SERVERS,
    )

    @group.command(description=translatable("Open a sign-up here (needs Manage Events)"))
    @app_commands.describe(
        game=GAME_HELP,
        name=translatable("What to call it"),
        rounds=translatable("How many rounds (enough to find a winner, unless you say)"),
        pace=translatable("How long each turn may take"),
    )
    @app_commands.choices(pace=[each for each in PACE_CHOICES if each.value in ROUND_LENGTHS])
    @answered
    async def create(
        self,
        answer: Answer,
        game: str,
        name: app_commands.Range[str, 1, NAME_LENGTH] | None = None,
        rounds: app_commands.Range[int, 1, MOST_ROUNDS] | None = None,
        pace: str | None = None,
    ) -> None:
        guild_id, channel = _server(answer), answer.interaction.channel
        _require_organiser(answer)
        if not isinstance(channel, discord.TextChannel) or channel.is_news():
            raise RefusalError(tr("A tournament needs a text channel, to open its threads in."))
        server = await self.guilds.settings(guild_id)
        require_games_allowed(self.client, server, answer.venue, channel)
        _require_threads(answer)
        await self.guilds.enrol(guild_id)
        usual = server.pace if server.pace in ROUND_LENGTHS else "slow"
        tournament = Tournament(
            await self.table_store.new_id(),
            guild_id,
            channel.id,
            game,
            plain(name or "", NAME_LENGTH),
            cast(Pace, pace or usual),
            public_language(server, answer),
            self.now(),
            rounds,
        )
        await self.store.insert(tournament)
        await answer.say(tr("The sign-up is open. Tap **Begin** on it when everyone is in."))

    @group.command(description=translatable("The standings of the tournament here"))
    @answered
    async def standings(self, answer: Answer) -> None:
        tournament = await self._find(answer)
        await answer.private(self._draft(tournament, page_of(tournament, answer.user_id)))

    @group.command(description=translatable("Call off the tournament here (needs Manage Events)"))
    @answered
    async def cancel(self, answer: Answer) -> None:
        tournament = await self._find(answer)
        _require_organiser(answer)
        await answer.private(self._cancel_question(tournament))

    async def _find(self, answer: Answer) -> Tournament:
        """Return this channel's tournament, or the server's only open one, or else its latest."""
        guild_id, channel = _server(answer), answer.interaction.channel
        here = getattr(channel, "parent_id", None) or answer.venue.channel_id
        under_way = await self._visible(answer, await self.store.open_in_guild(guild_id))
        meant = [each for each in under_way if each.channel_id == here] or under_way
        if len(meant) > 1:
            channels = listed((f"<#{each.channel_id}>" for each in meant[:10]), "or")
            raise RefusalError(
                tr("Ask in the tournament's channel: {channels}.", channels=channels)
            )
        meant = meant or await self._visible(answer, await self.store.latest_in_channels(guild_id))
        if not meant:
            raise RefusalError(
                tr("There is no tournament here. An organiser opens one with `/tournament create`.")
            )
        return meant[0]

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
        _require_organiser(answer)
        entries.require_open(tournament)
        return tournament

    @pressed("cup-page")
    async def turn_page(self, answer: Answer, tournament_id: int, page: int) -> None:
        draft = self._draft(await self._pressed(answer, tournament_id), page)
        await (answer.private if answer.pressed_in_public else answer.update)(draft)

    @pressed("cup-enter")
    async def enter(self, answer: Answer, tournament_id: int) -> None:
        tournament = await self._pressed(answer, tournament_id)
        seat = await self.roster.sign_up(answer)
        entries.enter(tournament, seat)  # This goes first, as its refusals are more helpful.
        await self.tables.require_may_sit(answer.venue, seat)
        tournament = await self.store.change(tournament_id, lambda t: entries.enter(t, seat))
        await answer.say(
            tr("You are in, from the next round. I will send you your hand when it starts.")
            if tournament.rounds
            else tr("You are in. I will send you your hand when the first round starts.")
        )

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
    async def begin(self, answer: Answer, tournament_id: int) -> None:
        tournament = await self._managed(answer, tournament_id)
        if answer.venue.channel_id == tournament.channel_id:
            _require_threads(answer)
        barred = await self.roster.members.barred_among(tournament.guild_id, tournament.user_ids)
        entries.begin(entries.without_barred(tournament, barred))  # This refuses before any call.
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
        await answer.private(manage_draft(await self._managed(answer, tournament_id)))

    @pressed("cup-remove", private=True)
    async def remove(self, answer: Answer, tournament_id: int, _: int) -> None:
        await self._managed(answer, tournament_id)
        if not answer.one_chosen().isdecimal():
            raise UnknownButtonError
        user_id = int(answer.one_chosen())
        tournament = await self.store.change(tournament_id, lambda t: entries.remove(t, user_id))
        note = tr(
            "{mention} is removed. Any game of theirs under way goes on.", mention=f"<@{user_id}>"
        )
        await answer.update(manage_draft(tournament, note))

    @pressed("cup-cancel", private=True)
    async def call_off(self, answer: Answer, tournament_id: int, sure: int) -> None:
        tournament = await self._managed(answer, tournament_id)
        if not sure:
            await answer.update(self._cancel_question(tournament))
            return
        await self.store.cancel(tournament_id, "organiser")
        await answer.update(Draft(tr("The tournament is cancelled.")))

    @shows_names
    def _cancel_question(self, tournament: Tournament) -> Draft:
        entries.require_open(tournament)
        text = tr(
            "Cancel **{name}**? It would have no champion, and this cannot be undone. "
            "Games under way are played out.",
            name=title(tournament.name, self.uis[tournament.game].rules.name),
        )
        custom_id = address("cup-cancel", tournament.id, 1)
        return Draft(
            text, rows=[[button(tr("Cancel the tournament"), custom_id, ButtonStyle.danger)]]
        )


def _server(answer: Answer) -> int:
    if answer.venue.ladder is None:
        raise RefusalError(tr("Tournaments are played in servers that I have joined."))
    return answer.venue.ladder


def _require_organiser(answer: Answer) -> None:
    allowed = answer.interaction.permissions
    if not (allowed.manage_events or allowed.manage_guild):
        raise RefusalError(tr("That takes the Manage Events or Manage Server permission."))


def _require_threads(answer: Answer) -> None:
    require_permissions(answer, False, "create_public_threads", "send_messages_in_threads")
