"""Where a table stands, apart from its cards: whose turn it is, who has gone, and its result."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.ratings.results import RATED_GAMES_A_DAY
from bot.tables import clock, nudges, presence, rematch
from bot.tables.ending import ended_early
from bot.tables.model import Seat, Table
from bot.tables.parts import Person
from bot.times import DAY, HOUR, MINUTE
from cogs.messages.draft import Row, address, button
from cogs.messages.levels import level_name
from cogs.messages.text import countdown, escape, lines, seat_name, seat_names
from cogs.tables.policy_ui import ui_for
from games.words import listed, tr, tr_in, tr_plural


def absence_text(table: Table, index: int) -> str:
    if ui_for(table.policy).ran_out_of_time(index):
        return tr("out of time")
    match table.seats[index].presence:
        case "away":
            return tr("away, on autopilot") if table.is_open else tr("away")
        case "left":
            return tr("left, on autopilot") if table.is_open else tr_in("departed", "left")
    return ""


def seat_tags(table: Table, index: int) -> str:
    """Return any note that follows a seat's name, such as "(away, on autopilot)"."""
    seat, tags = table.seats[index], list(filter(None, [absence_text(table, index)]))
    if seat.hints:
        tags.append(tr_plural("{count} hint", "{count} hints", seat.hints))
    return f" ({', '.join(tags)})" if tags else ""


def stakes_text(table: Table) -> str:
    return tr_in("game", "Rated") if table.rated else tr_in("game", "Casual")


def autopilot_text(table: Table, seat: int) -> str:
    """Tell a player, in their own hand, that they lost a turn to the clock."""
    own = table.seats[seat]
    if not (table.is_open and own.playing and own.misses):
        return ""
    if not own.on_notice:
        return "⏰ " + tr("I had no way to reach you, so the autopilot made your last move.")
    return "⏰ " + ui_for(table.policy).missed_turn_text()


def turn_text(table: Table, who: Sequence[str]) -> str:
    """Say whose turn it is, and until when."""
    if table.to_act is None or table.paused:
        return ""
    if table.clock.deadline is None:
        return tr("**{name}** to play", name=who[table.to_act])
    when = countdown(table.clock.deadline)
    return tr("**{name}** to play · time runs out {when}", name=who[table.to_act], when=when)


def status_text(table: Table, who: Sequence[str], seat: int | None) -> str:
    """Give the result or anything unusual, for one seat or, with None, for everyone."""
    if table.status == "finished":
        return lines(
            f"🏆 **{verdict(table, who)}**", ratings_text(table, who), series_text(table, who)
        )
    if not table.is_open:
        return lines(f"**{closing_text(table)}**", ratings_text(table, who))
    if table.paused:
        return _pause_text(table)
    parts = [
        cap_text(table) if table.turns < len(who) else "",
        ui_for(table.policy).limit_text(table, who, seat),
        _waiting_text(table, who),
    ]
    if (
        table.clock.missed
        and table.clock.missed[0] + 1 == table.turns
        and table.clock.missed[1] != seat
    ):
        name = who[table.clock.missed[1]]
        parts.append("⏰ " + tr("{name} ran out of time, so the autopilot moved.", name=name))
    if table.unopposed is not None and seat == table.unopposed:
        parts.append(tr("Everyone else has gone: **Take the win**, or play on."))
    elif table.unopposed is not None:
        name = who[table.unopposed]
        parts.append(tr("{name} is the last one here, and may **Take the win**.", name=name))
    elif table.clock.held_up and table.to_act is not None:
        name = who[table.to_act]
        parts.append(tr("{name} is three days late, so the rest may **Take the win**.", name=name))
    return lines(*parts)


