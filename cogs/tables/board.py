"""The public table: a lobby, a game in progress, or its ending."""

from dataclasses import replace

from bot.tables.model import Table
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import with_extras
from cogs.messages.draft import Draft, Embed
from cogs.messages.scene import ALT_LENGTH, Scene, shown
from cogs.messages.story import public_story
from cogs.messages.text import lines, paragraphs
from cogs.pictures.picture import Picture
from cogs.tables.details import details_button
from cogs.tables.lobby import lobby_draft
from cogs.tables.status import (
    hand_button,
    house_rules,
    notices,
    seat_buttons,
    stakes_text,
    title,
    turn_text,
)
from cogs.tables.trouble import deletion_text, restore_text


def board_draft(table: Table, uis: GameUIs) -> Draft:
    match = table.require_dealt()
    row = (hand_button(table.id) if table.is_open else []) + seat_buttons(table, None)
    rows = with_extras([], [*row, details_button(table.id)])

    def draft(scene: Scene) -> Draft:
        who = scene.who
        status = lines(
            turn_text(table, who),
            notices(table, who, None),
            house_rules(table),
        )
        position = scene.position_text() if scene.text_only else ""
        embed = Embed(
            title=title(table),
            text=paragraphs(status, public_story(match, who), position),
            colour=scene.ui.colour,
            footer=stakes_text(table),
            picture=None if scene.text_only else table_picture(table, scene),
        )
        return Draft(embeds=[embed], rows=rows)

    return shown(Scene.at(table, match.view(None), uis), draft, draft)


def table_picture(table: Table, scene: Scene) -> Picture:
    finished = table.status == "finished"
    picture = scene.closing_picture(table.result.winners) if finished else scene.board_picture()
    rules = house_rules(table)
    return replace(picture, alt=f"{rules} {picture.alt}"[:ALT_LENGTH]) if rules else picture


def table_draft(table: Table, uis: GameUIs, lobby_note: str, keeps_being_deleted: bool) -> Draft:
    draft = board_draft(table, uis) if table.match else lobby_draft(table, uis, lobby_note)
    if not table.is_open:
        return draft
    deleted = deletion_text(table) if keeps_being_deleted else ""
    return replace(draft, content=lines(draft.content, deleted, restore_text(table)))
