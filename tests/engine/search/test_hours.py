from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place
from engine.search.hours import Timetable, is_open, today
from engine.search.parsing.patterns import read_pattern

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
    assert (is_open(place(), MONDAY), today(place(), MONDAY)) == (None, "")


def test_today():
    assert today(place((0, 11, 14), (0, 17, 25)), MONDAY) == "11 am–2 pm, 5 pm–1 am"
    assert today(place((1, 11, 14)), MONDAY) == "closed"
    assert today(place((0, 0, 24)), MONDAY) == "open 24 hours"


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
    when = read_pattern(f"{words} ", "km").meaning
    assert timetable.open(when, MONDAY + timedelta(hours=asked_at)).tolist() == [True, False, False]


minutes = st.integers(0, MINUTES_PER_WEEK - 1)


@given(minutes, st.integers(1, MINUTES_PER_DAY), st.integers(-5, MINUTES_PER_DAY))
def test_a_place_is_open_for_exactly_its_span(opens, length, after):
    shop = Place("id", "name", hours=((opens, opens + length),), timezone="UTC")
    assert is_open(shop, MONDAY + timedelta(minutes=opens + after)) == (0 <= after < length)
