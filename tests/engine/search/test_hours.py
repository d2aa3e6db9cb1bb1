from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place
from engine.reading.times import read_time
from engine.reading.tokens import tokenise
from engine.search.hours import Timetable, When, hours_on, is_open, status, week, weekday_of

MONDAY = datetime(2027, 1, 4, tzinfo=UTC)


def place(*spans, zone="UTC"):
    """Spans are (day, opening hour, closing hour)."""
    hours = tuple(
        (day * 1440 + opens * 60, day * 1440 + closes * 60) for day, opens, closes in spans
    )
    return Place("id", "name", hours=hours, timezone=zone)


def test_sunday_night_runs_into_monday():
    bar = place((6, 18, 26))
    assert is_open(bar, MONDAY + timedelta(hours=1, minutes=59))
    assert not is_open(bar, MONDAY + timedelta(hours=2))


def test_hours_are_on_the_places_own_clock():
    assert is_open(place((0, 9, 10), zone="Asia/Tokyo"), MONDAY)
    assert not is_open(place((0, 9, 10)), MONDAY)


def test_unknown_hours_are_neither_open_nor_closed():
    assert (is_open(place(), MONDAY), status(place(), MONDAY), week(place())) == (None, "", [])


def test_the_week_joins_days_with_the_same_hours():
    spans = [(day, 17, 22) for day in range(1, 6)]
    assert week(place(*spans)) == ["Mon closed", "Tue–Sat 5 pm–10 pm", "Sun closed"]
    assert week(place(*((day, 9, 12) for day in range(7)))) == ["Daily 9 am–noon"]


@pytest.mark.parametrize(
    ("spans", "hour", "said"),
    [
        ([(0, 11, 14), (0, 17, 25)], 12, "open now, until 2 pm"),
        ([(0, 11, 14), (0, 17, 25)], 14, "shut now; opens today at 5 pm"),
        ([(0, 11, 14), (1, 9, 10)], 15, "shut now; opens tomorrow at 9 am"),
        ([(0, 11, 14)], 15, "shut now; opens Monday at 11 am"),
        ([(6, 18, 26)], 1, "open now, until 2 am"),
        ([(0, 18, 24), (1, 0, 3)], 19, "open now, until 3 am"),
        ([(day, 0, 24) for day in range(7)], 5, "open now, all day and night"),
    ],
)
def test_status(spans, hour, said):
    assert status(place(*spans), MONDAY + timedelta(hours=hour)) == said


def test_the_small_hours_belong_to_the_day_before():
    assert weekday_of(place(), When("", 25 * 60, day=date(2027, 1, 8)), MONDAY) == 4
    assert weekday_of(place(), When("", 9 * 60, day=date(2027, 1, 5)), MONDAY) == 1


def test_one_days_hours():
    assert hours_on(place((0, 11, 14), (0, 17, 25)), 0) == "11 am–2 pm, 5 pm–1 am"
    assert hours_on(place((1, 11, 14)), 0) == "closed"
    assert hours_on(place((0, 0, 24)), 0) == "open 24 hours"


@pytest.mark.parametrize(
    ("words", "asked_at", "span"),
    [
        ("open 10am sunday", 12, (6, 10, 11)),
        ("open tomorrow at noon", 12, (1, 12, 13)),
        ("open at 7", 12, (0, 19, 20)),
        ("open at 8am", 12, (1, 8, 9)),
        ("open friday until 2", 12, (4, 25, 26)),
        ("open saturday midnight", 12, (5, 24, 25)),
        ("open late", 12, (0, 22, 23)),
        ("open late", 1, (6, 25, 26)),
    ],
)
def test_when_the_words_mean_if_asked_on_monday(words, asked_at, span):
    day, opens, closes = span
    a_day_off = ((day + 1) % 7, opens, closes)
    timetable = Timetable([place(span), place(a_day_off), place((day, opens - 6, opens - 5))])
    now = MONDAY + timedelta(hours=asked_at)
    assert timetable.open(read_time(tokenise(words), 1, now, expected=True).when, now).tolist() == [
        True,
        False,
        False,
    ]


minutes = st.integers(0, MINUTES_PER_WEEK - 1)


@given(minutes, st.integers(1, MINUTES_PER_DAY), st.integers(-5, MINUTES_PER_DAY))
def test_a_place_is_open_for_exactly_its_span(opens, length, after):
    shop = Place("id", "name", hours=((opens, opens + length),), timezone="UTC")
    assert is_open(shop, MONDAY + timedelta(minutes=opens + after)) == (0 <= after < length)
