"""How a table ended, and what that did to ratings and to a run of rematches."""

from collections.abc import Sequence

from bot.ratings.results import RATED_GAMES_A_DAY
from bot.tables.ending import ended_early
from bot.tables.model import Table
from bot.tables.parts import Person
from cogs.messages.text import countdown, escape, lines
from games.words import listed, tr, tr_plural


def person_name(person: Person) -> str:
    return escape(person.name) or tr("A former player")


def closing_text(table: Table) -> str:
    """Why a table ended with no winner."""
    if table.result.stopped_by:
        name = person_name(table.result.stopped_by)
        if table.result.ending == "declined":
            return tr("{name} declined the challenge.", name=name)
        if table.result.ending == "moderated":
            return tr("{name} stopped this table as a moderator, with no result.", name=name)
        if not table.match:
            return tr("{name} closed this lobby.", name=name)
        return tr("The game was stopped at {name}'s request, with no result.", name=name)
    reasons = {
        "expired": tr("This table closed because nothing happened for too long."),
        "deserted": tr("This table closed because everyone had left."),
        "gone": tr("This table closed because its channel is gone."),
    }
    return reasons.get(table.result.ending or "", tr("The game was stopped, with no result."))


def void_text(table: Table) -> str:
    if table.result.voided_by is None:
        return ""
    name = person_name(table.result.voided_by)
    return tr("{name} voided this result as a moderator, so it counts for nothing.", name=name)


def cap_text(table: Table) -> str:
    if not (table.could_be_rated and table.casual_because == "daily_cap"):
        return ""
    return tr_plural(
        "Casual, as two of you have played {count} rated game together within a day.",
        "Casual, as two of you have played {count} rated games together within a day.",
        RATED_GAMES_A_DAY,
    )


def ratings_text(table: Table, who: Sequence[str]) -> str:
    parts = []
    for name, seat in zip(who, table.seats, strict=True):
        if seat.rating:
            before, after = seat.rating
            moved = {"before": before, "after": after, "change": f"{after - before:+}"}
            parts.append(tr("{name}: rating {before} → **{after}** ({change})", name=name, **moved))
    unmoved = any(table.seats[index].rating is None for index in table.result.winners)
    if table.rated and unmoved and ended_early(table) and not table.result.voided_by:
        parts.append(tr("It ended before everyone's third turn, so nobody gains rating."))
    return lines(*parts, cap_text(table), void_text(table))


def run_text(table: Table, who: Sequence[str]) -> str:
    """The running score, and who is ready for another game."""
    parts = []
    if table.rematch.earlier_games:
        score = ", ".join(f"{name} {s.wins}" for name, s in zip(who, table.seats, strict=True))
        parts.append(
            tr_plural(
                "Wins after {count} game: {score}",
                "Wins after {count} games: {score}",
                table.rematch.earlier_games + 1,
                score=score,
            )
        )
    if table.rematch.votes and not table.rematch.started:
        parts.append(
            tr(
                "Ready for a rematch: {names}. The offer ends {when}.",
                names=listed(who[seat] for seat in table.rematch.votes),
                when=countdown(table.rematch.until),
            )
        )
    return lines(*parts)
