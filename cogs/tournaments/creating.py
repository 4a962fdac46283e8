"""Setting an event up as its organiser asked, and asking for the time zone if need be."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import discord

from bot.errors import RefusalError, UnknownButtonError
from bot.servers.store import GuildStore
from bot.servers.time_zones import city, read_time_zone
from bot.tables.parts import Pace, is_live, is_slow
from bot.tournaments import schedule
from bot.tournaments.model import (
    MOST_ROUND_DAYS,
    MOST_ROUNDS,
    NAME_LENGTH,
    PATIENCE,
    League,
    Tournament,
    Weekly,
)
from bot.tournaments.store import TournamentStore
from bot.tournaments.typed_start import TypedStart, day_name, start_in
from cogs.core.answer import Answer
from cogs.core.server_rules import public_language, require_games_allowed, require_permissions
from cogs.delivery.servers import Servers
from cogs.game_ui.ui import GameUI, GameUIs
from cogs.messages.draft import Draft, Row, address, button, numbered, option, select
from cogs.messages.nameless import shows_names, unless_hidden
from cogs.messages.text import lines, moment, plain
from cogs.tables.board import PACE_NUMBERS
from games.base import View
from games.words import tr, translatable

_DAYS_SUGGESTED = 25
_COMMON_ZONES = {
    translatable("The Americas"): (
        "Honolulu, Anchorage, Los Angeles, Vancouver, Phoenix, Denver, Mexico City, Regina, "
        "Guatemala, Chicago, Bogota, Lima, Panama, New York, Toronto, Havana, Caracas, La Paz, "
        "Manaus, Puerto Rico, Halifax, Santiago, St Johns, Buenos Aires, Sao Paulo"
    ),
    translatable("Europe and Africa"): (
        "UTC, Azores, Accra, London, Dublin, Lisbon, Casablanca, Lagos, Madrid, Paris, Amsterdam, "
        "Berlin, Zurich, Rome, Vienna, Stockholm, Warsaw, Johannesburg, Cairo, Athens, Helsinki, "
        "Kyiv, Istanbul, Nairobi, Moscow"
    ),
    translatable("Asia and the Pacific"): (
        "Jerusalem, Riyadh, Tehran, Dubai, Karachi, Tashkent, Kolkata, Kathmandu, Dhaka, Yangon, "
        "Bangkok, Jakarta, Singapore, Shanghai, Manila, Perth, Seoul, Tokyo, Darwin, Adelaide, "
        "Brisbane, Sydney, Noumea, Fiji, Auckland"
    ),
}
# The question's menus carry these numbers, in this order. Each is given with its highest value.
_CARRIED = {
    "menu": len(_COMMON_ZONES),
    "game": 99,
    "pace": len(PATIENCE) - 1,
    "day": 10**6,
    "minutes": 24 * 60 - 1,
    "rounds": MOST_ROUNDS,
    "seats": 99,
    "round_days": MOST_ROUND_DAYS,
    "weekly": 1,
}


class Request(NamedTuple):
    """What `/tournament create` was given. A number is 0 where nothing was."""

    ui: GameUI[View]
    name: str
    pace: Pace | None
    start: TypedStart | None
    rounds: int
    seats: int
    round_days: int
    weekly: bool


def server_of(answer: Answer) -> int:
    if answer.venue.ladder is None:
        raise RefusalError(tr("Tournaments are played in servers that I have joined."))
    return answer.venue.ladder


def require_organiser(answer: Answer) -> None:
    allowed = answer.interaction.permissions
    if not (allowed.manage_events or allowed.manage_guild):
        raise RefusalError(tr("That takes the Manage Events or Manage Server permission."))


def require_threads(answer: Answer) -> None:
    require_permissions(answer, False, "create_public_threads", "send_messages_in_threads")


@dataclass(frozen=True)
class Creator:
    servers: Servers
    store: TournamentStore
    guilds: GuildStore
    now: Callable[[], float]

    async def coming_days(self, guild_id: int | None) -> dict[str, str]:
        zone = (await self.guilds.settings(guild_id)).time_zone
        # With no zone yet, the list begins early enough for anyone's today.
        now = self.now() - (0 if zone else timedelta(hours=11).total_seconds())
        today = datetime.fromtimestamp(now, ZoneInfo(zone) if zone else UTC).date()
        days = (today + timedelta(ahead) for ahead in range(_DAYS_SUGGESTED))
        return {day.isoformat(): day_name(day) for day in days}

    async def create(self, answer: Answer, request: Request, picked_zone: str = "") -> Draft:
        """Open the sign-up and return the reply, or return a question about the time zone."""
        tournament = await self._unscheduled(answer, request)
        await self.guilds.enrol(tournament.guild_id)
        if request.start is None:
            await self.store.insert(tournament)
            return Draft(tr("The sign-up is open. Tap **Begin** on it when everyone is in."))
        zone = (await self.guilds.settings(tournament.guild_id)).time_zone
        if zone is None and not picked_zone:
            await self.store.require_room(tournament)
            return _zone_question(request._replace(pace=tournament.pace), self.now())
        if zone is None:
            await self.guilds.change(tournament.guild_id, time_zone=(zone := picked_zone))
        start = start_in(request.start, zone, self.now())
        await self.store.insert(replace(tournament, start=start))
        when = moment(schedule.announced_at(start))
        return Draft(
            lines(
                tr("The sign-up is open, and play begins by itself on {when}.", when=when),
                tr("I read that time in {zone}, the zone in `/settings`.", zone=f"`{zone}`"),
            )
        )

    async def _unscheduled(self, answer: Answer, request: Request) -> Tournament:
        guild_id, channel = server_of(answer), answer.interaction.channel
        require_organiser(answer)
        if not isinstance(channel, discord.TextChannel) or channel.is_news():
            raise RefusalError(tr("A tournament needs a text channel, to open its threads in."))
        server = await self.guilds.settings(guild_id)
        await require_games_allowed(self.servers, server, answer.venue, channel)
        require_threads(answer)
        _require_sense(request)
        fits = is_slow(server.pace) if request.round_days else server.pace in PATIENCE
        length = request.rounds or None
        return Tournament(
            await self.store.new_id(),
            guild_id,
            channel.id,
            request.ui.rules.id,
            plain(request.name, NAME_LENGTH),
            request.pace or (server.pace if fits else "slow"),
            public_language(server, answer),
            self.now(),
            length,
            request.seats,
            league=League(request.round_days) if request.round_days else None,
            weekly=Weekly(length) if request.weekly else None,
        )


def _require_sense(request: Request) -> None:
    rules = request.ui.rules
    if request.seats > rules.max_players:
        raise RefusalError(
            tr("{game} seats {most} at most.", game=rules.name, most=rules.max_players)
        )
    if request.round_days and request.pace and is_live(request.pace):
        raise RefusalError(tr("A league's games take days, so choose a slow or postal `pace`."))
    if request.weekly and request.round_days:
        raise RefusalError(
            tr("A league has its own rhythm. Give `round_days` or `repeat`, not both.")
        )
    if request.weekly and request.start is None:
        raise RefusalError(tr("A weekly night needs a `time` at which to begin."))


@shows_names
def _zone_question(request: Request, now: float) -> Draft:
    """The message carries the whole request, so that nothing need be typed again or be stored."""
    assert request.start and request.pace
    numbers = (request.ui.number, PACE_NUMBERS.index(request.pace), *request.start, *request[4:])
    rows: list[Row] = []
    for region, cities in _COMMON_ZONES.items():
        zones = map(read_time_zone, cities.split(", "))
        times = ((each, datetime.fromtimestamp(now, ZoneInfo(each))) for each in zones)
        options = [option(f"{city(zone)} · {there:%H:%M}", zone) for zone, there in times]
        rows.append(select(address("cup-zone", len(rows), *map(int, numbers)), tr(region), options))
    if name := unless_hidden(plain(request.name, NAME_LENGTH)):
        rows.insert(0, [button(name, address("cup-zone"), disabled=True)])
    text = tr(
        "Which time zone is this server in? Pick a city that shares your clock, and I will open "
        "the sign-up. I ask only once, and `/settings time_zone` has every other zone."
    )
    return Draft(text, rows=rows)


def request_in(answer: Answer, uis: GameUIs, numbers: tuple[int, ...]) -> Request:
    """Read a request back from the question that carried it. A press may be forged."""
    if len(numbers) != len(_CARRIED) or not answer.pressed:
        raise UnknownButtonError
    if any(number > most for number, most in zip(numbers, _CARRIED.values(), strict=True)):
        raise UnknownButtonError
    _, game, pace, day, minutes, rounds, seats, round_days, weekly = numbers
    top = answer.pressed.components[0]
    name = getattr(top.children[0], "label", "") if isinstance(top, discord.ActionRow) else ""
    about = uis.numbered(game), name, numbered(PACE_NUMBERS, pace), TypedStart(day, minutes)
    return Request(*about, rounds, max(2, seats), round_days, bool(weekly))
