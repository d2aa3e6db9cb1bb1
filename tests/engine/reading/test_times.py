from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.core.members import Period
from engine.reading.statements.grammar import read_day
from engine.reading.times import read_period, read_time, read_weekly
from engine.reading.tokens import tokenise
from engine.search.hours import NOW

TUESDAY = datetime(2027, 1, 5, 10, 15, tzinfo=ZoneInfo("America/New_York"))


def whole(text, **options):
    """The time that all of a text says."""
    line = tokenise(text)
    timing = read_time(line, 0, TUESDAY, expected=True, **options)
    assert timing.end == len(line)
    return timing.when


def begins(when):
    day = datetime.combine(when.day or TUESDAY.date(), datetime.min.time())
    return f"{day + timedelta(minutes=when.start):%d %b %H:%M}"


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("tomorrow at 1", "06 Jan 13:00"),
        ("at 1pm tmrw", "06 Jan 13:00"),
        ("tomorrow morning at 8", "06 Jan 08:00"),
        ("tomorrow at 9", "06 Jan 09:00"),
        ("the day after tomorrow at noon", "07 Jan 12:00"),
        ("at 9", "05 Jan 21:00"),
        ("at 11", "05 Jan 11:00"),
        ("at 6.45", "05 Jan 18:45"),
        ("half past six", "05 Jan 18:30"),
        ("quarter to eight", "05 Jan 19:45"),
        ("19:30", "05 Jan 19:30"),
        ("thursday 07:30", "07 Jan 07:30"),
        ("thursday 12am", "08 Jan 00:00"),
        ("friday night at 1am", "09 Jan 01:00"),
        ("friday until 2", "09 Jan 01:59"),
        ("tuesday at 7pm", "05 Jan 19:00"),
        ("tuesday at 8am", "12 Jan 08:00"),
        ("next tuesday at 7pm", "12 Jan 19:00"),
        ("a week from thursday at 6", "14 Jan 18:00"),
        ("thursday next week at 6", "14 Jan 18:00"),
        ("wednesday the 20th at 12pm", "20 Jan 12:00"),
        ("feb 3 at 7pm", "03 Feb 19:00"),
        ("valentines day at 8", "14 Feb 20:00"),
        ("in 4 days at 6", "09 Jan 18:00"),
        ("in two hours and a half", "05 Jan 12:45"),
        ("in half an hour", "05 Jan 10:45"),
        ("in 20 minutes", "05 Jan 10:35"),
        ("<t:1799362800:R>", "07 Jan 18:00"),
        ("6pm CT", "05 Jan 19:00"),
        ("friday 10pm pacific", "09 Jan 01:00"),
        ("sunday for brunch", "10 Jan 11:00"),
        ("this weekend at 7", "09 Jan 19:00"),
    ],
)
def test_a_time_to_come(text, moment):
    assert begins(whole(text)) == moment


def test_now_has_no_clock():
    assert whole("right now") == NOW


@pytest.mark.parametrize(
    "text",
    [
        "next week",
        "next month",
        "at easter",
        "in a few days",
        "sometime",
        "at 25:00",
        "at 14pm",
        "30 feb",
        "monday the 20th",
        "3/4/2027",
        "tomorrow after the game",
    ],
)
def test_a_time_that_cannot_be_told_is_never_now(text):
    assert whole(text) is None


@pytest.mark.parametrize(
    "text", ["sun", "may", "7", "for lunch", "night", "the 3rd", "at 5 stars", "in 10 minutes walk"]
)
def test_where_no_time_is_expected_doubtful_words_are_none(text):
    assert read_time(tokenise(text), 0, TUESDAY) is None


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("today", "2027-01-05"),
        ("this morning", "2027-01-05"),
        ("Yesterday evening", "2027-01-04"),
        ("last night", "2027-01-04"),
        ("the night before last", "2027-01-03"),
        ("on friday", "2027-01-01"),
        ("thurs for lunch", "2026-12-31"),
        ("tuesday", "2027-01-05"),
        ("last tuesday", "2026-12-29"),
        ("last weekend", "2027-01-02"),
        ("4 nights ago", "2027-01-01"),
        ("two weeks ago", "2026-12-22"),
        ("a fortnight ago", "2026-12-22"),
        ("a month ago", "2026-12-05"),
        ("three mondays ago", "2026-12-21"),
        ("thursday 2 weeks ago", "2026-12-24"),
        ("on the 20th", "2026-12-20"),
        ("halloween", "2026-10-31"),
        ("3 jan", "2027-01-03"),
        ("on the 6th of January", "2026-01-06"),
        ("Dec 24, 2020", "2020-12-24"),
        ("3.11.2026", "2026-11-03"),
        ("11/23/2026", "2026-11-23"),
        ("2026-02-28", "2026-02-28"),
    ],
)
def test_a_past_day(town, text, day):
    assert read_day(town.but(now=TUESDAY).scope, text) == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tomorrow", "still to come"),
        ("next friday", "still to come"),
        ("2027-01-06", "still to come"),
        ("1 jan 1066", "is before"),
        ("30 feb", "Which day"),
        ("in 2018", "Which day"),
        ("last summer", "Which day"),
        ("ages ago", "Which day"),
        ("4", "not a day"),
        ("9/10", "not a day"),
        ("pier 4", "not a day"),
        ("yesterday tacos", "not a day"),
    ],
)
def test_a_past_day_that_cannot_be_is_refused(town, text, cause):
    with pytest.raises(ForkcastError, match=cause):
        read_day(town.but(now=TUESDAY).scope, text)


@given(
    st.dates(date(1990, 1, 1), date(2027, 1, 4)),
    st.sampled_from(["%d %b %Y", "%B %d %Y", "%Y-%m-%d", "%d.%m.%Y", "%A %d %B %Y"]),
)
def test_any_written_day_reads_back(day, form):
    assert whole(day.strftime(form), past=True).day == day


@pytest.mark.parametrize(
    ("text", "weekly"),
    [
        ("fridays at 7", (4, 19 * 60, "")),
        ("every Sunday 10am, Dim Sum", (6, 10 * 60, "Dim Sum")),
        ("saturdays at 8", (5, 8 * 60, "")),
        ("thu 7.30pm cheap thai", (3, 19 * 60 + 30, "cheap thai")),
        ("mondays at 5pm PT tacos", (0, 20 * 60, "tacos")),
        ("fridays", None),
        ("friday evening", None),
        ("at 7pm", None),
        ("thai fridays at 7", None),
        ("", None),
    ],
)
def test_a_weekly_time_and_what_follows_it(text, weekly):
    assert read_weekly(text, TUESDAY) == weekly


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("last month", Period(2026, 12)),
        ("this month", Period(2027, 1)),
        ("march", Period(2026, 3)),
        ("January 2025", Period(2025, 1)),
        ("2026-03", Period(2026, 3)),
        ("year", Period(2027)),
        ("last year", Period(2026)),
        ("in 2020", Period(2020)),
        ("thai", None),
        ("march madness", None),
        ("0000", None),
    ],
)
def test_a_period(text, period):
    assert read_period(text, TUESDAY.date()) == period
