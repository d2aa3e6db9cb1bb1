from contextlib import suppress

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK
from engine.sources.cells.hours import ALWAYS, DAYS, typed_hours, weekly_hours
from engine.sources.cells.map_hours import map_hours, parse_hours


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
        ("Sa 18:00-02:00; Su off", (span(5, 18, 26),)),
        ("Sa 12:00-03:00; Su 12:00-01:00", (span(5, 12, 27), span(6, 12, 25))),
        ("Mo 10:00-14:00; Mo[1] off", (span(0, 10, 14),)),
        ("Mo 10:00-14:00; Mo[-1] off; Jan 01 off; Sa[2] 09:00-12:00", (span(0, 10, 14),)),
        ("Mo 10:00-14:00; Mo 12:00-13:00 off", (span(0, 10, 12), span(0, 13, 14))),
        ("Mo 11:00-2:00", (span(0, 11, 26),)),
        ("Mo 9:00-5:00", (span(0, 9, 17),)),
        ("Mo 18:00+", (span(0, 18, 24),)),
        ("Mon 11:00-22:00", (span(0, 11, 22),)),
    ],
)
def test_opening_hours_tags(tag, hours):
    assert map_hours(tag) == hours


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("11-9", [(11, 21)]),
        ("9-5", [(9, 17)]),
        ("5-10", [(17, 22)]),
        ("8-10", [(8, 22)]),
        ("5-2", [(17, 26)]),
        ("11am-9", [(11, 21)]),
        ("11:00-10:00", [(11, 22)]),
        ("07:00-11:00", [(7, 11)]),
        ("18-2", [(18, 26)]),
        ("11:30-2:30, 7-10", [(11.5, 14.5), (19, 22)]),
        ("11:30 AM–2:30 PM, 5–10 PM", [(11.5, 14.5), (17, 22)]),
        ("noon to midnight", [(12, 24)]),
        ("11 a.m.-9 p.m.", [(11, 21)]),
        ("1130-2200", [(11.5, 22)]),
        ("00:00-24:00", [(0, 24)]),
        ("Open 24 hours", [(0, 24)]),
        ("Closed", []),
    ],
)
def test_times_with_no_days_hold_on_every_day(text, times):
    assert parse_hours(text) == tuple(span(day, *ends) for day in range(7) for ends in times)


@pytest.mark.parametrize(
    "text",
    [
        "Mon-Fri 11am-10pm, Sat 12-8",
        "M-F 11-10 / Saturday: noon-8pm / Sunday: closed",
        "11am – 10pm (Mon-Fri), 12noon – 8pm (Sat)",
        "Daily 11-10; Sat 12-8; closed Sundays",
        "{'Sun': [], 'Sat': ['12:00-20:00'], 'Mon-Fri': ['11:00-22:00']}",
        "11-10, Sat 12-8, Sun closed",
        "Every day except weekends 11-10, Sat. 12-8",
        '[["Saturday", "12–8PM"], ["Weekdays", "11AM–10PM"]]',
    ],
)
def test_one_week_in_many_spellings(text):
    assert parse_hours(text) == (*(span(day, 11, 22) for day in range(5)), span(5, 12, 20))


@pytest.mark.parametrize("text", ["ring the bell", "Mon-Fri", "2024-11-09", "Mon 11-9 in summer"])
def test_hours_that_are_only_partly_understood_are_not_guessed(text):
    with pytest.raises(ValueError, match="not opening hours"):
        parse_hours(text)


def on_12_hour_clock(minutes):
    hour, minute = divmod(minutes % MINUTES_PER_DAY, 60)
    return f"{hour % 12 or 12}:{minute:02} {'AM' if hour < 12 else 'PM'}"


def on_24_hour_clock(minutes):
    return "{:02}:{:02}".format(*divmod(minutes % MINUTES_PER_DAY, 60))


@seed(0)
@given(
    st.dictionaries(
        st.integers(0, 6), st.tuples(st.integers(360, 1200), st.integers(30, 540)), min_size=1
    )
)
def test_any_week_comes_back_from_each_way_of_writing_it(week):
    days = [(day, opens, opens + length) for day, (opens, length) in sorted(week.items())]
    expected = tuple((day * MINUTES_PER_DAY + a, day * MINUTES_PER_DAY + b) for day, a, b in days)
    for letters, clock in ((2, on_24_hour_clock), (3, on_24_hour_clock), (9, on_12_hour_clock)):
        rules = [f"{DAYS[day][:letters].title()} {clock(a)}-{clock(b)}" for day, a, b in days]
        rules += [f"{DAYS[day][:letters].title()} off" for day in range(7) if day not in week]
        assert parse_hours("; ".join(rules)) == expected


@seed(0)
@given(st.text("0123456789:-,; MoSuapm+/", max_size=24))
def test_any_text_gives_sorted_spans_of_at_most_a_day_or_a_reason(text):
    weeks = [weekly_hours({"Sunday": text})]
    for parse in (typed_hours, map_hours):
        with suppress(ValueError):
            weeks.append(parse(text))
    for hours in weeks:
        assert list(hours) == sorted(hours)
        assert all(0 <= a < MINUTES_PER_WEEK and 0 < b - a <= MINUTES_PER_DAY for a, b in hours)
