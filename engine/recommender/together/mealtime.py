"""When a table will eat, and leaving out the places that are shut then."""

import re
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec
import numpy as np

from engine.core.arrays import Bools
from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place
from engine.core.text import fold
from engine.search.finder import Finder
from engine.search.hours import When
from engine.search.results import Asker, Found, Search

LUNCH, DINNER = 12 * 60, 19 * 60
_MEALS = {
    "breakfast": (9 * 60, 120),
    "brunch": (11 * 60, 180),
    "lunch": (LUNCH, 180),
    "dinner": (DINNER, 240),
    "supper": (DINNER, 240),
}
"""When each starts, and for how many minutes it is not too late."""
_WHOLE_DAY = 12 * 60
"""A stretch this long names a day, and no time on it."""
_DAYS_AHEAD = 3
_SOON = re.compile(
    r"\bin (half an|an?|[0-9]{1,3}) ?(h)?(?(2)(?:ou)?r?|min(?:ute)?)s?\b", re.IGNORECASE
)
"""To a search this is a journey's length. To a table it is when to meet."""


@dataclass(frozen=True, slots=True)
class Sitting:
    found: Found
    """Without the places known to be shut."""
    at: datetime
    """On the places' own clock."""
    postponed: bool = False
    """The search named no time and nothing is known to be open, so this is the next meal time."""


def local_time(moment: datetime, place: Place) -> datetime:
    return moment.astimezone(ZoneInfo(place.timezone) if place.timezone else None)


def sitting(search: Search, finder: Finder, asker: Asker, opened: datetime) -> Sitting:
    """A time in the search, such as "tomorrow", is read as of when the table was `opened`."""
    if soon := _SOON.search(search.text):
        count = int(soon[1]) if soon[1].isdigit() else 0.5 if " " in soon[1] else 1
        at = opened + timedelta(minutes=count * (60 if soon[2] else 1))
        search = msgspec.structs.replace(search, text=_SOON.sub("", search.text).strip())
        asker = replace(asker, now=max(asker.now, at))
    when = _when(search, finder, asker)
    then = replace(asker, now=opened) if when else asker
    found = finder.find(search, then, loosen=False)
    if not len(found.rows) and not found.standing_notes:  # Nobody's diet or budget gives way.
        found = finder.find(search, then)
    if not len(found.rows):
        return Sitting(found, asker.now)
    place = asker.view.place(int(found.rows[0]))
    now = local_time(asker.now, place)
    times = [max(now, _start(when, local_time(opened, place)))] if when else _meal_times(now)
    for at in times:
        open_then = ~finder.shut(replace(asker, now=at))[found.rows]
        # If most are shut, a few of unknown hours are no reason to eat at that time.
        if open_then.mean() > 0.5 or any(asker.view.place(r).hours for r in found.rows[open_then]):
            return Sitting(_only(found, open_then), at, postponed=at != times[0])
    # A search for a stretch of time has found places that are open at some moment of it.
    checked = finder.when(search, asker) and not found.set_aside
    return Sitting(found if checked else _only(found, open_then), times[0])


def _when(search: Search, finder: Finder, asker: Asker) -> When | None:
    """The time that the search names, or else that of the meal that it names. None is now."""
    when, words = finder.when(search, asker), fold(search.text).split()
    meal = next((word for word in words if word in _MEALS), "")
    if when is None:
        # Breakfast is also a cuisine, and served all day.
        return When(meal, *_MEALS[meal]) if meal and _MEALS[meal][0] >= LUNCH else None
    if when.start is None:
        return None
    if when.minutes < _WHOLE_DAY:
        return when
    start, minutes = _MEALS[meal or "dinner"]
    if not meal and when.weekday is None and not when.days_ahead:
        return None  # "Today" alone.
    return replace(when, start=start, minutes=minutes)


def _start(when: When, now: datetime) -> datetime:
    minute = now.weekday() * MINUTES_PER_DAY + now.hour * 60 + now.minute
    ahead = (when.begins(minute) - minute) % MINUTES_PER_WEEK
    if ahead > MINUTES_PER_WEEK - when.minutes:  # It has begun.
        ahead -= MINUTES_PER_WEEK
    return now.replace(second=0, microsecond=0) + timedelta(minutes=ahead)


def _meal_times(now: datetime) -> list[datetime]:
    """Now, then each lunch and dinner of the next few days."""
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    meals = (
        midnight + timedelta(day, minutes=minute)
        for day in range(_DAYS_AHEAD)
        for minute in (LUNCH, DINNER)
    )
    return [now, *(at for at in meals if at > now)]


def _only(found: Found, kept: Bools) -> Found:
    by_row = {
        field.name: values[kept]
        for field in fields(found)
        if field.name != "named" and isinstance(values := getattr(found, field.name), np.ndarray)
    }
    return replace(found, **by_row)  # type: ignore[arg-type]
