"""Opening hours from Yelp's shapes and from OpenStreetMap's syntax."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Hours
from engine.sources.cells import hour_of_day

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ALWAYS: Hours = tuple((day * MINUTES_PER_DAY, (day + 1) * MINUTES_PER_DAY) for day in range(7))

_DAY_OF = {name[:2]: number for number, name in enumerate(DAYS)}
_TIME = r"(\d{1,2})(?:[:.h](\d{1,2})?)?(?::\d\d)? *([ap]m)?"
_SPAN = re.compile(f"{_TIME} *(?:-|–|—|to) *{_TIME}")
_MAX_EXPRESSION = 255
"""OpenStreetMap's own limit on a tag."""
# Weeks without public holidays, one in each season.
_SAMPLE_MONDAYS = tuple(datetime(2024, *day) for day in ((10, 14), (3, 4), (7, 22), (1, 22)))


def weekly_hours(days: Mapping[str, Any] | list[Any]) -> Hours:
    """From day -> "11:0-2:0", day -> {"open", "close"}, or a list of "Monday 11:0-2:0"."""
    pairs = (
        days.items() if isinstance(days, Mapping) else (str(d).partition(" ")[::2] for d in days)
    )
    spans: set[tuple[int, int]] = set()
    for name, value in pairs:
        if (day := _DAY_OF.get(name[:2].lower())) is None:
            continue
        text = f"{value.get('open')}-{value.get('close')}" if isinstance(value, dict) else value
        spans.update(_day_spans(day, str(text)))
    # Yelp writes 0:0-0:0 for a day that it knows nothing of, and on all seven for "always open".
    if spans != set(ALWAYS):
        spans.difference_update(ALWAYS)
    return tuple(sorted(spans))


@lru_cache(maxsize=1 << 14)
def _day_spans(day: int, text: str) -> Hours:
    spans = []
    for found in _SPAN.finditer(text.lower()):
        opens, closes = _minutes(*found.group(1, 2, 3)), _minutes(*found.group(4, 5, 6))
        if found[6] == "pm" and not found[3] and opens + 12 * 60 < closes:
            opens += 12 * 60  # "5-10pm"
        if opens < MINUTES_PER_DAY and closes < 2 * MINUTES_PER_DAY:
            start = day * MINUTES_PER_DAY + opens
            spans.append((start, start + ((closes - opens) % MINUTES_PER_DAY or MINUTES_PER_DAY)))
    return tuple(spans)


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    return hour_of_day(int(hour), half) * 60 + int(minute or 0)


@lru_cache(maxsize=1 << 14)
def map_hours(expression: str) -> Hours:
    """An ordinary week of an `opening_hours` tag; unknown if it cannot be read.

    Of hours that change with the season, only those that hold all year are kept, so that a place
    is not called open in a month when it is shut.
    """
    from opening_hours import OpeningHours, State, validate

    if not expression or len(expression) > _MAX_EXPRESSION or not validate(expression):
        return ()
    rules = OpeningHours(expression, auto_country=False, auto_timezone=False, max_interval_days=30)
    minute = timedelta(minutes=1)
    always_open = -1  # Bit k: open in the k-th minute of every sampled week.
    for monday in _SAMPLE_MONDAYS:
        end = monday + timedelta(days=7)
        week = 0
        for opens, closes, state, _ in rules.intervals(monday, end):
            if state == State.OPEN:
                first, last = (opens - monday) // minute, ((closes or end) - monday) // minute
                week |= (1 << last) - (1 << first)
        always_open &= week
    bits = f"{always_open:0{MINUTES_PER_WEEK}b}"[::-1]
    return _by_day([run.span() for run in re.finditer("1+", bits)])


def _by_day(runs: list[tuple[int, int]]) -> Hours:
    """Join Sunday night to Monday's small hours, and cut runs of over a day at midnights."""
    if len(runs) > 1 and runs[0][0] == 0 and runs[-1][1] == MINUTES_PER_WEEK:
        runs = [*runs[1:-1], (runs[-1][0], MINUTES_PER_WEEK + runs[0][1])]
    spans = []
    for opens, closes in runs:
        while closes - opens > MINUTES_PER_DAY:
            midnight = (opens // MINUTES_PER_DAY + 1) * MINUTES_PER_DAY
            spans.append((opens, midnight))
            opens = midnight
        spans.append((opens, closes))
    return tuple(sorted((a % MINUTES_PER_WEEK, a % MINUTES_PER_WEEK + b - a) for a, b in spans))
