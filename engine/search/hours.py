"""Opening hours, read on each place's own clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache, partial
from itertools import chain, groupby
from typing import TypeVar
from zoneinfo import ZoneInfo

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
NIGHT_ENDS = 4 * 60
"""Until then, "tonight" is the night that began yesterday."""

_Minutes = TypeVar("_Minutes", int, Ints)


@dataclass(frozen=True, slots=True)
class When:
    """A stretch of time, at some moment of which a place must be open."""

    label: str
    start: int | None = None
    """Minutes since the day began, so past 1,440 in the small hours. None is now."""
    minutes: int = 1
    day: date | None = None
    """None is today, or tomorrow once the stretch has passed."""

    def begins(self, now: int) -> int:
        """The stretch's first minute of the week, given the present one."""
        if self.start is None:
            return now
        day, minute = divmod(now, MINUTES_PER_DAY)
        end = self.start + self.minutes
        if self.day is not None:
            day = self.day.weekday()
        elif minute < NIGHT_ENDS and minute + MINUTES_PER_DAY < end:
            day -= 1
        elif end <= minute:
            day += 1
        return (day * MINUTES_PER_DAY + self.start) % MINUTES_PER_WEEK


NOW = When("open now")
LUNCH, DINNER = 12 * 60, 19 * 60
MEALS = {
    "breakfast": (9 * 60, 120),
    "brunch": (11 * 60, 180),
    "lunch": (LUNCH, 180),
    "dinner": (DINNER, 240),
}
"""When each starts, and for how many minutes it is not too late."""


def open_then(day: date | None, today: date, hour: str, by_name: bool = False) -> str:
    """A label such as "open tomorrow at 7 pm" or "open Friday 15 Jan"."""
    if day is None:
        return f"open {hour}"
    ahead = (day - today).days
    name = ("today", "tomorrow")[ahead] if ahead in (0, 1) and not by_name else f"{day:%A}"
    dated = f" {day.day} {day:%b}" if ahead > len(DAYS) else ""
    return f"open {name}{dated} {hour}".strip()


class Timetable:
    """Every place's hours as arrays of spans, grouped by time zone."""

    def __init__(self, places: Sequence[Place]) -> None:
        counts = np.array([len(place.hours) for place in places], dtype=np.int32)
        flat = chain.from_iterable(chain.from_iterable(place.hours for place in places))
        opens, closes = np.fromiter(flat, dtype=np.int16).reshape(-1, 2).T
        rows = np.repeat(np.arange(len(places), dtype=np.int32), counts)
        zones: dict[str, int] = {}
        codes = [zones.setdefault(place.timezone, len(zones)) for place in places]
        zone_of_span = np.array(codes, dtype=np.int32)[rows]
        self.known: Bools = counts > 0
        self.always: Bools = np.bincount(rows, closes - opens, len(places)) >= MINUTES_PER_WEEK - 7
        self._spans = {}
        for zone, code in zones.items():
            inside = zone_of_span == code
            self._spans[zone] = (rows[inside], opens[inside], closes[inside])
        self._open_from = lru_cache(16)(partial(_scan, len(places), [*self._spans.values()]))

    def open(self, when: When, now: datetime) -> Bools:
        """Which places are known to be open then. The result is shared: do not change it."""
        starts = tuple(when.begins(_minute_of_week(now, zone)) for zone in self._spans)
        return self._open_from(starts, when.minutes)


def _scan(
    count: int, spans: Sequence[tuple[Ints, Ints, Ints]], starts: tuple[int, ...], minutes: int
) -> Bools:
    """Which places are open within `minutes` of their time zone's start."""
    passing = np.zeros(count, dtype=np.bool_)
    for start, (rows, opens, closes) in zip(starts, spans, strict=True):
        passing[rows[_overlaps(opens, closes, start, start + minutes)]] = True
    return passing


def is_open(place: Place, now: datetime, when: When = NOW) -> bool | None:
    """Whether a place is open at some moment of `when`, or None if its hours are unknown."""
    if not place.hours:
        return None
    start = when.begins(_minute_of_week(now, place.timezone))
    return any(_overlaps(*span, start, start + when.minutes) for span in place.hours)


