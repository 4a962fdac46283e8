"""A request as its owner sees it, from the first look to its end."""

from discord import ButtonStyle

from bot.matchmaking.model import Ending, Request, Wanted
from cogs.messages.controls import find_button
from cogs.messages.draft import Component, Draft, address, button
from cogs.messages.text import countdown, lines
from cogs.tables.board import PACE_NUMBERS, PACES
from cogs.tables.status import hand_button
from games.registry import GAMES
from games.words import tr, tr_plural

Numbers = tuple[int, int, int]


def players_text(count: int) -> str:
    return tr_plural("{count} player", "{count} players", count)


def wanted_text(wanted: Wanted) -> str:
    game, pace = GAMES[wanted.game].name, tr(PACES[wanted.pace])
    return f"**{game}** · {players_text(wanted.players)} · {pace}"


def wanted_numbers(game_number: int, wanted: Wanted) -> Numbers:
    """Return the numbers by which a button names what is wanted."""
    return game_number, PACE_NUMBERS.index(wanted.pace), wanted.players


def where_text(request: Request) -> str:
    if request.venue is None:
        return tr("anywhere")
    channel = f"<#{request.venue.channel_id}>"
    return tr("{channel}, or anywhere", channel=channel) if request.anywhere else channel


def stop_button(request: Request) -> Component:
    return button(tr("Stop looking"), address("find-stop", request.id))


def request_draft(request: Request, game_number: int) -> Draft:
    wanted = wanted_text(request.wanted)
    if request.ending == "seated" and request.table_id:
        text = (
            tr("Your game has begun in {channel}.", channel=f"<#{request.played_in}>")
            if request.played_in
            else tr("Your game has begun.")
        )
        return Draft(lines(text, wanted), rows=[hand_button(request.table_id)])
    if request.ending:
        return ended_draft(request, _cause(request.ending))
    if request.is_ready:
        text = tr("You are ready. The game begins as soon as everyone is.")
        return Draft(lines(text, wanted), rows=[[stop_button(request)]])
    if request.is_asked and not request.wanted.is_live:
        return Draft(lines(tr("**I found you a game!** Your hand is on its way."), wanted))
    if request.pairing and request.is_asked:
        text = tr("**I found you a game!** Tap **Ready** within a minute.")
        action = address("find-ready", request.id, request.pairing.match_id)
        row = [button(tr("Ready"), action, ButtonStyle.success), stop_button(request)]
        return Draft(lines(text, wanted), rows=[row])
    return _looking_draft(request, game_number)


def _looking_draft(request: Request, game_number: int) -> Draft:
    when = countdown(request.lapses_at)
    text = lines(
        tr("That match fell through. You are still looking, and keep your place.")
        if request.fell_through
        else tr("I'm looking for your opponents, and will tell you when I have them."),
        f"{wanted_text(request.wanted)} · {where_text(request)}",
        tr("The request lapses {when}. You can play a computer meanwhile.", when=when)
        if request.wanted.is_live
        else tr("The game begins as soon as it is full. The request lapses {when}.", when=when),
    )
    first = [stop_button(request)]
    if request.may_call:
        call = button(tr("Call players"), address("call-to-request", request.id), emoji="📣")
        first.insert(0, call)
    computer = button(tr("Play a computer"), address("play", game_number), emoji="🤖")
    return Draft(text, rows=[first, [computer]])


def strangers_text() -> str:
    return tr(
        "A game with people from anywhere is casual, and is played here in our DM. "
        "Everyone plays under a bird's name, and there is no chat. "
        "If someone bothers you, **Block** is under **Details**."
    )


def ended_draft(request: Request, cause: str) -> Draft:
    text = f"{cause} {tr('Your request has ended.')}".strip()
    return Draft(lines(text, wanted_text(request.wanted)), rows=[[find_button()]])


def _cause(ending: Ending) -> str:
    causes: dict[Ending, str] = {
        "lapsed": tr("I found nobody in time."),
        "not_ready": tr("I found you a game, but you did not tap **Ready** in time."),
        "unreached": tr("I found you a game, but could not get word to you in time."),
        "playing": tr("You have begun another live game."),
        "barred": tr("A moderator has barred you from playing in that server."),
        "too_many_tables": tr("You are at your limit of open tables, which `/games` lists."),
        "server_full": tr("That server is at its limit of open tables."),
        "must_wait": tr("You have let other players down lately, and must wait a while."),
        "no_channel": tr("You or I can no longer play in the channel where you asked."),
        "no_dms": tr("I can't DM you, and that game would have been played by DM."),
        "turned_off": tr("This bot's operator has turned off games between servers."),
        "restored": tr("I was restored from a backup."),
    }
    return causes.get(ending, "")
