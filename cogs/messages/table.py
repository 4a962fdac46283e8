"""The public table: a lobby, a game in progress, or its ending."""

from discord import ButtonStyle

from bot.tables import clock, presence
from bot.tables.model import Table
from cogs.game_ui.prompt import Icons
from cogs.games.registry import FACES
from cogs.messages.address import address
from cogs.messages.draft import Draft, Embed, Row, button
from cogs.messages.summary import CLOSINGS, board_embed, hand_button, seat_buttons
from cogs.messages.text import countdown, lines, names, paragraphs
from cogs.pictures.picture import Picture

PACES = {"live": "Live: 3 minutes a turn", "slow": "Slow: 24 hours a turn", "none": "No clock"}


def table_draft(table: Table, icons: Icons) -> Draft:
    if table.match is not None:
        row = (hand_button(table.id) if table.is_open else []) + seat_buttons(table, None)
        return Draft(
            embeds=[board_embed(table, table.match, None, icons)], rows=[row] if row else []
        )
    if table.is_open:
        return Draft(embeds=[_lobby(table)], rows=_lobby_buttons(table))
    text = f"{CLOSINGS[table.ending or 'stopped']} Open another with `/play`."
    return Draft(embeds=[Embed(table.rules.name, text, FACES[table.game].colour)])


def _lobby(table: Table) -> Embed:
    face, game = FACES[table.game], table.rules
    players = "\n".join(
        f"{name} (host)" if index == table.host else name for index, name in enumerate(names(table))
    )
    pace = PACES[table.options.pace or table.options.group_pace]
    if table.options.pace is None and table.solo:
        pace += ", or no clock if you play alone"
    votes = f"{len(table.stop_votes)} of {presence.votes_needed(table)}"
    notes = lines(
        table.rules.house_rules(len(table.seats), {"hands": table.options.hands}),
        f"{pace}. This lobby closes {countdown(clock.expires_at(table))}.",
        f"✋ {votes} votes to close it now. Agree with `/stop`." if table.stop_votes else "",
    )
    alt = f"The {game.name} banner, with some of its cards."
    return Embed(
        title=f"{game.name} · who's in?",
        text=paragraphs(face.pitch, notes),
        colour=face.colour,
        fields=[(f"Players ({len(table.seats)} of up to {game.max_players})", players)],
        footer="If you join, your hand comes by DM (/preferences changes that). New? Try /learn.",
        picture=Picture("cover.png", alt, face.pictures.cover, True),
    )


def _lobby_buttons(table: Table) -> list[Row]:
    seating = [
        button("Join", address("join", table.id), ButtonStyle.success),
        button("Leave", address("leave", table.id)),
        button("Start", address("start", table.id), ButtonStyle.primary),
    ]
    hints = table.options.hints
    extras = [
        button("Add computer", address("computer", table.id), emoji="🤖"),
        button(
            f"Turn hints {'off' if hints else 'on'}", address("hints", table.id, int(not hints))
        ),
    ]
    if len(table.people) < len(table.seats):
        extras.append(button("Remove computer", address("no-computer", table.id)))
    return [seating, extras]