def weekday_of(place: Place, when: When, now: datetime) -> int:
    """The day that `when` falls on, there. The small hours belong to the day before."""
    start = when.begins(_minute_of_week(now, place.timezone))
    return (start - (when.start or 0)) % MINUTES_PER_WEEK // MINUTES_PER_DAY


def hours_on(place: Place, weekday: int) -> str:
    """Such as "11 am–2 pm, 5 pm–1 am" or "closed"."""
    midnight = weekday * MINUTES_PER_DAY
    tomorrow = midnight + MINUTES_PER_DAY
    if any(opens <= midnight and closes >= tomorrow for opens, closes in place.hours):
        return "open 24 hours"
    spans = [span for span in place.hours if midnight <= span[0] < tomorrow]
    return ", ".join(f"{clock(opens)}–{clock(closes)}" for opens, closes in spans) or "closed"


def week(place: Place) -> list[str]:
    """Such as ["Mon closed", "Tue–Sun 5 pm–10 pm"]; empty when the hours are unknown."""
    lines = []
    for hours, run in groupby(range(7) if place.hours else (), partial(hours_on, place)):
        first, *others = (DAYS[day][:3] for day in run)
        days = "Daily" if len(others) == 6 else "–".join([first, *others[-1:]])
        lines.append(f"{days} {hours}")
    return lines


def status(place: Place, now: datetime) -> str:
    """Such as "open now, until 10 pm" or "shut now; opens tomorrow at 9 am"; empty if unknown."""
    if not place.hours:
        return ""
    opened, minute, change = next_change(place, now)
    if opened:
        return "open now, " + (
            f"until {clock(change)}" if change - minute < MINUTES_PER_DAY else "all day and night"
        )
    days = change // MINUTES_PER_DAY - minute // MINUTES_PER_DAY
    day = ("today", "tomorrow")[days] if days < 2 else DAYS[change // MINUTES_PER_DAY % 7]
    return f"shut now; opens {day} at {clock(change)}"


def brief(place: Place, now: datetime, when: When) -> str:
    """For a row: "until 10 pm", "shut until 9 am" or "Sun 5 pm–10 pm"; empty if unknown."""
    if not place.hours:
        return ""
    if when.start is not None:
        day = weekday_of(place, when, now)
        return f"{DAYS[day][:3]} {hours_on(place, day)}"
    opened, minute, change = next_change(place, now)
    if change - minute < MINUTES_PER_DAY:
        return f"until {clock(change)}" if opened else f"shut until {clock(change)}"
    return "open 24 hours" if opened else f"shut until {DAYS[change // MINUTES_PER_DAY % 7]}"


def next_change(place: Place, now: datetime) -> tuple[bool, int, int]:
    """Whether a place with known hours is open, the minute of its week, and when that changes."""
    minute = _minute_of_week(now, place.timezone)
    weeks = (-MINUTES_PER_WEEK, 0, MINUTES_PER_WEEK)
    spans = [(opens + shift, closes + shift) for shift in weeks for opens, closes in place.hours]
    end = minute
    for opens, closes in spans:
        end = closes if opens <= end < closes else end
    if end > minute:
        return True, minute, end
    return False, minute, next(opens for opens, _ in spans if opens > minute)


def clock(minute: int) -> str:
    hour, past = divmod(minute % MINUTES_PER_DAY, 60)
    if not past and hour in (0, 12):
        return "noon" if hour else "midnight"
    return f"{hour % 12 or 12}{f':{past:02}' if past else ''} {'am' if hour < 12 else 'pm'}"


def _minute_of_week(now: datetime, zone: str) -> int:
    # A place with no position has no zone; the operator's own is the best guess.
    local = now.astimezone(ZoneInfo(zone) if zone else None)
    return local.weekday() * MINUTES_PER_DAY + local.hour * 60 + local.minute


def _overlaps(opens: _Minutes, closes: _Minutes, start: int, end: int) -> Bools:
    """Whether spans meet [start, end), either of which may run over the end of the week."""
    within = (opens < end) & (closes > start)
    wrapped = (closes > start + MINUTES_PER_WEEK) | (opens < end - MINUTES_PER_WEEK)
    return np.asarray(within | wrapped)
