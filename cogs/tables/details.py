"""All that one reader may know of a table: its Details pages, and its record once it is over."""

import json
from collections.abc import Iterable
from enum import IntEnum
from functools import partial
from typing import Any

from discord import ButtonStyle

from bot.tables.model import Table
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import page_buttons
from cogs.messages.draft import Component, Draft, Embed, Row, address, button, fits_as_text
from cogs.messages.nameless import shows_names
from cogs.messages.scene import Scene, shown
from cogs.messages.story import whole_log
from cogs.messages.text import lines, paragraphs, seat_names
from cogs.tables.status import as_it_stood, autopilot_text, summary_text
from cogs.tables.trouble import warnings
from games.records import write_record
from games.words import tr

_PAGE_LENGTH = 1200  # This many characters about fill a phone's screen.
LAST_PAGE = 999_999


class Section(IntEnum):
    """Posted buttons hold these numbers, so they never change."""

    POSITION = 0
    SEEN = 1
    LOG = 2


def details_button(table_id: int) -> Component:
    return button(tr("Details"), address("details", table_id))


def position_address(table_id: int) -> str:
    """Return the id of a button that turns its own message into the first page of Details."""
    return address("details-at", table_id, Section.POSITION, 0, 0)


def block_button(table: Table) -> Row:
    """Return it only if the game has another person in it."""
    has_others = len(table.user_ids) + len(table.predecessors) > 1
    return [button(tr("Block"), address("block", table.id))] if has_others else []


@shows_names
def details_draft(table: Table, user_id: int, uis: GameUIs, section: Section, page: int) -> Draft:
    seat = table.seat_of(user_id)
    may_block = table.has_sat(user_id)
    if seat is not None and table.is_open and table.seats[seat].presence == "left":
        seat = None  # The autopilot's cards are no longer theirs to see.
    page_of = partial(_details, table, section=section, page=page, may_block=may_block)

    def worded(scene: Scene) -> Draft:
        draft = page_of(scene)
        return draft if fits_as_text(draft) else page_of(scene.with_short_names())

    return shown(Scene.at(table, table.require_dealt().view(seat), uis), page_of, worded)


def _details(table: Table, scene: Scene, section: Section, page: int, may_block: bool) -> Draft:
    titles = {
        Section.POSITION: tr("Position"),
        Section.SEEN: tr("Cards seen"),
        Section.LOG: tr("Log"),
    }
    pages = _pages(table, scene, section)
    page = min(page, len(pages) - 1)
    footer = as_it_stood(table) if table.is_open else ""
    rows: list[Row] = []
    if len(pages) > 1:
        footer = lines(tr("Page {number} of {count}", number=page + 1, count=len(pages)), footer)
        rows.append(_page_buttons(table, section, page, len(pages)))
    tabs = [
        button(
            label,
            address("details-at", table.id, each, LAST_PAGE if each == Section.LOG else 0, 0),
            ButtonStyle.primary if each == section else ButtonStyle.secondary,
        )
        for each, label in titles.items()
    ]
    last = [button(tr("Rules"), address("rules", scene.ui.number, 0, table.id), emoji="📖")]
    if may_block:
        last += block_button(table)
    rows += [tabs, last]
    heading = f"{table.rules.name} · {titles[section]}"
    return Draft(embeds=[Embed(heading, pages[page], scene.ui.colour, footer=footer)], rows=rows)


def _page_buttons(table: Table, section: Section, page: int, count: int) -> Row:
    steps = ((tr("First"), 0), (tr("Previous"), page - 1), (tr("Next"), page + 1))
    return page_buttons(
        steps, page, count, lambda to, at: address("details-at", table.id, section, to, at + 1)
    )


def _pages(table: Table, scene: Scene, section: Section) -> list[str]:
    match, seat, who = table.require_dealt(), scene.view.seat, scene.who
    if section == Section.POSITION:
        return [_position(table, scene)]
    if section == Section.SEEN:
        return [match.seen(seat, who)]
    turns = (f"**{number}** · {told}" for number, told in whole_log(match, seat, who))
    return _paged([match.game.introduce(match.start), *turns])


def _position(table: Table, scene: Scene) -> str:
    match, seat, who = table.require_dealt(), scene.view.seat, scene.who
    trouble = hand = turn = ""
    if seat is not None and table.is_open:
        trouble = lines(warnings(table, False), autopilot_text(table, seat))
        hand = lines(f"**{tr('Your hand')}**", scene.hand_text())
    if seat is not None and seat == table.waiting_for:
        prompt = scene.ui.prompt(scene.view, None, {})
        may = table.rules.undoable_moves(match.state)
        why_not = (
            ""
            if may or not table.policy.allows("take_back")
            else table.rules.why_no_take_back(match.state)
        )
        turn = lines(prompt.so_far, prompt.spelled_out or prompt.text, why_not)
    return paragraphs(trouble, hand, summary_text(table, who, seat), scene.position_text(), turn)


def _paged(entries: Iterable[str]) -> list[str]:
    pages = [""]
    for entry in entries:
        if pages[-1] and len(pages[-1]) + len(entry) >= _PAGE_LENGTH:
            pages.append("")
        pages[-1] = lines(pages[-1], entry)
    return pages


def record_file(table: Table) -> tuple[str, bytes]:
    """Return the name and content of a game's record, with its players and result added."""
    notes: dict[str, Any] = {
        "players": seat_names(table.seats),
        "result": {"winners": list(table.result.winners), "ending": table.result.ending},
    }
    if table.result.ending == "forfeit":
        notes["won_by_forfeit"] = list(table.result.winners)
    content = json.dumps({**write_record(table.require_dealt()), **notes})
    return f"{table.game}-{table.id}.json", content.encode()
