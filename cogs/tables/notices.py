"""The short messages that notify people: pings, reminders, votes, invitations and other news."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from discord import ButtonStyle

from bot.publishing.amendments import keeps_being_deleted
from bot.publishing.posts import CALL, PING, TABLE, MessageStates, dm
from bot.tables import clock, lobby, presence, rematch, votes
from bot.tables.model import Table
from bot.tables.parts import Vote, is_slow
from bot.tables.play import TURNS_TO_FORGIVE_A_MISS
from cogs.delivery.sender import NO_MESSAGE, DesiredMessage
from cogs.messages.draft import Draft, Row, address, button
from cogs.messages.text import countdown, lines, names, paragraphs, place
from cogs.tables.board import confirm_button, invitation_buttons, terms_text
from cogs.tables.policy_ui import Notice, ui_for
from cogs.tables.status import (
    back_button,
    closing_text,
    hand_button,
    person_name,
    rematch_button,
    rematch_stakes_text,
    time_limit,
    verdict,
    void_text,
    win_button,
)
from cogs.tables.trouble import deletion_text, hidden_hand_text, obstacle_text, unposted_text
from games.words import in_language, listed, tr, tr_plural


def _ids(table: Table, seats: Sequence[int]) -> list[int]:
    return [user_id for seat in seats if (user_id := table.seats[seat].user_id)]


def public_items(table: Table) -> Iterator[Notice]:
    """Yield the notices that belong in the channel, even for players who take DMs."""
    yield from ui_for(table.policy).notices(table)
    if table.voting.vote:
        yield _vote(table, table.voting.vote)
    if table.turns < max(1, len(table.seats)):  # The deal may come before anyone has read them.
        yield from _partings(table)
    if table.status == "lobby":
        yield from _invitations(table)
        if unsure := lobby.unconfirmed(table):
            terms = lobby.terms(table)
            text = lines(tr("This table has changed. Are you still in?"), terms_text(table))
            row = [confirm_button(table), button(tr("Leave"), address("leave", table.id))]
            yield Notice(f"terms {terms.rated} {terms.pace}", text, _ids(table, unsure), row)
    if table.result.voided_by:
        yield Notice("void", f"{table.rules.name}: {void_text(table)}", table.user_ids)
    elif table.result.ending == "moderated":
        yield Notice("moderated", closing_text(table), table.user_ids)


def _partings(table: Table) -> Iterator[Notice]:
    for parting in table.admission.partings:
        key, person = f"parting {parting.number}", parting.person
        if parting.cause == "removed":
            text = tr("You were removed from this table of {game}.", game=table.rules.name)
            yield Notice(key, text, [person.user_id or 0])
        elif table.seats:
            text = tr("{name} declined the invitation.", name=person_name(table, person))
            yield Notice(key, text, _ids(table, [table.host]))


def _invitations(table: Table) -> Iterator[Notice]:
    awaited, about = lobby.awaited(table), {"game": table.rules.name}
    about["name"] = names(table)[table.host]
    text = (
        tr("{name} challenges you to {game}.", **about)
        if table.options.challenge
        else tr("{name} invites you to play {game}.", **about)
    )
    for number in sorted({each.number for each in awaited}):
        invitees = [each.user_id for each in awaited if each.number == number]
        yield Notice(
            f"invited {number}", lines(text, terms_text(table)), invitees, invitation_buttons(table)
        )


def _vote(table: Table, vote: Vote) -> Notice:
    who, asker = names(table), vote.agreed[0]
    if table.status == "lobby":
        meanwhile, stop = "", tr("{name} asks to close this lobby.", name=who[asker])
        outcome = tr("The lobby stays open.")
    else:
        stop = tr("{name} asks to stop the game, with no result.", name=who[asker])
        outcome = tr("The game stays paused.") if table.paused else tr("The game goes on.")
        meanwhile = "" if table.paused else tr("Play goes on meanwhile.")
    if vote.failed and asker in vote.refused:
        text = lines(tr("{name} withdrew the vote.", name=who[asker]), outcome)
        return Notice(f"vote {vote.number}", text, ())
    if vote.failed:
        refusers = listed(who[seat] for seat in vote.refused)
        text = lines(tr("The vote was refused by {names}.", names=refusers), outcome)
        return Notice(f"refusal {vote.number}", text, _ids(table, [asker]))
    questions = {
        "stop": stop,
        "pause": tr("{name} asks to pause the game.", name=who[asker]),
        "casual": tr("{name} asks to make the game casual: unrated, with hints.", name=who[asker]),
    }
    count = tr_plural(
        "{votes} of {count} vote so far.",
        "{votes} of {count} votes so far.",
        votes.needed(table, vote.question),
        votes=len(vote.agreed),
    )
    row = [
        button(tr("Agree"), address("vote", table.id, vote.number, 1), ButtonStyle.success),
        button(tr("Refuse"), address("vote", table.id, vote.number, 0), ButtonStyle.danger),
    ]
    undecided = [seat for seat in table.active if seat not in (*vote.agreed, *vote.refused)]
    text = lines(f"✋ {questions[vote.question]}", f"{count} {meanwhile}".strip())
    return Notice(f"vote {vote.number}", text, _ids(table, undecided), row)


def personal_item(table: Table) -> Notice | None:
    """Return the notice that goes by DM to those who take DMs, and by mention to the rest."""
    if table.match is None:
        return _about_lobby(table)
    return _about_game(table) if table.is_open else _about_rematch(table)


def hand_item(table: Table) -> Notice | None:
    """Return news that a hand by DM already gives, for the players who have no such hand."""
    if table.rematch.channel_id not in (None, table.channel_id):
        text = tr("The rematch is in {channel}.", channel=f"<#{table.rematch.channel_id}>")
        return Notice("moved", text, _ids(table, table.rematch.votes))
    away = [seat for seat in table.people if table.seats[seat].presence == "away"]
    if table.is_open and away:
        last = max(away, key=lambda seat: table.seats[seat].departure_order)
        text = tr("The autopilot has your seat until you tap **I'm back**.")
        key = f"away {table.seats[last].departure_order}"
        return Notice(key, text, _ids(table, [last]), back_button(table))
    if table.result.ending == "forfeit" and not (table.rematch.askers or table.result.voided_by):
        return Notice(
            "won", f"🏆 {verdict(table, names(table))}", _ids(table, table.result.winners)
        )
    return None


def _about_lobby(table: Table) -> Notice | None:
    news, where = table.news, place(table)
    if news and news.seat is not None:
        name = names(table)[news.seat]
        text = tr("{name} joined your table of {place}.", name=name, place=where)
        return Notice(f"news {news.number}", text, _ids(table, [table.host]))
    if table.result.ending == "declined":
        return Notice("declined", f"{closing_text(table)} · {where}", table.user_ids)
    if table.result.ending == "expired" and is_slow(lobby.terms(table).pace):
        text = tr("Your table of {place} never started, so it has closed.", place=where)
        return Notice("expired", text, table.user_ids)
    if table.result.ending in ("stopped", "gone"):
        by = table.result.stopped_by
        rest = [each for each in table.user_ids if by is None or each != by.user_id]
        return Notice("closed", f"{closing_text(table)} · {where}", rest)
    return None


def _about_game(table: Table) -> Notice | None:
    if not (table.news or table.clock.reminded or table.clock.held_up):
        return None
    news, where = table.news, place(table)
    staying = [seat for seat in table.people if table.seats[seat].presence != "left"]
    if news and news.topic == "nudged" and news.seat is not None:
        nudger, holder = names(table)[news.seat], [s for s in staying if s == table.waiting_for]
        text = "👉 " + tr("{name} is waiting for your move: {place}.", name=nudger, place=where)
        return Notice(f"news {news.number}", text, _ids(table, holder), hand_button(table.id))
    if table.paused and table.clock.reminded:
        about = {"place": where, "when": countdown(clock.expires_at(table))}
        key, everyone = f"warning {table.clock.reminders}", _ids(table, staying)
        if table.clock.pause_until is not None:
            text = tr("The pause in {place} ends {when}, and play goes on.", **about)
            return Notice(key, text, everyone)
        text = tr("Your paused game of {place} closes {when}, unless someone is back.", **about)
        return Notice(key, text, everyone, back_button(table))
    if table.clock.held_up:
        text = tr("Your game of {place} has waited three days for a move.", place=where)
        others = _ids(table, presence.may_take_win(table))
        return Notice(f"held up {table.clock.reminders}", text, others, win_button(table))
    if news is None:
        return None
    text = (
        tr("The pause in {place} is over, and play goes on.", place=where)
        if news.seat is None
        else tr("{name} resumed {place}.", name=names(table)[news.seat], place=where)
    )
    rest = _ids(table, [seat for seat in staying if seat != news.seat])
    return Notice(f"news {news.number}", text, rest, hand_button(table.id))


def _about_rematch(table: Table) -> Notice | None:
    news, where = table.news, place(table)
    if news is None:
        return None
    if news.seat is None:
        text = tr(
            "Everyone is ready for a rematch of {place}, but another table has the channel, and I "
            "can't open a thread. Tap **Rematch** once it is free.",
            place=where,
        )
        ready = _ids(table, table.rematch.votes)
        return Notice(f"news {news.number}", text, ready, rematch_button(table))
    undecided = _ids(table, rematch.awaited(table))
    if table.rematch.started:
        text = tr("The rematch of {place} has begun without you.", place=where)
        return Notice(f"news {news.number}", text, undecided)
    text = tr(
        "{name} offers a rematch of {place}. The offer ends {when}.",
        name=names(table)[news.seat],
        place=where,
        when=countdown(table.rematch.until),
    )
    text = f"{text} {rematch_stakes_text(table)}"
    return Notice(f"news {news.number}", text, undecided, rematch_button(table))


def notice_for(
    table: Table, posts: MessageStates, seat: int, also: Iterable[Notice] = ()
) -> DesiredMessage:
    """Return the short DM for a seat that takes DMs. Any notice in `also` comes before news."""
    just_nudged = table.news is not None and table.news.topic == "nudged"
    if table.clock.reminded and seat == table.waiting_for and not just_nudged:
        return DesiredMessage(
            reminder_draft(table), f"reminder {table.clock.reminders}", repost=False
        )
    if table.status == "lobby" and keeps_being_deleted(posts[TABLE]):  # No hand can say so yet.
        return DesiredMessage(Draft(deletion_text(table)), "deleted", repost=False)
    if table.status == "lobby" and posts[TABLE].failures and posts[TABLE].message_id is None:
        return DesiredMessage(Draft(unposted_text(table)), "unposted", repost=False)
    shuns = table.seats[seat].shuns_rematch and seat not in table.rematch.votes
    items = filter(None, (*also, None if shuns and not table.is_open else personal_item(table)))
    item = next((each for each in items if table.seats[seat].user_id in each.user_ids), None)
    if item is None:
        return NO_MESSAGE
    draft = Draft(item.text, rows=[list(item.row)] if item.row else [])
    return DesiredMessage(draft, item.notification_key, repost=False)


def call_for(table: Table, posts: MessageStates, without_dms: Sequence[int]) -> DesiredMessage:
    """Return the channel's questions and news, with any for the seats that DMs do not reach."""
    items = [*public_items(table), *_undelivered(table, without_dms), *_first_misses(table, posts)]
    if not items:
        return NO_MESSAGE
    # Its key lists the items that it was sent for, and then those that it carried over.
    key = posts[CALL].announced
    told = key.replace(";", ",").split(",")
    if new := [item.notification_key for item in items if item.notification_key not in told]:
        old = [item.notification_key for item in items if item.notification_key in told]
        key = f"{','.join(new)};{','.join(old)}"
    sent_for = key.partition(";")[0].split(",")
    mentions = {
        each for item in items if item.notification_key in sent_for for each in item.user_ids
    }
    readers: dict[str, list[str]] = {}
    rows: list[Row] = []
    for item in items:
        readers.setdefault(item.text, []).extend(f"<@{each}>" for each in item.user_ids)
        if item.row and list(item.row) not in rows:
            rows.append(list(item.row))
    text = paragraphs(*(lines(text, " ".join(people)) for text, people in readers.items()))
    draft = Draft(text, rows=rows, mentions=sorted(mentions))
    return DesiredMessage(draft, key, repost=bool(rows) and table.is_open)


