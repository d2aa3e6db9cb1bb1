import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK
from engine.sources.hours import ALWAYS, DAYS, map_hours, weekly_hours


def span(day, opens, closes):
    return day * MINUTES_PER_DAY + round(opens * 60), day * MINUTES_PER_DAY + round(closes * 60)


@pytest.mark.parametrize(
    "hours",
    [
        {"Sunday": "17:30-2:0"},
        {"Sunday": {"close": "02:00", "open": "17:30"}},
        ["Sunday 17:30-2:0"],
        {"sun": "5:30 pm – 2 am"},
    ],
)
def test_every_shape_of_a_sunday_that_runs_past_midnight(hours):
    assert weekly_hours(hours) == (span(6, 17.5, 26),)


def test_midnight_to_midnight_is_always_open_only_on_all_seven_days():
    assert weekly_hours(dict.fromkeys(DAYS, "0:0-0:0")) == ALWAYS
    assert weekly_hours({"Monday": "0:0-0:0", "Tuesday": "9:0-0:0"}) == (span(1, 9, 24),)


@pytest.mark.parametrize(
    ("tag", "hours"),
    [
        ("24/7", ALWAYS),
        ("Tu 12:00-14:00,19:00-22:00; PH off", (span(1, 12, 14), span(1, 19, 22))),
        ("Sa,Su 18:00-02:00", (span(5, 18, 26), span(6, 18, 26))),
        ("Mo 10:00-18:00; Jul-Aug Mo 10:00-22:00", (span(0, 10, 18),)),
        ("ring the bell", ()),
    ],
)
def test_opening_hours_tags(tag, hours):
    assert map_hours(tag) == hours


@given(st.text("0123456789:-,; MoSuapm+/", max_size=24))
def test_any_text_gives_sorted_spans_of_at_most_a_day(text):
    for hours in (weekly_hours({"Sunday": text}), map_hours(text)):
        assert list(hours) == sorted(hours)
        assert all(0 <= a < MINUTES_PER_WEEK and 0 < b - a <= MINUTES_PER_DAY for a, b in hours)
