from datetime import date

import pytest
from engine.recommender.diary.days import Period, parse_day, parse_period
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError

TUESDAY = date(2027, 1, 5)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("today", "2027-01-05"),
        ("this morning", "2027-01-05"),
        ("Yesterday evening", "2027-01-04"),
        ("last night", "2027-01-04"),
        ("on friday", "2027-01-01"),
        ("thurs for lunch", "2026-12-31"),
        ("tuesday", "2027-01-05"),
        ("last tuesday", "2026-12-29"),
        ("last weekend", "2027-01-02"),
        ("two weeks ago", "2026-12-22"),
        ("on the 20th", "2026-12-20"),
        ("3 jan", "2027-01-03"),
        ("on the 6th of January", "2026-01-06"),
        ("Dec 24, 2020", "2020-12-24"),
        ("2026-02-28", "2026-02-28"),
    ],
)
def test_a_past_day(text, day):
    assert parse_day(text, TUESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize("text", ["", "4", "9/10", "may", "3 tacos", "lunch", "pier 4"])
def test_what_is_no_day(text):
    assert parse_day(text, TUESDAY) is None


@pytest.mark.parametrize("text", ["tomorrow", "2027-01-06", "30 feb", "1 jan 1066"])
def test_a_day_that_cannot_have_been_is_refused(text):
    with pytest.raises(ForkcastError, match=text):
        parse_day(text, TUESDAY)


@given(st.dates(date(1990, 1, 1), TUESDAY), st.sampled_from(["%d %b %Y", "%B %d %Y", "%Y-%m-%d"]))
def test_any_written_day_reads_back(day, form):
    assert parse_day(day.strftime(form), TUESDAY) == day


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("last month", Period(2026, 12)),
        ("march", Period(2026, 3)),
        ("January 2025", Period(2025, 1)),
        ("2026-03", Period(2026, 3)),
        ("year", Period(2027)),
        ("2020", Period(2020)),
        ("thai", None),
        ("0000", None),
    ],
)
def test_a_period(text, period):
    assert parse_period(text, TUESDAY) == period
