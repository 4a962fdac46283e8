"""The names and numbers that all of an event's messages share."""

from fractions import Fraction

from bot.tournaments.model import NAME_LENGTH, Tournament
from cogs.messages.nameless import unless_hidden
from cogs.messages.text import escape, seat_names
from games.registry import GAMES
from games.words import tr, tr_in


def plain_title(tournament: Tournament) -> str:
    game = GAMES[tournament.game].name
    usual = {
        "single": tr("{game} tournament", game=game),
        "league": tr("{game} league", game=game),
        "weekly": tr("{game} night", game=game),
    }
    return unless_hidden(tournament.name) or usual[tournament.kind]


def title(tournament: Tournament) -> str:
    return escape(plain_title(tournament), NAME_LENGTH)


def entrant_names(tournament: Tournament) -> list[str]:
    """Return each entrant's name, not yet escaped."""
    return seat_names([each.seat for each in tournament.entrants])


def points_text(points: Fraction | float) -> str:
    whole, _, decimals = f"{float(points):.2f}".rstrip("0").partition(".")
    if not decimals:
        return whole
    return tr_in("decimal number", "{whole}.{decimals}", whole=whole, decimals=decimals)


def cancelled_text(tournament: Tournament) -> str:
    return {
        "organiser": tr("An organiser cancelled this tournament."),
        "skipped": tr("An organiser called off this week's night."),
        "never_begun": tr("This tournament was cancelled, as nobody began it within a month."),
        "too_few": tr("This event was cancelled, as too few people were there at the start."),
        "outage": tr("This event was cancelled, as I was offline for two hours from its start."),
        "no_threads": tr("This tournament was cancelled, as I could not open its threads."),
        "hidden": tr("This tournament was cancelled, as too few entrants can view its channel."),
        "channel_gone": tr("This tournament was cancelled, as its channel is gone."),
    }[tournament.cancelled_because or "organiser"]
