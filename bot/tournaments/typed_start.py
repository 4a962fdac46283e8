"""Reading a day and a time as people write them. Whatever could mean two things is refused."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo

from bot.errors import RefusalError
from bot.tournaments.model import Start
from games.words import ENGLISH, current_language, folded, tidied, tr

if TYPE_CHECKING:
    from babel import Locale

MOST_DAYS_AHEAD = 60
# A day is one of these, or else a date's ordinal. None of them depends on the time zone.
_TODAY, _TOMORROW, _MONDAY, _FIRST_DATE = 0, 1, 2, 9
_TIME = re.compile(
    r"(?P<hour>\d{1,2}) ?(?:(?P<mark>[:.,h]?) ?(?P<minute>\d\d)(?::00)?)? ?"
    r"(?P<suffix>[ap]\.? ?m?\.?|h|hr?s\.?|uhr|heures?|horas?|(?<=h\d\d)min)?"
)
_FILLERS = {"st", "nd", "rd", "th", "er", "o", "of", "the", "on", "this", "de", "feira"}
_FILLERS |= {"le", "el", "am", "den"}


class TypedStart(NamedTuple):
    """A start that awaits a time zone. It is two numbers, so that a menu's id can carry it."""

    day: int
    minutes: int


def read_start(day: str | None, typed_time: str, now: float) -> TypedStart:
    today = datetime.fromtimestamp(now, UTC).date()
    return TypedStart(_read_day(day, today) if day else _TODAY, _read_time(typed_time))


def start_in(typed: TypedStart, zone: str, now: float) -> Start:
    here = datetime.fromtimestamp(now, ZoneInfo(zone))
    clock, today = time(*divmod(typed.minutes, 60)), here.date()
    if typed.day >= _FIRST_DATE:
        day = date.fromordinal(typed.day)
    elif typed.day >= _MONDAY:
        day = today + timedelta((typed.day - _MONDAY - today.weekday()) % 7)
    else:
        day = today + timedelta(typed.day)
    if (day - today).days > MOST_DAYS_AHEAD:
        raise RefusalError(
            tr("An event can be up to {days} days ahead. Pick a nearer day.", days=MOST_DAYS_AHEAD)
        )
    local = datetime.combine(day, clock)
    earlier, later = (local.replace(tzinfo=here.tzinfo, fold=fold) for fold in (0, 1))
    if day < today or max(earlier.timestamp(), later.timestamp()) <= now:
        raise RefusalError(
            tr(
                "That time has passed: it is now {time} on {day} in {zone}. "
                "Give a later `time`, or a `day`.",
                time=f"{here:%H:%M}",
                day=day_name(today),
                zone=f"`{zone}`",
            )
        )
    if earlier.utcoffset() != later.utcoffset():
        raise RefusalError(
            tr("The clocks change then, so that time comes twice or not at all. Pick another.")
        )
    return Start(local, zone)


def _read_time(typed: str) -> int:
    """Return the minutes since midnight."""
    normal = unicodedata.normalize("NFKC", typed).casefold()
    text = " ".join("".join(c for c in normal if unicodedata.category(c) != "Cf").split())
    if folded(text) in ("noon", "midday", folded(tr("noon"))) and not re.search(r"\d", text):
        return 12 * 60
    found = _TIME.fullmatch(text)
    if found is None:
        raise _unreadable_time()
    hour, minute, suffix = int(found["hour"]), int(found["minute"] or 0), found["suffix"] or ""
    twelve_hour = suffix.startswith(("a", "p"))
    if minute > 59 or hour > 24 or (twelve_hour and ((suffix[0] == "a" and hour > 12) or not hour)):
        raise _unreadable_time()
    if hour == 24 or (hour == 12 and suffix.startswith("a")):
        raise RefusalError(
            tr("Midnight could belong to either day. Write 23:59, or 00:00 with the day after.")
        )
    says_24_hour = found["hour"].startswith("0") or "h" in (found["mark"], suffix)
    if hour < 12 and not (twelve_hour or says_24_hour):
        raise RefusalError(
            tr(
                "That could be morning or evening. Write {morning} or {evening}.",
                morning=f"`{hour}:{minute:02}am`",
                evening=f"`{hour + 12}:{minute:02}`",
            )
        )
    return 60 * (hour + 12 * (hour < 12 and suffix.startswith("p"))) + minute


def _unreadable_time() -> RefusalError:
    return RefusalError(
        tr("I can't read that time. Write it like 20:00, 8pm or 20h30, with no day or time zone.")
    )


def _locale(language: str) -> "Locale":
    from babel import Locale  # Its data takes 5 MB, which a bot with no events does not need.

    return Locale.parse(language, sep="-")


def day_name(day: date) -> str:
    from babel.dates import format_date

    locale = _locale(current_language())
    full = locale.date_formats["full"].pattern
    return format_date(day, re.sub(r",? (?:'de' )?y+", "", full), locale)


def _names(kind: str) -> Mapping[str, int]:
    """Return the number of each day or month, by its names in English and the reader's language."""
    names = {}
    for language in (ENGLISH, current_language()):
        for width in ("abbreviated", "wide"):
            for number, name in getattr(_locale(language), kind)["format"][width].items():
                names[tidied(name).split()[0]] = number
    return names


def _read_day(typed: str, today: date) -> int:
    relative = {
        _TODAY: ("today", "tonight", tr("today"), tr("tonight")),
        _TOMORROW: ("tomorrow", tr("tomorrow")),
    }
    for day, names in relative.items():
        if tidied(typed) in map(tidied, names):
            return day
    parts = [each for each in tidied(typed).split() if each not in _FILLERS]
    numbers = [each for each in parts if each.isdecimal()]
    words = [each for each in parts if not each.isdecimal()]
    weekdays, months = _names("days"), _names("months")
    if numbers and len(words) == 1 and words[0] in weekdays and words[0] in months:
        raise _ambiguous_day()
    month = months[words.pop()] if numbers and words and words[-1] in months else None
    if len(words) > 1 or (words and words[0] not in weekdays):
        raise _unreadable_day()
    if words and not numbers:
        return _MONDAY + weekdays[words[0]]
    dates = _dates(numbers, month, today)
    dates = {each for each in dates if not words or each.weekday() == weekdays[words[0]]}
    if len(dates) > 1:
        raise _ambiguous_day()
    if not dates:
        raise _unreadable_day()
    return dates.pop().toordinal()


def _dates(numbers: list[str], month: int | None, today: date) -> set[date]:
    """Return each date that the numbers could mean. With no year, the nearest is meant."""
    years = [int(each) for each in numbers if len(each) == 4 and int(each) > 1900]
    rest = [int(each) for each in numbers if len(each) <= 2]
    if len(years) > 1 or len(years + rest) != len(numbers) or len(rest) != (1 if month else 2):
        return set()
    readings = [(month, rest[0])] if month else [(rest[0], rest[1]), (rest[1], rest[0])]
    found = set()
    for reading in readings[:1] if len(numbers[0]) == 4 else readings:
        possible = []
        for year in years or range(today.year - 1, today.year + 2):
            with suppress(ValueError):
                possible.append(date(year, *reading))
        found |= {*sorted(possible, key=lambda each: abs(each - today))[:1]}
    return found


def _unreadable_day() -> RefusalError:
    return RefusalError(tr("I can't tell which day that is. Pick it from the list."))


def _ambiguous_day() -> RefusalError:
    return RefusalError(tr("That date could be read in two ways. Pick the day from the list."))