def _waiting_text(table: Table, who: Sequence[str]) -> str:
    """Say why the player to act has no clock yet, or what may follow now that they are nudged."""
    if table.to_act is None:
        return ""
    name, starts_at = who[table.to_act], table.clock.starts_at
    if table.clock.warming_up_at == table.step:
        return "⏳ " + tr("{name} is warming up, which can take a few minutes.", name=name)
    if table.clock.nudged_at is not None and (others := nudges.nudgers(table)):
        return _nudged_text(table, name, len(others))
    if starts_at is None:
        return ""
    about = {"name": name, "when": countdown(starts_at)}
    if clock.is_excused(table):
        return tr("No clock runs for {name} yet: the agreed pause ends {when}.", **about)
    return tr("I can't reach {name}, so their clock starts {when}.", **about)


def _nudged_text(table: Table, name: str, others: int) -> str:
    # A countdown would read badly once it had passed.
    alone = f"<t:{int(nudges.play_on_at(table, 1))}:f>"
    together = f"<t:{int(nudges.play_on_at(table, others))}:t>"
    if others < nudges.ENOUGH_TO_AGREE:
        return tr(
            "{name} was nudged. The game can go on without them from {when}.", name=name, when=alone
        )
    text = tr(
        "{name} was nudged. Two players can go on without them from {when}, or one from {later}.",
        name=name,
        when=together,
        later=alone,
    )
    return lines(text, tr("One player has asked to so far.") if table.clock.play_on else "")


def _pause_text(table: Table) -> str:
    when = countdown(clock.expires_at(table))
    if table.clock.pause_until is not None:
        return tr("**Paused by agreement.** It goes on {when}, or at **Resume**.", when=when)
    return tr(
        "**Paused: nobody is playing.** Tap **I'm back** to go on. "
        "Otherwise the table closes {when}.",
        when=when,
    )


def verdict(table: Table, who: Sequence[str]) -> str:
    """Say who won and why. The winners are always `table.result.winners`."""
    state, count = table.require_dealt().state, len(table.result.winners)
    names = listed(who[seat] for seat in table.result.winners)
    if table.result.ending == "time_limit":
        return tr_plural(
            "{names} won on time.", "{names} shared the win on time.", count, names=names
        )
    if table.result.ending == "forfeit" and not _beat_a_computer_by_score(table):
        return tr_plural(
            "{names} won, as the last player at the table.",
            "{names} shared the win, as the last players at the table.",
            count,
            names=names,
        )
    if set(table.result.winners) == set(state.winners):
        return table.rules.verdict(state, who)
    return tr_plural(
        "{names} won, as the best-placed player still at the table.",
        "{names} shared the win, as the best-placed players still at the table.",
        count,
        names=names,
    )


def _beat_a_computer_by_score(table: Table) -> bool:
    """Once every person has gone, the computers are placed by their scores."""
    return not table.active and len(table.present) > len(table.result.winners)


def hand_button(table_id: int) -> Row:
    return [button(tr("My hand"), address("hand", table_id), ButtonStyle.primary, "🃏")]


def rematch_button(table: Table) -> Row:
    return [button(tr("Rematch"), address("rematch", table.id), ButtonStyle.success, "🔁")]


def _next_level_button(table: Table) -> Row:
    if (level := rematch.next_level(table)) is None:
        return []
    label = tr("Next level: {level}", level=level_name(level))
    return [button(label, address("next-level", table.id), ButtonStyle.primary, "⬆️")]


def win_button(table: Table) -> Row:
    return [button(tr("Take the win"), address("win", table.id), ButtonStyle.success, "🏆")]


def back_button(table: Table) -> Row:
    return [button(tr("I'm back"), address("back", table.id), ButtonStyle.success, "👋")]


def _nudge_button(table: Table) -> Row:
    """It is there from the start of the turn, since a guest table may not be editable later."""
    if table.clock.nudged_at is None:
        return [button(tr("Nudge"), address("nudge", table.id, table.turns), emoji="👉")]
    return [button(tr("Play on without them"), address("play-on", table.id, table.turns))]


