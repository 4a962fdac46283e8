"""What comes before a request: the **Find a game** menu, and the offer of a lobby that fits."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.matchmaking.model import Wanted
from bot.tables.model import Table
from bot.tables.parts import TIMINGS
from cogs.game_ui.ui import GameUIs
from cogs.matchmaking.messages import players_text, wanted_numbers
from cogs.messages.draft import Component, Draft, address, button, option, select
from cogs.messages.nameless import shows_names
from cogs.messages.text import escape, lines, place, seat_names
from cogs.tables.board import PACE_NUMBERS, PACES, terms_text
from games.words import listed, tr


def menu_draft(wanted: Wanted, uis: GameUIs, in_server: bool, anywhere: bool) -> Draft:
    """Each menu's id holds the present choices, and which of them it changes."""
    ui = uis[wanted.game]
    numbers = wanted_numbers(ui.number, wanted)
    sizes = range(ui.rules.min_players, ui.rules.max_players + 1)
    paces = [each for each in PACES if in_server or each in TIMINGS]
    menus = {
        tr("Game"): {each.number: each.rules.name for each in uis},
        tr("Pace"): {PACE_NUMBERS.index(each): tr(PACES[each]) for each in paces},
        tr("Players"): {each: players_text(each) for each in sizes},
    }
    rows = [
        select(
            address("find-choose", *numbers, which),
            title,
            [option(label, str(n), chosen=n == numbers[which]) for n, label in labels.items()],
        )
        for which, (title, labels) in enumerate(menus.items())
    ]
    text, go = [tr("**Find a game.** What would you like to play?")], list[Component]()
    if in_server:
        go.append(button(tr("Look here"), address("find-go", *numbers, 0), ButtonStyle.success))
    if anywhere and wanted.pace in TIMINGS:
        go.append(button(tr("Look anywhere"), address("find-go", *numbers, 1), ButtonStyle.primary))
        text.append(tr("**Look anywhere** takes in other servers, for a game by DM with no names."))
    return Draft(lines(*text), rows=[*rows, go])


@shows_names
def lobby_offer_draft(table: Table, numbers: Sequence[int], anywhere: bool) -> Draft:
    who = listed(escape(name) for name in seat_names(table.seats))
    text = lines(
        tr("There is a lobby that you can join now: {place}.", place=place(table)),
        terms_text(table),
        tr("Seated: {names}", names=who),
    )
    row = [
        button(tr("Join"), address("find-sit", table.id), ButtonStyle.success),
        button(tr("Look for others"), address("find-anyway", *numbers, int(anywhere))),
    ]
    return Draft(text, rows=[row])
