"""`/preferences` and `/forget-me`."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord
from discord import ButtonStyle, app_commands
from discord.app_commands import Choice

from bot.lifecycle import Features
from bot.people.store import PeopleStore
from bot.publishing import amendments
from bot.publishing.posts import dm, notice
from bot.publishing.publisher import Publisher
from bot.storage.backups import KEEP_DAYS
from bot.tables.model import Seat, Table
from bot.tables.service import TableService
from bot.tables.store import TableStore
from cogs.core.answer import Answer
from cogs.core.cog import Cog, answered, pressed
from cogs.core.roster import caller
from cogs.delivery.sender import Sender
from cogs.delivery.transport import FAILURES
from cogs.delivery.venues import can_be_dmed
from cogs.messages.controls import AUTOMATIC, language_menu, picked_language
from cogs.messages.draft import Draft, address, button
from cogs.messages.text import lines
from games.words import in_language, language_name, languages, tr, tr_plural, translatable

_AS_DISCORD = translatable("Same language as my Discord")


@dataclass(eq=False)
class Personal(Cog):
    store: TableStore
    tables: TableService
    people: PeopleStore
    publisher: Publisher[Table]
    features: Features
    sender: Sender

    @app_commands.command(
        description=translatable("Your language, where your hands go, and their pictures")
    )
    @app_commands.describe(
        hands=translatable("By DM, or privately in the table's channel"),
        text_only=translatable("Hands without pictures"),
        language=translatable("The language that you read me in"),
    )
    @app_commands.choices(
        hands=[
            Choice(name=translatable("by DM"), value="dm"),
            Choice(name=translatable("in the channel"), value="channel"),
        ],
        language=[
            Choice(name=_AS_DISCORD, value=AUTOMATIC),
            *(Choice(name=language_name(each), value=each) for each in languages()),
        ],
    )
    @answered
    async def preferences(
        self,
        answer: Answer,
        hands: str | None = None,
        text_only: bool | None = None,
        language: str | None = None,
    ) -> None:
        if language:
            await self._choose_language(answer, picked_language(language))
        by_dm = None if hands is None else hands == "dm"
        await answer.private(await self._prefer(answer, by_dm=by_dm, text_only=text_only))

    @pressed("prefer-dm", private=True)
    async def prefer_dm(self, answer: Answer, on: int) -> None:
        await answer.update(await self._prefer(answer, by_dm=bool(on)))

    @pressed("prefer-text", private=True)
    async def prefer_text(self, answer: Answer, on: int) -> None:
        await answer.update(await self._prefer(answer, text_only=bool(on)))

    @pressed("prefer-language", private=True)
    async def prefer_language(self, answer: Answer) -> None:
        await self._choose_language(answer, picked_language(answer.one_chosen()))
        await answer.update(await self._prefer(answer))

    async def _choose_language(self, answer: Answer, language: str | None) -> None:
        await self.people.seat_for(
            answer.user_id, caller(answer).name, answer.language, chosen_language=language
        )
        answer.language, _ = await self.runner.readers.of(answer.interaction)

    async def _prefer(self, answer: Answer, **given: bool | None) -> Draft:
        changes = {name: value for name, value in given.items() if value is not None}
        chosen = await self.people.seat_for(
            answer.user_id, caller(answer).name, answer.language, **changes
        )
        answer.text_only, reachable = chosen.text_only, can_be_dmed(answer.interaction)
        for table in await self.store.seated(answer.user_id) if changes else ():
            table = await self.tables.change(table.id, partial(_preferring, chosen, reachable))
            if changes.get("by_dm"):
                self.publisher.amend(table.id, dm(answer.user_id), amendments.dms_opened)
        known = await self.people.reader(answer.user_id)
        with in_language(answer.language):
            return _preferences_draft(chosen, known.chosen_language if known else None)

    @app_commands.command(
        name="forget-me", description=translatable("Erase everything I have stored about you")
    )
    @answered
    async def forget_me(self, answer: Answer) -> None:
        open_tables = await self.store.count_seated(answer.user_id)
        text = lines(
            tr(
                "This erases your name, id, preferences, statistics and ratings, in every server, "
                "and cannot be undone. Others keep their results. Messages already in Discord stay."
            ),
            tr(
                "My backups normally keep a copy for up to {days} more days. "
                "Any that my operator makes may last longer.",
                days=KEEP_DAYS,
            ),
            tr_plural(
                "You would also leave {count} open table, and lose any game there.",
                "You would also leave {count} open tables, and lose any games there.",
                open_tables,
            )
            if open_tables
            else "",
        )
        row = [
            button(tr("Forget me"), address("forget", 1), ButtonStyle.danger),
            button(tr("Cancel"), address("forget", 0)),
        ]
        await answer.say(text, row)

    @pressed("forget", private=True)
    async def forget(self, answer: Answer, sure: int) -> None:
        if not sure:
            await answer.update(Draft(tr("Nothing was erased.")))
            return
        user_id = answer.user_id
        tables = await self.store.seated(user_id)
        shown = [await self.publisher.posts(table.id) for table in tables]
        await self.features.forget_person(user_id)
        for posts in shown:  # Nothing would ever update these again, and they carry the name.
            self.sender.remove(posts[dm(user_id)])
            self.sender.remove(posts[notice(user_id)])
        await answer.update(Draft(tr("Done: I have forgotten you. You are welcome back any time.")))
        for table in tables:
            await self._rename_thread(answer.interaction.client, table)

    async def _rename_thread(self, client: discord.Client, table: Table) -> None:
        """A thread that the bot made may be named after them, and others still play in it."""
        with suppress(*FAILURES):
            thread = table.venue.parent_id and await self.sender.transport.channel(table.channel_id)
            if (
                isinstance(thread, discord.Thread)
                and client.user
                and thread.owner_id == client.user.id
            ):
                async with self.sender.transport.counted():
                    await thread.edit(name=table.rules.name, archived=False)


def _preferring(chosen: Seat, reachable: bool, table: Table, now: float) -> Table:
    seat = table.seat_of(chosen.user_id or 0)
    if seat is None:
        return table
    by_dm = chosen.by_dm and (reachable or table.venue.bot_can_post)
    return table.with_seat(seat, by_dm=by_dm, text_only=chosen.text_only)


def _preferences_draft(chosen: Seat, language: str | None) -> Draft:
    text = lines(
        tr("Your hands come **by DM**.")
        if chosen.by_dm
        else tr("Your hands come **in the table's channel**, where only you can see them."),
        tr("They are **text only**.") if chosen.text_only else tr("They have **pictures**."),
    )
    row = [
        button(
            tr("Hands in the channel") if chosen.by_dm else tr("Hands by DM"),
            address("prefer-dm", int(not chosen.by_dm)),
        ),
        button(
            tr("Show pictures") if chosen.text_only else tr("Text only"),
            address("prefer-text", int(not chosen.text_only)),
        ),
    ]
    row.append(button(tr("Blocked players"), address("blocks")))
    return Draft(text, rows=[row, language_menu("prefer-language", language, tr(_AS_DISCORD))])
