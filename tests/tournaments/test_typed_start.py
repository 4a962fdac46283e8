"""Days, times and time zones as people write them."""

from datetime import UTC, date, datetime, timedelta

import pytest

from bot.errors import RefusalError
from bot.servers.time_zones import read_time_zone
from bot.tournaments.typed_start import day_name, read_start, start_in
from games.words import in_language, languages

NOW = datetime(2027, 3, 4, 6, tzinfo=UTC).timestamp()  # It is 07:00 on a Thursday in Paris.


def read(day, time, zone="Europe/Paris", now=NOW):
    return f"{start_in(read_start(day, time, now), zone, now).local:%F %H:%M}"


TIMES = {
    "20:00": [
        "20:00",
        "8pm",
        "8 PM",
        "8 p.m.",
        "8p",
        "20h",
        "20 h",
        "20",
        "20.00",
        "2000",
        "20 Uhr",
    ],
    "20:30": ["20h30", "8:30pm", "8.30 pm", "830pm", " 20 h 30 ", "\uff12\uff10\uff1a\uff13\uff10"],
    "20:15": ["8:15\u202fPM", "\u200e20:15", "20:15:00", "20:15h", "20h15min", "20:15pm"],
    "08:00": ["08:00", "8am", "8h", "0800"],
    "12:00": ["noon", "12pm", "12:00"],
}


@pytest.mark.parametrize(("meant", "typed"), [(k, each) for k, v in TIMES.items() for each in v])
def test_a_time_is_read_as_people_write_it(meant, typed):
    assert read(None, typed) == f"2027-03-04 {meant}"


DAYS = {
    "2027-03-04": ["today", "Tonight", "thursday"],
    "2027-03-05": ["tomorrow", "Fri", "this Friday", "2027-03-05", "5 March", "March 5th, 2027"],
    "2027-03-25": ["25/3", "3/25", "25.03.2027", "Thursday 25 Mar"],
    "2027-04-04": ["4/4"],
}


@pytest.mark.parametrize(("meant", "typed"), [(k, each) for k, v in DAYS.items() for each in v])
def test_a_day_is_read_as_people_write_it(meant, typed):
    assert read(typed, "8pm") == f"{meant} 20:00"


@pytest.mark.parametrize("language", languages())
def test_every_suggested_day_is_read_from_its_label(language):
    with in_language(language):
        for day in (date(2027, 1, 1) + timedelta(ahead) for ahead in range(365)):
            now = datetime(*day.timetuple()[:3], tzinfo=UTC).timestamp() - 20 * 86400
            assert read(day_name(day), "20h", now=now) == f"{day} 20:00"


def test_days_are_read_in_the_readers_language_and_the_servers_zone():
    with in_language("es"):
        assert read("mañana", "20h") == "2027-03-05 20:00"
        with pytest.raises(RefusalError, match="dos maneras"):
            read("mar 9", "20h")
        assert read("mar", "20h") == "2027-03-09 20:00"
    assert read("today", "11pm", "America/Los_Angeles") == "2027-03-03 23:00"


@pytest.mark.parametrize(
    ("day", "time", "why"),
    [
        (None, "8", "Write `8:00am` or `20:00`"),
        (None, "10:30", "morning or evening"),
        (None, "12am", "either day"),
        (None, "24:00", "either day"),
        (None, "06:59", "it is now 07:00 on Thursday, March 4"),
        ("thursday", "06:00", "has passed"),
        ("3 March", "20h", "has passed"),
        ("2027-06-01", "20h", "60 days ahead"),
        ("3/4", "20h", "two ways"),
        ("2027-03-28", "02:30", "clocks change"),
        *(
            (day, "20h", "which day")
            for day in ("next friday", "Monday 5 March", "31 Feb", "5", "?")
        ),
        *(
            (None, time, "can't read")
            for time in ("25:00", "20:60", "8pm EST", "13am", "-8pm", "15min")
        ),
    ],
)
def test_what_is_ambiguous_or_past_is_refused_with_the_reason(day, time, why):
    with pytest.raises(RefusalError, match=why):
        read(day, time)


def test_an_hour_that_comes_twice_is_refused():
    with pytest.raises(RefusalError, match="clocks change"):
        read("31 October", "02:30", now=datetime(2027, 10, 20, tzinfo=UTC).timestamp())


def test_a_zone_is_a_place():
    for typed in ("America/Sao_Paulo", "america/sao paulo", " São Paulo "):
        assert read_time_zone(typed) == "America/Sao_Paulo"
    for typed in ("EST", "UTC+2", "../etc/passwd", "?"):
        with pytest.raises(RefusalError, match="don't know that time zone"):
            read_time_zone(typed)