def seat_buttons(table: Table, seat: int | None) -> Row:
    """Return the buttons besides moves, for one seat's hand or, with None, for everyone."""
    row: Row = []
    if table.status == "finished":
        on_offer = not table.rematch.started and rematch.has_players(table)
        if on_offer and table.policy.allows("rematch"):
            row += _next_level_button(table) + rematch_button(table)
        if on_offer and table.rematch.votes and seat in (None, *table.rematch.votes):
            row.append(button(tr("Withdraw offer"), address("no-rematch", table.id)))
            if rematch.may_start(table) and len(table.rematch.votes) < len(table.people):
                row.append(button(tr("Start without the rest"), address("rematch-now", table.id)))
        row.append(button(tr("Review"), address("review", table.id), emoji="📈"))
        return [*row, button(tr("Replay"), address("replay", table.id), emoji="🎞️")]
    away = [index for index, each in enumerate(table.seats) if each.presence == "away"]
    if table.is_open and away and seat in (None, *away):
        row += back_button(table)
    if table.clock.pause_until is not None:
        if seat is None or table.seats[seat].presence != "left":
            row.append(button(tr("Resume"), address("resume", table.id), ButtonStyle.success, "▶️"))
    elif (claimants := presence.may_take_win(table)) and seat in (None, *claimants):
        row += win_button(table)
    if (others := nudges.nudgers(table)) and seat in (None, *others):
        row += _nudge_button(table)
    if seat is None and (free := presence.open_seats(table)):
        row.append(button(tr("Take this seat"), address("sit", table.id, free[0]), emoji="🪑"))
    return row


def title(table: Table) -> str:
    if table.is_open:
        return tr("{game} · turn {turn}", game=table.rules.name, turn=table.turns + 1)
    return tr("{game} · game over", game=table.rules.name)


def as_it_stood(table: Table) -> str:
    """Say which turn is shown, in a message that will not keep up with the game."""
    return tr("As it stood at turn {turn}.", turn=table.turns + 1)


def notices(table: Table, who: Sequence[str], seat: int | None) -> str:
    """Give the status and the notes on seats. A hand leaves out present players' hint counts."""
    told = (i for i, each in enumerate(table.seats) if seat is None or each.presence != "here")
    tagged = ((who[index], seat_tags(table, index)) for index in told)
    return lines(
        status_text(table, who, seat), ", ".join(name + tags for name, tags in tagged if tags)
    )


def house_rules(table: Table) -> str:
    return table.rules.house_rules(len(table.seats), table.options.game)


def person_name(table: Table, person: Person) -> str:
    """A namesake of one of the players is told apart from them."""
    if person.user_id and (seat := table.seat_of(person.user_id)) is not None:
        return escape(seat_name(table, seat))
    return escape(seat_names([*table.seats, Seat(person.name, person.user_id)])[-1])


def closing_text(table: Table) -> str:
    """Say why a table ended with no winner."""
    if table.result.stopped_by:
        name = person_name(table, table.result.stopped_by)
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
    name = person_name(table, table.result.voided_by)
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


def series_text(table: Table, who: Sequence[str]) -> str:
    """Give the score over a series of rematches, and say who is ready for another."""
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
    if table.rematch.is_offered:
        parts.append(
            tr(
                "Ready for a rematch: {names}. The offer ends {when}.",
                names=listed(who[seat] for seat in table.rematch.votes),
                when=countdown(table.rematch.until),
            )
        )
        parts.append(rematch_stakes_text(table))
    return lines(*parts)


def rematch_stakes_text(table: Table) -> str:
    return (
        tr("It would be **rated**.") if rematch.is_rated(table) else tr("It would be **casual**.")
    )


def time_limit(table: Table) -> str:
    """Say in words how long the turn may take, since a notification cannot count down."""
    if table.clock.deadline is None or table.clock.reminded:
        return ""
    minutes = max(1, round((table.clock.deadline - table.clock.set_at) / MINUTE))
    if (seconds := minutes * MINUTE) >= 2 * DAY:
        return tr_plural("{count} day", "{count} days", round(seconds / DAY))
    if seconds >= 2 * HOUR:
        return tr_plural("{count} hour", "{count} hours", round(seconds / HOUR))
    return tr("{count} min", count=minutes)


def summary_text(table: Table, who: Sequence[str], seat: int | None) -> str:
    return lines(turn_text(table, who), notices(table, who, seat), house_rules(table))
