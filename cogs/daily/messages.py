"""The daily deal in words. A result is a score and a streak, and never names a card or a move."""

from dataclasses import dataclass
from datetime import UTC, datetime

from discord import ButtonStyle, ChannelType

from bot.daily.attempts import Attempt, Board, Outcome, Result
from bot.daily.policy import DailyPolicy
from bot.tables.model import Table
from bot.times import DAY
from cogs.game_ui.ui import GameUI
from cogs.messages.draft import Draft, Embed, Row, address, button
from cogs.messages.nameless import shows_names
from cogs.messages.text import countdown, escape, given_name, lines, paragraphs, told_apart
from cogs.tables.details import details_button
from cogs.tables.policy_ui import PolicyUI, ui_for
from games.base import AnyGame, View
from games.daily import Score, score
from games.words import tr, tr_plural


def _title(rules: AnyGame, day: int) -> str:
    date = datetime.fromtimestamp(day * DAY, UTC).date().isoformat()
    return tr("Daily {game} · {date}", game=rules.name, date=date)


def _result_text(rules: AnyGame, result: Result) -> str:
    if result.score:
        return rules.daily.in_words(*result.score)
    return tr("Gave up") if result.outcome == Outcome.GAVE_UP else tr("Not finished")


def _par_text(rules: AnyGame, par: Score) -> str:
    return tr("The hard computer, on the same deal: {score}", score=rules.daily.in_words(*par))


def _own_text(result: str) -> str:
    return tr("Your result: **{score}**", score=result)


def _streak_text(attempt: Attempt) -> str:
    days = tr_plural("Streak: {count} day", "Streak: {count} days", attempt.streak)
    wins = tr_plural("{count} win in a row", "{count} wins in a row", attempt.win_streak)
    if attempt.win_streak > 1:
        return f"🔥 {days} · {wins}"
    return f"🔥 {days}" if attempt.streak else ""


def _opens_text(daily: DailyPolicy) -> str:
    return tr("Its record, replay and review open {when}.", when=countdown(daily.closes_at))


def attempt_text(table: Table, daily: DailyPolicy) -> str:
    """Return what the hand says of the attempt: its aim, or once it is over how it went."""
    rules = table.rules
    if table.is_open:
        terms = tr(
            "You have one attempt, with no hints or take-backs. It closes {when}.",
            when=countdown(daily.closes_at),
        )
        return lines(f"🎯 {tr(rules.daily.aim)}", "" if table.turns > len(table.seats) else terms)
    if table.result.ending == "expired":
        return tr("This deal closed before you finished. `/daily` has a new one.")
    if table.result.ending != "played":
        return tr("You gave up. There is a new deal every day.")
    own = rules.daily.in_words(*score(table.require_dealt()))
    return lines(_own_text(own), _par_text(rules, daily.par), _opens_text(daily))


def _share_button(ui: GameUI[View], day: int) -> Row:
    return [button(tr("Share"), address("daily-share", ui.number, day), ButtonStyle.success, "📣")]


def attempt_buttons(ui: GameUI[View], table: Table, day: int) -> Row:
    if table.is_open:
        return [button(tr("Give up"), address("daily-quit", table.id)), details_button(table.id)]
    results = button(tr("Results"), address("daily-results", ui.number, day), emoji="📊")
    return [*(_share_button(ui, day) if table.result.ending == "played" else ()), results]


def give_up_draft(table: Table) -> Draft:
    row = [
        button(tr("Give up"), address("daily-quit-sure", table.id, 1), ButtonStyle.danger),
        button(tr("Keep playing"), address("daily-quit-sure", table.id, 0)),
    ]
    return Draft(tr("Give up? That spends your one attempt, and ends your streak."), rows=[row])


@shows_names
def share_draft(ui: GameUI[View], daily: DailyPolicy, attempt: Attempt, name: str) -> Draft:
    icon = "🏆" if attempt.result.outcome == Outcome.WON else "🪶"
    text = lines(
        f"{icon} **{escape(given_name(name))}** · {_result_text(ui.rules, attempt.result)}",
        _par_text(ui.rules, daily.par),
        _streak_text(attempt),
    )
    embed = Embed(_title(ui.rules, daily.day), text, ui.colour)
    return Draft(embeds=[embed], rows=[play_button(ui)])


def play_button(ui: GameUI[View]) -> Row:
    label = tr("Play today's {game}", game=ui.rules.name)
    return [button(label, address("daily", ui.number), ButtonStyle.primary)]


