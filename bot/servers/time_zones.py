"""The time zones that a server can choose."""

from functools import cache
from zoneinfo import available_timezones

from bot.errors import RefusalError
from games.words import tidied, tr

_AREAS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


@cache
def time_zones() -> tuple[str, ...]:
    """Only places are offered, since a name such as EST ignores the summer's clock change."""
    places = (each for each in available_timezones() if each.partition("/")[0] in _AREAS)
    return ("UTC", *sorted(places))


def city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


@cache
def _by_name() -> dict[str, str]:
    return {tidied(name): zone for zone in time_zones() for name in (city(zone), zone)}


def read_time_zone(typed: str) -> str:
    """Take a zone's whole name, or its city."""
    if zone := _by_name().get(tidied(typed)):
        return zone
    raise RefusalError(
        tr("I don't know that time zone. Type a large city near you, and pick it from the list.")
    )
