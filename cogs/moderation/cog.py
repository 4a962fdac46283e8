"""`/moderate`: a server's tables, players and results."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import discord
from discord import ButtonStyle, app_commands

from bot.errors import RefusalError, UnreadableTableError
from bot.lifecycle import Features
from bot.ratings.moderation import Moderation, Result
from bot.rulings import Ruling, Rulings
from bot.servers.store import GuildStore, MemberStore
from bot.tables import ending, presence
from bot.tables.model import Table
from bot.tables.service import TableService
from bot.tables.store import TableStore
from cogs.core.access import Access
from cogs.core.answer import Answer
from cogs.core.cog import IN_SERVERS, Cog, Typed, answered, pressed, suggesting
from cogs.core.finder import LABEL_LENGTH
from cogs.core.roster import caller, name_of
from cogs.core.server_rules import public_language
from cogs.delivery.sender import Sender
from cogs.delivery.transport import FAILURES
from cogs.delivery.venues import venue_of
from cogs.messages.draft import Draft, address, button
from cogs.messages.text import lines, place
from cogs.moderation.messages import (
    bar_draft,
    discreet_void_draft,
    open_tables_draft,
    result_label,
    results_csv,
    void_draft,
)
from cogs.tables.details import record_file
from games.registry import GAMES
from games.words import in_language, tidied, tr, translatable

_SUGGESTED_ROWS = 400
_EXPORTED_ROWS = 30_000  # This many rows fit Discord's 10 MB, even with the longest names.
_ROUNDED = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
_RESULT_HELP = translatable("Type a player's name, or a table's number from the export")


@dataclass(eq=False)
class Moderate(Cog):
    sender: Sender
    store: TableStore
    tables: TableService
    guilds: GuildStore
    members: MemberStore
    moderation: Moderation
    features: Features
    rulings: Rulings
    access: Access

    group = app_commands.Group(
        name="moderate",
        description=translatable("This server's tables, players and results"),
        **IN_SERVERS,
    )

    @group.command(name="tables", description=translatable("List the open tables, and close any"))
    @answered
    async def list_tables(self, answer: Answer) -> None:
        await answer.private(open_tables_draft(await self._moderated(answer), 0))

    @pressed("mod-page", private=True)
    async def turn_page(self, answer: Answer, page: int) -> None:
        await answer.update(open_tables_draft(await self._moderated(answer), page))

    @pressed("mod-close", private=True)
    async def close_table(self, answer: Answer, page: int) -> None:
        chosen, tables = answer.one_chosen(), await self._moderated(answer)
        note = tr("That table is no longer open.")
        for table in [each for each in tables if str(each.id) == chosen]:
            ruling = Ruling(table.guild_id or 0, answer.user_id, table_id=table.id)
            await self.rulings.require_may_stop(ruling)
            await self.tables.change(
                table.id, lambda t, now: presence.close_as_moderator(t, caller(answer), now)
            )
            tables.remove(table)
            note = tr("You stopped {place}. Nobody wins it.", place=place(table))
        await answer.update(open_tables_draft(tables, page, note))

    async def _moderated(self, answer: Answer) -> list[Table]:
        """Return the caller's tables to moderate. Manage Messages counts channel by channel."""
        interaction, allowed = answer.interaction, answer.interaction.permissions
        if answer.venue.ladder is None or not (allowed.manage_guild or allowed.manage_messages):
            raise RefusalError(tr("That takes Manage Server or Manage Messages, in a server."))

        guild_id = answer.venue.ladder

        async def moderates(table: Table) -> bool:
            if allowed.manage_guild or table.channel_id == answer.venue.channel_id:
                return True
            assert isinstance(interaction.user, discord.Member)
            with suppress(*FAILURES):
                guild = await self.access.servers.get(guild_id)
                channel, _ = await self.access.channel(guild, table.venue.audience_id)
                return channel.permissions_for(interaction.user).manage_messages
            return False

        tables = [
            each for each in await self.store.open_in_guild(guild_id) if await moderates(each)
        ]
        seen = [
            each
            for each in tables
            if await self.access.can_view(interaction, each.venue.audience_id)
        ]
        return sorted(seen, key=lambda table: table.id)

    async def _visible(
        self, interaction: discord.Interaction, games: Sequence[Sequence[Result]]
    ) -> list[Sequence[Result]]:
        channels = {game[0].audience_id for game in games}
        hidden = {each for each in channels if not await self.access.can_view(interaction, each)}
        return [game for game in games if game[0].audience_id not in hidden]

    @group.command(description=translatable("Keep a member from playing, and off the leaderboard"))
    @app_commands.describe(member=translatable("Whom to bar"))
    @answered
    async def bar(self, answer: Answer, member: discord.User) -> None:
        ruling = Ruling(_managed(answer.interaction), answer.user_id, user_id=member.id)
        if not await self._asks_first(
            answer, ruling, tr("Bar them"), address("mod-bar", member.id)
        ):
            await self._bar(ruling.guild_id, answer.user_id, member.id)
            await answer.private(bar_draft(name_of(member), barred=True))

    @pressed("mod-bar", private=True)
    async def bar_anyway(self, answer: Answer, user_id: int) -> None:
        await self._bar(_managed(answer.interaction), answer.user_id, user_id)
        await answer.update(Draft(tr("Done.")))

    async def _bar(self, guild_id: int, moderator: int, user_id: int) -> None:
        await self.guilds.enrol(guild_id)
        await self.rulings.apply(Ruling(guild_id, moderator, user_id=user_id))
        await self.members.set_barred(guild_id, user_id, True)
        await self.features.person_barred(guild_id, user_id)

    async def _asks_first(self, answer: Answer, ruling: Ruling, label: str, sure: str) -> bool:
        """If the ruling would cost the moderator something, offer a button that makes it anyway."""
        if warning := await self.rulings.warning(ruling):
            await answer.say(warning, [button(label, sure, ButtonStyle.danger)])
        return bool(warning)

    @group.command(description=translatable("Let a barred member play again"))
    @app_commands.describe(member=translatable("Whom to let back"))
    @answered
    async def unbar(self, answer: Answer, member: discord.User) -> None:
        await self.members.set_barred(_managed(answer.interaction), member.id, False)
        await answer.private(bar_draft(name_of(member), barred=False))

    async def _labels(self, interaction: discord.Interaction) -> Mapping[str, str]:
        games = await self.moderation.latest(_managed(interaction), _SUGGESTED_ROWS)
        standing = await self._visible(interaction, [game for game in games if not game[0].voided])
        return {str(game[0].table_id): self._label(game) for game in standing}

    def _label(self, game: Sequence[Result]) -> str:
        return result_label(self._game_name(game), game)[:LABEL_LENGTH]

    def _game_name(self, game: Sequence[Result]) -> str:
        rules = GAMES.get(game[0].game)
        return rules.name if rules else game[0].game

    async def _result(self, answer: Answer, typed: str) -> Sequence[Result]:
        """Return the rows of the game that was named, if it is one that the caller may see."""
        guild_id = _managed(answer.interaction)
        answer.table_id = await self._table_id(answer, typed)
        game = await self.moderation.game(guild_id, answer.table_id)
        if not await self.access.can_view(answer.interaction, game[0].audience_id):
            raise RefusalError(tr("That game was played in a channel that you can't view."))
        return game

    async def _table_id(self, answer: Answer, typed: str) -> int:
        if _ROUNDED.fullmatch(typed := typed.strip()):
            raise RefusalError(
                tr("A spreadsheet has rounded that number. Copy it from a new `/moderate export`.")
            )
        if (number := tidied(typed)).isdecimal() and int(number) < 2**63:
            return int(number)
        labels = await self._labels(answer.interaction)  # A client may send a label for its value.
        meant = [table_id for table_id, label in labels.items() if label == typed]
        if len(meant) != 1:
            raise RefusalError(tr("This server has no such result. Pick one from the list."))
        return int(meant[0])

    @group.command(description=translatable("Cancel a result, and recompute the ratings after it"))
    @app_commands.describe(result=_RESULT_HELP)
    @app_commands.autocomplete(result=suggesting(_labels))
    @answered
    async def void(self, answer: Answer, result: Typed) -> None:
        await self._void(answer, await self._result(answer, result), sure=False)

    @pressed("mod-void", private=True)
    async def void_anyway(self, answer: Answer, table_id: int) -> None:
        await self._void(answer, await self._result(answer, str(table_id)), sure=True)

    async def _void(self, answer: Answer, game: Sequence[Result], sure: bool) -> None:
        by, table_id, table = caller(answer), game[0].table_id, None
        with suppress(UnreadableTableError):
            table = await self.store.load(table_id)
        seated = table is not None and answer.user_id in table.user_ids
        await self.moderation.require_may_void(game, answer.user_id, seated)
        ruling = Ruling(game[0].guild_id, answer.user_id, table_id=table_id)
        await self.rulings.require_may_void(ruling)
        anyway = tr("Void it"), address("mod-void", table_id)
        if not sure and await self._asks_first(answer, ruling, *anyway):
            return
        await self.rulings.apply(ruling)
        await self.moderation.void(game)
        if table:
            await self.tables.change(table_id, lambda t, _: ending.voided(t, by))
        await self._announce_void(answer, game, bool(table and await self.store.is_shown(table_id)))

    async def _announce_void(self, answer: Answer, game: Sequence[Result], shown: bool) -> None:
        by, guild_id, table_id = caller(answer), game[0].guild_id, game[0].table_id
        game_name, played_in = self._game_name(game), game[0].audience_id
        private = void_draft(by.name, game_name, game)
        with in_language(public_language(await self.guilds.settings(guild_id), answer)):
            news = void_draft(by.name, game_name, game)
            discreet = discreet_void_draft(by.name, game_name)
        if shown:  # The table itself announces the news.
            await answer.private(private)
        elif played_in and played_in != answer.venue.audience_id:
            await answer.private(private)
            try:
                await self.sender.post(played_in, news, answer.interaction.id)
            except FAILURES:
                await self.sender.post(answer.venue.channel_id, discreet, table_id)
        elif await answer.public(news) is None:
            await answer.private(private)
            await self.sender.post(answer.venue.channel_id, news, answer.interaction.id)

    @group.command(description=translatable("Download the record of a finished game"))
    @app_commands.describe(result=_RESULT_HELP)
    @app_commands.autocomplete(result=suggesting(_labels))
    @answered
    async def record(self, answer: Answer, result: Typed) -> None:
        table = await self.tables.get((await self._result(answer, result))[0].table_id)
        text = tr("A game of {place}.", place=place(table))
        await answer.private(Draft(text, file=record_file(table)))

    @group.command(description=translatable("Download this server's results as CSV"))
    @answered
    async def export(self, answer: Answer) -> None:
        games = await self.moderation.latest(_managed(answer.interaction), _EXPORTED_ROWS)
        if not games:
            raise RefusalError(tr("No game has finished in this server yet."))
        seen = await self._visible(answer.interaction, games)
        hidden = len(games) - len(seen)
        content = await asyncio.to_thread(results_csv, seen[::-1])
        full = sum(map(len, games)) + max(g.max_players for g in GAMES.values()) > _EXPORTED_ROWS
        text = lines(
            tr("This server's results, with a row for each seat of each game."),
            tr("Only the latest {count} games fit in one file.", count=len(games)) if full else "",
            tr("Games in channels that you can't view are left out.") if hidden else "",
        )
        await answer.private(Draft(text, file=("results.csv", content)))


def _managed(interaction: discord.Interaction) -> int:
    guild_id = venue_of(interaction).ladder
    if guild_id is None or not interaction.permissions.manage_guild:
        raise RefusalError(tr("That takes the Manage Server permission, in a server."))
    return guild_id
