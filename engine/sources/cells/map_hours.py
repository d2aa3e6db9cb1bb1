"""OpenStreetMap's `opening_hours`, as an ordinary week."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import combinations
from typing import Any

from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Hours
from engine.sources.cells.hours import likely_closing, typed_hours

_LONGEST = 255
"""OpenStreetMap's own limit on a tag."""
_SEASONS = tuple(datetime(2024, *monday) for monday in ((1, 1), (4, 1), (7, 1), (10, 7)))
_VARIES = re.compile(r"\[|week|easter|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d{4}", re.I)
_SUN = {"dawn": "06:00", "sunrise": "07:00", "sunset": "19:00", "dusk": "20:00"}
_SUN_TIME = re.compile(rf"\(({'|'.join(_SUN)})[^)]*\)|({'|'.join(_SUN)})")
_SPAN = re.compile(r"(\d\d?):(\d\d)(?: *- *(\d\d?):(\d\d)\+?|\+)")
_COMMENT = re.compile(r'"[^"]*"')
_MINUTE = timedelta(minutes=1)


@lru_cache(maxsize=1 << 14)
def map_hours(text: str) -> Hours:
    """A week from OpenStreetMap's syntax, or else from hours as people type them.

    Of hours that change with the season, only those that hold all year are kept, so that a place
    is not called open in a month when it is shut.
    """
    return _ordinary_week(text) if is_map_syntax(text) else typed_hours(text)


def is_map_syntax(text: str) -> bool:
    from opening_hours import validate

    return 0 < len(text) <= _LONGEST and validate(text)


def parse_hours(cell: str) -> Hours:
    """A table's hours. Times with no days, such as "11:30-2:30", are read as typed."""
    return map_hours(cell) if any(map(str.isalpha, cell[:_LONGEST])) else typed_hours(cell)


def _ordinary_week(expression: str) -> Hours:
    from opening_hours import OpeningHours

    compressed, times = _compress(expression)
    rules = OpeningHours(compressed, auto_country=False, auto_timezone=False, max_interval_days=30)
    if _VARIES.search(expression):
        usual = -1
        for monday in _SEASONS:
            weeks = [_open_minutes(rules, times, monday + timedelta(weeks=n)) for n in range(4)]
            twice = 0  # Open in two weeks of four, so that one day off a month closes nothing.
            for one, other in combinations(weeks, 2):
                twice |= one & other
            usual &= twice
    else:
        usual = _open_minutes(rules, times, _SEASONS[0])
    bits = f"{usual:0{MINUTES_PER_WEEK}b}"[::-1]
    return _by_day([run.span() for run in re.finditer("1+", bits)])


def _compress(expression: str) -> tuple[str, list[int]]:
    """The expression with each time replaced by its rank in minutes, and the times by rank.

    No span then crosses midnight, where a strict reading lets the next day's rule cut it short.
    Mappers mean "Sa 18:00-02:00; Su off" to run until 2 am.
    """
    expression = _COMMENT.sub('"note"', expression)
    expression = _SUN_TIME.sub(lambda found: _SUN[found[1] or found[2]], expression)
    times = sorted({0, *(time for found in _SPAN.finditer(expression) for time in _ends(found))})

    def ranked(found: re.Match[str]) -> str:
        return "-".join("{:02}:{:02}".format(*divmod(times.index(t), 60)) for t in _ends(found))

    return _SPAN.sub(ranked, expression), times


def _ends(found: re.Match[str]) -> tuple[int, int]:
    """Minutes from the day's start. An open end, as in "18:00+", is taken for midnight."""
    opens = int(found[1]) * 60 + int(found[2])
    closes = int(found[3]) * 60 + int(found[4]) if found[3] else 0
    closes = opens + ((closes - opens) % MINUTES_PER_DAY or MINUTES_PER_DAY)
    return opens, likely_closing(opens, closes, found[3] or "")


def _open_minutes(rules: Any, times: list[int], monday: datetime) -> int:
    """Bit k is set if the place is open in the k-th minute of that week."""
    week = 0
    for day, first, last in _open_ranks(rules, monday):
        opens = times[first] if first < len(times) else MINUTES_PER_DAY
        closes = times[last] if last < len(times) else MINUTES_PER_DAY
        if opens < closes:
            week |= ((1 << closes) - (1 << opens)) << day * MINUTES_PER_DAY
    return (week | week >> MINUTES_PER_WEEK) & ((1 << MINUTES_PER_WEEK) - 1)


def _open_ranks(rules: Any, monday: datetime) -> Iterator[tuple[int, int, int]]:
    """Each open interval of a week as (day, first, last), cut at midnights."""
    from opening_hours import State

    end = monday + timedelta(weeks=1)
    for opens, closes, state, _ in rules.intervals(monday, end):
        if state == State.OPEN:
            first, last = (opens - monday) // _MINUTE, ((closes or end) - monday) // _MINUTE
            for day in range(first // MINUTES_PER_DAY, (last - 1) // MINUTES_PER_DAY + 1):
                start = day * MINUTES_PER_DAY
                yield day, max(first - start, 0), min(last - start, MINUTES_PER_DAY)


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
