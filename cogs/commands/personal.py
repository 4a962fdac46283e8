"""A person's own preferences, and their right to be forgotten."""

from dataclasses import replace
from functools import partial
from typing import Literal

from discord import ButtonStyle, app_commands

from bot.tables.model import Seat, Table
from bot.tables.posts import Post, dm_slot
from cogs.interactions.answer import Answer
from cogs.interactions.cog import Cog, answered, pressed
from cogs.messages.address import address
from cogs.messages.draft import Draft, button
from cogs.messages.text import lines
from games.words import counted


class Personal(Cog):
    @app_commands.command(description="Where your hands go, and whether they have pictures")
    @app_commands.describe(
        hands="By DM, or privately in the table's channel", text_only="Hands without pictures"
    )
    @answered
    async def preferences(
        self,
        answer: Answer,
        hands: Literal["dm", "channel"] | None = None,
        text_only: bool | None = None,
    ) -> None:
        by_dm = None if hands is None else hands == "dm"
        await answer.private(await self._prefer(answer, by_dm=by_dm, text_only=text_only))

    @pressed("prefer-dm")
    async def prefer_dm(self, answer: Answer, on: int) -> None:
        self.require_private(answer)
        await answer.update(await self._prefer(answer, by_dm=bool(on)))

    @pressed("prefer-text")
    async def prefer_text(self, answer: Answer, on: int) -> None:
        self.require_private(answer)
        await answer.update(await self._prefer(answer, text_only=bool(on)))

    async def _prefer(self, answer: Answer, **given: bool | None) -> Draft:
        changes = {name: value for name, value in given.items() if value is not None}
        chosen = await self.services.people.seat_for(answer.user_id, answer.name, **changes)
        for table in await self.services.store.seated(answer.user_id) if changes else ():
            table = await self.services.tables.change(table.id, partial(_preferring, chosen))
            seat = table.seat_of(answer.user_id)
            if changes.get("by_dm") and table.match and seat is not None:
                self.services.publisher.amend(table.id, dm_slot(seat), _dms_open_again)
        return _preferences_draft(chosen)

    @app_commands.command(name="forget-me", description="Erase everything I have stored about you")
    @answered
    async def forget_me(self, answer: Answer) -> None:
        open_tables = await self.services.store.count_seated(answer.user_id)
        text = lines(
            "This erases your name, id, preferences, statistics and ratings, in every server, and "
            "cannot be undone. Others keep their results. Messages already in Discord stay.",
            f"You would also leave {counted(open_tables, 'open table')}." if open_tables else "",
        )
        row = [
            button("Forget me", address("forget", 1), ButtonStyle.danger),
            button("Cancel", address("forget", 0)),
        ]
        await answer.say(text, row)

    @pressed("forget")
    async def forget(self, answer: Answer, sure: int) -> None:
        self.require_private(answer)
        if not sure:
            await answer.update(Draft("Nothing was erased."))
            return
        await self.services.eraser.forget(answer.user_id)
        await answer.update(Draft("Done: I have forgotten you. You are welcome back any time."))


def _preferring(chosen: Seat, table: Table, now: float) -> Table:
    seat = table.seat_of(chosen.user_id or 0)
    if seat is None:
        return table
    return table.with_seat(seat, by_dm=chosen.by_dm, text_only=chosen.text_only)


def _dms_open_again(post: Post) -> Post:
    return post if post.refused_at is None else replace(post, refused_at=None, shows="")


def _preferences_draft(chosen: Seat) -> Draft:
    where = "by DM" if chosen.by_dm else "in the table's channel, where only you can see them"
    look = "as text only" if chosen.text_only else "with pictures"
    row = [
        button(
            "Hands in the channel" if chosen.by_dm else "Hands by DM",
            address("prefer-dm", int(not chosen.by_dm)),
        ),
        button(
            "Show pictures" if chosen.text_only else "Text only",
            address("prefer-text", int(not chosen.text_only)),
        ),
    ]
    return Draft(f"Your hands come **{where}**, **{look}**.", rows=[row])