def _undelivered(table: Table, without_dms: Sequence[int]) -> Iterator[Notice]:
    missed = {table.seats[s].user_id for s in without_dms}
    for item in filter(None, (personal_item(table), hand_item(table))) if missed else ():
        if user_ids := [each for each in item.user_ids if each in missed]:
            yield item._replace(user_ids=user_ids)


def _first_misses(table: Table, posts: MessageStates) -> Iterator[Notice]:
    """Discord can hide a DM from its reader, and tells the sender nothing."""
    for index, seat in enumerate(table.seats if table.is_open else ()):
        if seat.on_notice != TURNS_TO_FORGIVE_A_MISS or not (seat.playing and seat.by_dm):
            continue
        dmed = posts[dm(seat.user_id or 0)].refused_at is None
        if dmed and sum(span.mover == "autopilot" for span in seat.others_moves) == 1:
            text = lines("⏰ " + tr("You missed a turn."), hidden_hand_text())
            yield Notice(f"missed {index}", text, _ids(table, [index]), hand_button(table.id))


def turn_key(table: Table) -> str:
    """Return the notification key of the turn in progress."""
    return f"turn {table.clock.called_on_turn}"


def hand_key(table: Table, seat: int, sent_at: float = inf) -> str:
    """Return the notification key of a hand by DM, if it has news for its reader."""
    presence = table.seats[seat].presence
    if table.is_open and presence == "away":
        return "away"
    if presence == "left":
        return ""
    alone = table.solo and not is_slow(table.pace)  # They have one hand, edited in place.
    if not table.is_open:
        return "" if alone else "end"
    # A computer may have moved before those who wait were sent a hand in place of a lost one.
    is_older = table.restored and sent_at < table.restored.at and seat != table.waiting_for
    if table.restored and (table.restored.turn == table.turns or is_older):
        return f"restored {table.restored.at}"
    if table.lost_channel_on_turn == table.turns:
        return "channel lost"
    return turn_key(table) if seat == table.waiting_for and not alone else ""


