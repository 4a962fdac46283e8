"""The lines that head a dealt table wherever it is shown: on the table, in a hand, in Details."""

from collections.abc import Sequence

from bot.tables.model import Table
from cogs.messages.status import seat_tags, status_text
from cogs.messages.text import lines
from games.words import tr


def title(table: Table) -> str:
    if table.is_open:
        return tr("{game} · turn {turn}", game=table.rules.name, turn=table.turns + 1)
    return tr("{game} · game over", game=table.rules.name)


def as_it_stood(table: Table) -> str:
    """For a message that will not keep up with the game."""
    return tr("As it stood at turn {turn}.", turn=table.turns + 1)


def notices(table: Table, who: Sequence[str], seat: int | None) -> str:
    """The result or whatever is out of the ordinary. A seat is spared the count of hints."""
    told = (i for i, each in enumerate(table.seats) if seat is None or each.presence != "here")
    tagged = ((who[index], seat_tags(table, index)) for index in told)
    return lines(
        status_text(table, who, seat), ", ".join(name + tags for name, tags in tagged if tags)
    )


def house_rules(table: Table) -> str:
    return table.rules.house_rules(len(table.seats), table.options.game)
