"""`/history`: a person's finished games, and the way back to each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import discord
from discord import app_commands

from bot.errors import UnreadableTableError
from bot.ratings.history import PAGE_SIZE, History, HistoryPage, Played
from bot.tables.model import Table
from cogs.core.answer import Answer
from cogs.core.cog import TableCog, answered, pressed
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import find_button, page_buttons
from cogs.messages.draft import Draft, Embed, Row, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import countdown, escape, lines, paragraphs, seat_names
from games.words import listed, tr, tr_plural, translatable


class Entry(NamedTuple):
    played: Played
    table: Table | None  # This is None once the game has been pruned.
    sealed_until: float | None


@dataclass(eq=False)
class Histories(TableCog):
    history_of: History
    uis: GameUIs

    @app_commands.command(description=translatable("Your finished games, to review or replay"))
    @app_commands.describe(member=translatable("Only your games with this person, and the score"))
    @answered
    async def history(self, answer: Answer, member: discord.User | None = None) -> None:
        await answer.private(await self._page(answer, member.id if member else 0, 0))

    @pressed("history", private=True)
    async def turn_to(self, answer: Answer, other_id: int, page: int, _: int) -> None:
        await answer.update(await self._page(answer, other_id, page))

    async def _page(self, answer: Answer, other_id: int, number: int) -> Draft:
        other_id = 0 if other_id == answer.user_id else other_id
        page = await self.history_of.page(answer.user_id, other_id or None, number)
        entries = [await self._entry(played) for played in page.played]
        return history_draft(page, entries, answer.user_id, other_id, self.uis)

    async def _entry(self, played: Played) -> Entry:
        table = None
        with suppress(UnreadableTableError):
            table = await self.tables.store.load(played.table_id)
        return Entry(played, table, self.finder.sealed_until(table) if table else None)


@shows_names
def history_draft(
    page: HistoryPage, entries: Sequence[Entry], user_id: int, other_id: int, uis: GameUIs
) -> Draft:
    other = f"<@{other_id}>"  # Discord shows their name, and nobody is pinged.
    if not entries:
        if other_id:
            return Draft(tr("You have not finished a game with {name} yet.", name=other))
        return Draft(tr("You have not finished a game yet. Try `/play`."), rows=[[find_button()]])
    numbered = list(enumerate(entries, page.number * PAGE_SIZE + 1))
    text = paragraphs(*(_entry_text(number, entry, user_id, uis) for number, entry in numbered))
    footer = " · ".join(
        (
            tr("Page {number} of {count}", number=page.number + 1, count=page.pages),
            tr_plural("{count} game", "{count} games", page.games),
        )
    )
    rows = [*(_entry_buttons(*each) for each in numbered), _page_buttons(page, other_id)]
    embed = Embed(tr("Your games"), text, footer=footer)
    return Draft(_score_text(page, other), [embed], list(filter(None, rows)))


def _score_text(page: HistoryPage, other: str) -> str:
    if page.score is None:
        return ""
    above, below, level = page.score
    return lines(
        tr("You **{above}**, {name} **{below}**", above=above, below=below, name=other),
        tr_plural("You tied {count} game.", "You tied {count} games.", level) if level else "",
    )


def _result_text(played: Played) -> str:
    if played.voided:
        return tr("Voided")
    if played.gone:
        return tr("Lost by leaving or being away")
    if played.place == 0:
        return tr("Won") if played.sharing == 1 else tr("Shared the win")
    if played.seats > 2:
        return tr("Place {place} of {players}", place=played.place + 1, players=played.seats)
    return tr("Lost")


def _entry_text(number: int, entry: Entry, user_id: int, uis: GameUIs) -> str:
    played, table, sealed_until = entry
    rules = uis[played.game].rules
    game = table.policy.game_name(rules) if table else rules.name
    heading = f"**{number}. {game}** · {_result_text(played)}"
    when = f"<t:{int(played.ended_at)}:f>" if played.ended_at else ""
    if table is None:
        return lines(heading, when, tr("Only its result is still kept."))
    own = table.seat_of(user_id)
    names = (escape(n) for i, n in enumerate(seat_names(table.seats)) if i != own)
    return lines(
        heading,
        when,
        tr("Against {names}", names=listed(names)),
        tr("Its record, replay and review open {when}.", when=countdown(sealed_until))
        if sealed_until
        else "",
    )


def _entry_buttons(number: int, entry: Entry) -> Row:
    table = entry.table
    if table is None or table.status != "finished" or entry.sealed_until:
        return []
    labels = {"review": tr("Review"), "replay": tr("Replay"), "record": tr("Record")}
    return [
        button(f"{number}. {label}", address(action, table.id)) for action, label in labels.items()
    ]


def _page_buttons(page: HistoryPage, other_id: int) -> Row:
    steps = (
        (tr("Newer"), page.number - 1),
        (tr("Older"), page.number + 1),
        (tr("Oldest"), page.pages - 1),
    )
    return page_buttons(steps, page.number, page.pages, partial(address, "history", other_id))