def _board_text(rules: AnyGame, board: Board) -> str:
    shown = [*board.top, *filter(None, [board.own])]
    names = told_apart([(given_name(line.name), line.handle) for line in shown])
    told = [
        f"**{line.place}.** {escape(name)} · {_result_text(rules, line.result)}"
        for line, name in zip(shown, names, strict=True)
    ]
    count = tr_plural(
        "{count} player in this server", "{count} players in this server", board.players
    )
    return lines(f"**{count}**", *told) if told else tr("Nobody in this server has finished it.")


@shows_names
def results_draft(
    ui: GameUI[View],
    daily: DailyPolicy,
    attempt: Attempt | None,
    board: Board | None,
    previous: Attempt | None,
    now: float,
) -> Draft:
    """Draft one person's results. `previous` is their latest game of a closed deal."""
    rules, row, played = ui.rules, Row(), bool(attempt and attempt.result.score)
    own = tr("You have had your attempt at this deal.") if attempt else ""
    if attempt and attempt.table_id:
        own = _own_text(_result_text(rules, attempt.result))
    next_at = (daily.day + 1) * DAY
    text = paragraphs(
        lines(own, _par_text(rules, daily.par), _streak_text(attempt) if attempt else ""),
        _board_text(rules, board) if board else tr("Use `/daily` in a server to join its board."),
        lines(
            _opens_text(daily) if played and now < daily.closes_at else "",
            tr("The next deal comes {when}.", when=countdown(next_at)) if now < next_at else "",
        ),
    )
    if played:
        row += _share_button(ui, daily.day)
    if now >= next_at:
        row += play_button(ui)
    if previous and previous.day < daily.day:
        earlier = address("daily-results", ui.number, previous.day)
        row.append(button(tr("Your previous deal"), earlier, emoji="⏮️"))
    review_row: Row = []
    if attempt and attempt.table_id and played and now >= daily.closes_at:
        review_row = [
            button(tr("Replay"), address("replay", attempt.table_id), emoji="🎞️"),
            button(tr("Review"), address("review", attempt.table_id), emoji="🔍"),
            button(tr("Download the record"), address("daily-record", attempt.table_id)),
        ]
    embed = Embed(_title(rules, daily.day), text, ui.colour)
    return Draft(embeds=[embed], rows=[each for each in (row, review_row) if each])


@shows_names
def closed_day_draft(boards: list[tuple[GameUI[View], DailyPolicy, Board]]) -> Draft:
    embeds = [
        Embed(
            _title(ui.rules, daily.day),
            paragraphs(_board_text(ui.rules, board), _par_text(ui.rules, daily.par)),
            ui.colour,
        )
        for ui, daily, board in boards
    ]
    row = [each for ui, _, _ in boards for each in play_button(ui)]
    return Draft(tr("Yesterday's results in the daily deal"), embeds, [row])


def results_channel_draft(channel_id: int | None) -> Draft:
    menu = {
        "type": 8,
        "custom_id": address("set-daily-channel"),
        "placeholder": tr("Channel for daily results (none: off)"),
        "channel_types": [ChannelType.text.value, ChannelType.news.value],
        "min_values": 0,
        "max_values": 1,
        "default_values": [{"id": str(channel_id), "type": "channel"}] if channel_id else [],
    }
    if channel_id is None:
        text = tr("Yesterday's results in the daily deal are not posted. Pick a channel for them.")
    else:
        text = tr(
            "Yesterday's results in the daily deal go to {channel} at 01:00 UTC, if anyone played.",
            channel=f"<#{channel_id}>",
        )
    return Draft(text, rows=[[menu]])


@dataclass(frozen=True)
class DailyUI(PolicyUI):
    daily: DailyPolicy

    def hand_status(self, table: Table, usual: str, notices: str) -> str:
        verdict = notices if table.result.ending == "played" else ""
        return lines(verdict, attempt_text(table, self.daily))

    def hand_buttons(self, table: Table, ui: GameUI[View], usual: Row) -> Row:
        return attempt_buttons(ui, table, self.daily.day)

    def list_link(self, table: Table) -> str:
        return "`/daily`"

    def leave_question(self, table: Table) -> Draft:
        return give_up_draft(table)

    def sealed_text(self, until: float) -> str:
        return tr(
            "Your attempt is over, but others may still be playing this deal. "
            "You can look back at it {when}.",
            when=countdown(until),
        )


ui_for.register(DailyPolicy, DailyUI)
