"""The public table before the deal."""

from discord import ButtonStyle

from bot.tables import clock
from bot.tables.model import Table
from bot.tables.paces import Pace
from cogs.game_ui.ui import GameUIs
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.status import closing_text, stop_votes_text
from cogs.messages.text import countdown, lines, names, paragraphs
from cogs.pictures.picture import Picture
from games.words import tr, translatable

PACES: dict[Pace, str] = {
    "live": translatable("Live: 3 minutes a turn"),
    "slow": translatable("Slow: 24 hours a turn"),
    "none": translatable("No clock"),
}


def lobby_draft(table: Table, uis: GameUIs) -> Draft:
    ui, game = uis[table.game], table.rules
    if not table.is_open:
        text = f"{closing_text(table)} {tr('Open another with `/play`.')}"
        return Draft(embeds=[Embed(game.name, text, ui.colour)])
    players = "\n".join(
        tr("{name} (host)", name=name) if index == table.host else name
        for index, name in enumerate(names(table))
    )
    pace = tr(PACES[table.options.pace or table.options.group_pace])
    when = countdown(clock.expires_at(table))
    notes = lines(
        game.house_rules(len(table.seats), table.options.game),
        tr("{pace}, or no clock if you play alone. This lobby closes {when}.", pace=pace, when=when)
        if table.options.pace is None and table.solo
        else tr("{pace}. This lobby closes {when}.", pace=pace, when=when),
        stop_votes_text(table),
    )
    seated = tr(
        "Players ({seated} of up to {most})", seated=len(table.seats), most=game.max_players
    )
    alt = tr("The {game} banner, with some of its cards.", game=game.name)
    embed = Embed(
        title=tr("{game} · who's in?", game=game.name),
        text=paragraphs(tr(ui.pitch), notes),
        colour=ui.colour,
        fields=[(seated, players)],
        footer=tr(
            "If you join, your hand comes by DM (/preferences changes that). New? Try /learn."
        ),
        picture=Picture("cover.png", alt, ui.pictures.cover, public=True),
    )
    return Draft(embeds=[embed], rows=_buttons(table))


def _buttons(table: Table) -> list[Row]:
    seating = [
        button(tr("Join"), address("join", table.id), ButtonStyle.success),
        button(tr("Leave"), address("leave", table.id)),
        button(tr("Start"), address("start", table.id), ButtonStyle.primary),
    ]
    hints = table.options.hints
    extras = [
        button(tr("Add computer"), address("computer", table.id), emoji="🤖"),
        button(
            tr("Turn hints off") if hints else tr("Turn hints on"),
            address("hints", table.id, int(not hints)),
        ),
    ]
    if len(table.people) < len(table.seats):
        extras.append(button(tr("Remove computer"), address("no-computer", table.id)))
    return [seating, extras]
