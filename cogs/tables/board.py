"""The public table: a lobby, a game in progress, or its ending."""

from dataclasses import replace

from discord import ButtonStyle

from bot.tables import clock, ending, lobby
from bot.tables.model import Seat, Table
from bot.tables.parts import Invitation, Pace
from cogs.game_ui.ui import GameUIs
from cogs.messages.controls import with_extras
from cogs.messages.draft import Component, Draft, Embed, Row, address, button
from cogs.messages.scene import ALT_LENGTH, Scene, shown
from cogs.messages.story import public_story
from cogs.messages.text import countdown, escape, given_name, lines, names, paragraphs, told_apart
from cogs.pictures.picture import Picture, Ranking
from cogs.tables.details import details_button
from cogs.tables.status import (
    absence_text,
    cap_text,
    closing_text,
    hand_button,
    house_rules,
    seat_buttons,
    stakes_text,
    summary_text,
    title,
)
from cogs.tables.trouble import deletion_text, restore_text
from games.words import tr, translatable

PACES: dict[Pace, str] = {
    "blitz": translatable("Blitz: 1 minute a turn"),
    "live": translatable("Live: 3 minutes a turn"),
    "slow": translatable("Slow: 24 hours a turn"),
    "postal": translatable("Postal: 3 days a turn"),
    "none": translatable("No clock"),
}
PACE_NUMBERS = tuple(PACES)  # Posted buttons name a pace by its index, so add new ones at the end.


def board_draft(table: Table, uis: GameUIs) -> Draft:
    match = table.require_dealt()
    row = (hand_button(table.id) if table.is_open else []) + seat_buttons(table, None)
    rows = with_extras([], [*row, details_button(table.id)])

    def draft(scene: Scene) -> Draft:
        who = scene.who
        status = lines(summary_text(table, who, None), first_text(table, scene))
        position = scene.position_text() if scene.text_only else ""
        embed = Embed(
            title=title(table),
            text=paragraphs(status, public_story(scene.ui, match, who), position),
            colour=scene.ui.colour,
            footer=stakes_text(table),
            picture=None if scene.text_only else table_picture(table, scene),
        )
        return Draft(embeds=[embed], rows=rows)

    return shown(Scene.at(table, match.view(None), uis), draft, draft)


def first_text(table: Table, scene: Scene) -> str:
    return scene.ui.why_first(scene.view, scene.who, table.first_by) if table.is_open else ""


def _ranking(table: Table) -> Ranking:
    places = ending.places(table)
    order = sorted(places, key=lambda seat: (places[seat], seat))
    return tuple((seat, absence_text(table, seat)) for seat in order)


def table_picture(table: Table, scene: Scene) -> Picture:
    if table.status == "finished":
        picture = scene.closing_picture(table.result.winners, _ranking(table))
    else:
        picture = scene.board_picture()
    rules = house_rules(table)
    return replace(picture, alt=f"{rules} {picture.alt}"[:ALT_LENGTH]) if rules else picture


def table_draft(table: Table, uis: GameUIs, lobby_note: str, keeps_being_deleted: bool) -> Draft:
    draft = board_draft(table, uis) if table.match else lobby_draft(table, uis, lobby_note)
    if not table.is_open:
        return draft
    deleted = deletion_text(table) if keeps_being_deleted else ""
    content = lines(draft.content, deleted, restore_text(table))
    return draft.changed(lambda form: replace(form, content=content))


def terms_text(table: Table) -> str:
    terms = lobby.terms(table)
    if terms.rated:
        stakes = tr("**Rated**, with no hints")
    elif table.has_hints:
        stakes = tr("**Casual**, with hints")
    else:
        stakes = tr("**Casual**, with no hints")
    return f"{stakes} · {tr(PACES[terms.pace])}"


def lobby_draft(table: Table, uis: GameUIs, note: str) -> Draft:
    ui, game = uis[table.game], table.rules
    if not table.is_open:
        text = f"{closing_text(table)} {tr('Open another with `/play`.')}"
        return Draft(embeds=[Embed(game.name, text, ui.colour)])
    alone = table.options.pace is None and table.solo and not table.admission.invited
    notes = lines(
        game.house_rules(len(table.seats), table.options.game),
        terms_text(table),
        cap_text(table),
        tr("Alone against computers, there is no clock.") if alone else "",
        tr("Only those invited can join.") if table.options.locked else "",
        tr("This lobby closes {when}.", when=countdown(clock.expires_at(table))),
    )
    seated = tr(
        "Players ({seated} of up to {most})", seated=len(table.seats), most=lobby.capacity(table)
    )
    alt = tr("The {game} banner, with some of its cards.", game=game.name)
    embed = Embed(
        title=tr("{game} · a challenge", game=game.name)
        if table.options.challenge
        else tr("{game} · who's in?", game=game.name),
        text=paragraphs(tr(ui.pitch), notes),
        colour=ui.colour,
        fields=[(seated, _players(table))],
        footer=note,
        picture=Picture("cover.png", alt, ui.pictures.cover, public=True),
    )
    learn = button(tr("Learn"), address("learn-open", ui.number), emoji="🎓")
    return Draft(embeds=[embed], rows=_buttons(table, learn))


def _players(table: Table) -> str:
    who = names(table)
    who[table.host] = tr("{name} (host)", name=who[table.host])
    for seat in lobby.unconfirmed(table):
        who[seat] = tr("{name} (yet to confirm)", name=who[seat])
    invited = (tr("{name} (invited)", name=escape(name)) for name in invited_names(table))
    return lines(*who, *invited)


def invited_names(table: Table) -> list[str]:
    people: list[Seat | Invitation] = [*table.seats, *lobby.awaited(table)]
    return told_apart([(given_name(each.name), each.handle) for each in people])[len(table.seats) :]


def invitation_buttons(table: Table) -> Row:
    return [
        button(tr("Accept"), address("join", table.id), ButtonStyle.success),
        button(tr("Decline"), address("decline", table.id)),
    ]


def confirm_button(table: Table) -> Component:
    rated, pace = lobby.terms(table).rated, PACE_NUMBERS.index(lobby.terms(table).pace)
    return button(
        tr("Confirm"), address("confirm", table.id, int(rated), pace), ButtonStyle.success
    )


def _buttons(table: Table, learn: Component) -> list[Row]:
    leave = button(tr("Leave"), address("leave", table.id))
    if table.options.challenge and lobby.awaited(table):
        return [invitation_buttons(table), [leave, learn]]
    seating = [
        button(tr("Join"), address("join", table.id), ButtonStyle.success),
        leave,
        button(tr("Start"), address("start", table.id), ButtonStyle.primary),
    ]
    hints = table.options.hints and not lobby.terms(table).rated
    extras = [button(tr("Add computer"), address("computer", table.id), emoji="🤖")]
    if table.options.server_hints:
        label = tr("Turn hints off") if hints else tr("Turn hints on")
        extras.append(button(label, address("hints", table.id, int(not hints))))
    if len(table.people) < len(table.seats):
        extras.append(button(tr("Remove computer"), address("no-computer", table.id)))
    last = [button(tr("Manage"), address("manage", table.id), emoji="⚙️"), learn]
    if table.options.may_call and lobby.seats_for_anyone(table) > 0:
        last.insert(0, button(tr("Call players"), address("call-to-table", table.id), emoji="📣"))
    return [seating, extras, [confirm_button(table), *last] if lobby.unconfirmed(table) else last]