def ping_for(
    table: Table, posts: MessageStates, takes_dms: Callable[[int], bool]
) -> DesiredMessage:
    """Return the channel's call to a player whom a DM will not reach."""
    if table.is_open and table.obstacles:
        with in_language(table.language):
            return DesiredMessage(Draft(obstacle_text(table)), " ".join(table.obstacles))
    if table.status != "playing":
        return NO_MESSAGE
    if table.solo and table.pace == "none":  # The only ping is the one that explains closed DMs.
        seat, key = table.people[0], "explanation"
        needed = table.seats[seat].by_dm and not takes_dms(seat)
    elif table.waiting_for is not None:
        seat = table.waiting_for
        key = f"{turn_key(table)}, reminder {table.clock.reminders}"
        needed = posts[dm(table.seats[seat].user_id or 0)].stuck or not takes_dms(seat)
    else:
        needed = False
    if not needed:
        return NO_MESSAGE
    own = table.seats[seat]
    refused = posts[dm(own.user_id or 0)].refused_at is not None
    explain = refused and dict(posts[PING].explained).get(seat, key) == key
    with in_language(own.language):
        draft = ping_draft(table, seat, explain)
    return DesiredMessage(draft, key, explains_to=seat if explain else None)


def _time_left(table: Table) -> str:
    if not table.clock.reminded or table.paused:
        return ""
    if table.clock.deadline is None:
        when = countdown(clock.held_up_at(table))
        return "⏰ " + tr("Unless you move, the others may take the win from {when}.", when=when)
    when = countdown(table.clock.deadline)
    return "⏰ " + tr("Your time runs out {when}, and then the autopilot moves.", when=when)


def _news(table: Table) -> str:
    limit = time_limit(table)
    time = tr("You have {time}.", time=limit) if limit else ""
    return f"{table.require_dealt().headline(names(table))} {time}".strip()


def ping_draft(table: Table, seat: int, explain: bool) -> Draft:
    user_id = table.seats[seat].user_id or 0
    text = lines(
        tr("{mention} your game is ready.", mention=f"<@{user_id}>")
        if table.solo and table.pace == "none"
        else lines(tr("{mention} it's your turn.", mention=f"<@{user_id}>"), _news(table)),
        _time_left(table),
        tr(
            "I can't DM you, so tap **My hand** to play here, where only you can see it. "
            "If your DMs are closed, open them and then use `/preferences hands:dm`."
        )
        if explain
        else "",
    )
    return Draft(text, rows=[hand_button(table.id)], mentions=[user_id])


def reminder_draft(table: Table) -> Draft:
    text = lines(tr("It's still your turn: {place}.", place=place(table)), _time_left(table))
    return Draft(text, rows=[hand_button(table.id)])
