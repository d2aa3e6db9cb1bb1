"""Opening hours, read on each place's own clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache, partial
from itertools import chain, groupby
from typing import Literal, TypeAlias, TypeVar
from zoneinfo import ZoneInfo

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place
from engine.language.formats import time_of_day, time_range, weekday, written
from engine.language.lexicon import word_set
from engine.language.translation import term, tr, trc

NIGHT_ENDS = 4 * 60
"""Until then, "tonight" is the night that began yesterday."""

DayAs: TypeAlias = Literal["", "today", "tomorrow", "weekday", "date"]
_Minutes = TypeVar("_Minutes", int, Ints)


@dataclass(frozen=True, slots=True)
class When:
    """A stretch of time, at some moment of which a place must be open."""

    hour_as: str
    """How the hour is put: "at", "until", "after", "before", "now", or a part of the day."""
    start: int | None = None
    """Minutes since the day began, so past 1,440 in the small hours. None is now."""
    minutes: int = 1
    day: date | None = None
    """None is today, or tomorrow once the stretch has passed."""
    day_as: DayAs = ""
    """How the day is put, if at all."""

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


NOW = When("now")
LUNCH, DINNER = 12 * 60, 19 * 60
MEALS = {
    "breakfast": (9 * 60, 120),
    "brunch": (11 * 60, 180),
    "lunch": (LUNCH, 180),
    "dinner": (DINNER, 240),
}
"""When each starts, and for how many minutes it is not too late."""


def day_as(day: date | None, today: date, by_name: bool = False) -> DayAs:
    """How to put a day. One that was given `by_name` is never "today" or "tomorrow"."""
    if day is None:
        return ""
    ahead = (day - today).days
    if ahead in (0, 1) and not by_name:
        return "tomorrow" if ahead else "today"
    return "date" if ahead > 7 else "weekday"


def described(when: When) -> str:
    """Such as "tomorrow at 7 pm", "Friday 15 Jan" or "late"."""
    day, hour = _day(when.day_as, when.day), _hour(when.hour_as, when.start or 0)
    # Translators: Such as "tomorrow" and "at 7 pm", or "Friday" and "evening".
    return trc("when", "{day} {hour}", day=day, hour=hour) if day and hour else day or hour


def _day(put: DayAs, day: date | None) -> str:
    if put in ("today", "tomorrow"):
        return trc("when", "today") if put == "today" else trc("when", "tomorrow")
    if not (put and day):
        return ""
    name = weekday(day.weekday())
    if put == "date":
        # Translators: On that day, as in "open Friday 15 Jan".
        return trc("when", "{weekday} {date}", weekday=name, date=written(day, "MMMd"))
    # Translators: On that day, as in "open Friday".
    return trc("when", "{weekday}", weekday=name)


def _hour(put: str, start: int) -> str:
    match put:
        case "now":
            return trc("when", "now")
        case "at":
            return trc("when", "at {time}", time=clock(start))
        case "after":
            return trc("when", "after {time}", time=clock(start))
        case "until":  # The stretch is the minute before.
            return trc("when", "until {time}", time=clock(start + 1))
        case "before":
            return trc("when", "before {time}", time=clock(start + 1))
    return term("tonight" if put in word_set("today") else put)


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


def hours_on(place: Place, day: int) -> str:
    """Such as "11 am–2 pm, 5 pm–1 am" or "closed"."""
    midnight = day * MINUTES_PER_DAY
    tomorrow = midnight + MINUTES_PER_DAY
    if any(opens <= midnight and closes >= tomorrow for opens, closes in place.hours):
        return tr("open 24 hours")
    spans = [span for span in place.hours if midnight <= span[0] < tomorrow]
    times = ", ".join(time_range(clock(opens), clock(closes)) for opens, closes in spans)
    return times or trc("a day's hours", "closed")


def week(place: Place) -> list[str]:
    """Such as ["Mon closed", "Tue–Sun 5 pm–10 pm"]; empty when the hours are unknown."""
    lines = []
    for hours, run in groupby(range(7) if place.hours else (), partial(hours_on, place)):
        first, *others = (weekday(day, "abbreviated") for day in run)
        days = tr("Daily") if len(others) == 6 else "–".join([first, *others[-1:]])
        lines.append(f"{days} {hours}")
    return lines


def status(place: Place, now: datetime) -> str:
    """Such as "open now, until 10 pm" or "shut now; opens tomorrow at 9 am"; empty if unknown."""
    if not place.hours:
        return ""
    opened, minute, change = next_change(place, now)
    day, time = change // MINUTES_PER_DAY, clock(change)
    if opened and change - minute < MINUTES_PER_DAY:
        return tr("open now, until {time}", time=time)
    if opened:
        return tr("open now, all day and night")
    match day - minute // MINUTES_PER_DAY:
        case 0:
            return tr("shut now; opens today at {time}", time=time)
        case 1:
            return tr("shut now; opens tomorrow at {time}", time=time)
    return tr("shut now; opens {weekday} at {time}", weekday=weekday(day), time=time)


def brief(place: Place, now: datetime, when: When) -> str:
    """For a row: "until 10 pm", "shut until 9 am" or "Sun 5 pm–10 pm"; empty if unknown."""
    if not place.hours:
        return ""
    if when.start is not None:
        day = weekday_of(place, when, now)
        return f"{weekday(day, 'abbreviated')} {hours_on(place, day)}"
    opened, minute, change = next_change(place, now)
    if change - minute >= MINUTES_PER_DAY:
        name = weekday(change // MINUTES_PER_DAY)
        return tr("open 24 hours") if opened else tr("shut until {weekday}", weekday=name)
    time = clock(change)
    return trc("when", "until {time}", time=time) if opened else tr("shut until {time}", time=time)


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
    minute %= MINUTES_PER_DAY
    if minute == 0:
        # Translators: It fills any {time}. Write 0:00 or 24:00 if a word would not fit them all.
        return trc("clock", "midnight")
    # Translators: It fills any {time}. Write 12:00 if a word would not fit them all.
    return trc("clock", "noon") if minute == 12 * 60 else time_of_day(minute)


def _minute_of_week(now: datetime, zone: str) -> int:
    # A place with no position has no zone; the operator's own is the best guess.
    local = now.astimezone(ZoneInfo(zone) if zone else None)
    return local.weekday() * MINUTES_PER_DAY + local.hour * 60 + local.minute


def _overlaps(opens: _Minutes, closes: _Minutes, start: int, end: int) -> Bools:
    """Whether spans meet [start, end), either of which may run over the end of the week."""
    within = (opens < end) & (closes > start)
    wrapped = (closes > start + MINUTES_PER_WEEK) | (opens < end - MINUTES_PER_WEEK)
    return np.asarray(within | wrapped)
