"""The private questions that an event's buttons and commands ask."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.tournaments.model import Tournament
from cogs.messages.draft import Draft, address, button, option, select
from cogs.messages.nameless import shows_names
from cogs.messages.text import paragraphs, told_apart
from cogs.tournaments.words import entrant_names, plain_title, title
from games.words import tr

_MENU_SIZE, _LABEL_LENGTH = 25, 38  # A label is cut by characters, and an emoji counts as two.
ASK, CANCEL, SKIP = range(3)  # Posted buttons carry these.


@shows_names
def manage_draft(tournament: Tournament, note: str = "") -> Draft:
    """Draft the organiser's panel. It lists those who withdrew too, as they could still win."""
    names = entrant_names(tournament)
    people = [
        option(names[index], str(entrant.seat.user_id))
        for index in tournament.field
        if (entrant := tournament.entrants[index]).seat.user_id and entrant.out != "removed"
    ]
    menus = [
        select(
            address("cup-remove", tournament.id, first),
            tr("Remove an entrant"),
            people[first : first + _MENU_SIZE],
        )
        for first in range(0, len(people), _MENU_SIZE)
    ]
    cancel = button(
        tr("Cancel the tournament"), address("cup-cancel", tournament.id, ASK), ButtonStyle.danger
    )
    text = tr("Someone you remove plays no more rounds, can't come back, and can't be champion.")
    return Draft(paragraphs(note, text), rows=[*menus, [cancel]])


@shows_names
def cancel_draft(tournament: Tournament) -> Draft:
    text = tr(
        "Cancel **{name}**? It would have no champion, and this cannot be undone. "
        "Games under way are played out.",
        name=title(tournament),
    )
    label = tr("Cancel every week") if tournament.weekly else tr("Cancel the tournament")
    row = [button(label, address("cup-cancel", tournament.id, CANCEL), ButtonStyle.danger)]
    if tournament.weekly:
        row.insert(0, button(tr("Only this week"), address("cup-cancel", tournament.id, SKIP)))
    return Draft(text, rows=[row])


@shows_names
def which_draft(events: Sequence[Tournament], action: str) -> Draft:
    """Each button leads to the first page, or the first question, of that action."""
    labels = told_apart([(plain_title(each), "") for each in events], _LABEL_LENGTH)
    rows = [
        [button(label, address(action, e.id, 0))] for label, e in zip(labels, events, strict=True)
    ]
    return Draft(tr("This channel has more than one event. Which do you mean?"), rows=rows)
