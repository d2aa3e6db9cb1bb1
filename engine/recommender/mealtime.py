"""When a table will eat, and leaving out the places that are shut then."""

from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from engine.core.arrays import Bools
from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place
from engine.search.finder import Finder
from engine.search.hours import When
from engine.search.results import Asker, Found, Search

LUNCH, DINNER = 12 * 60, 19 * 60
_WHOLE_DAY = 12 * 60
"""A stretch this long names a day, and no time on it."""
_DAYS_AHEAD = 3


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
    when = finder.when(search, asker)
    if when and when.start is None:
        when = None
    found = finder.find(search, replace(asker, now=opened) if when else asker, loosen=False)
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
    # The search has checked its own stretch of time, at some moment of which these are open.
    return Sitting(found if when else _only(found, open_then), times[0])


def _start(when: When, now: datetime) -> datetime:
    minute = now.weekday() * MINUTES_PER_DAY + now.hour * 60 + now.minute
    begins = when.begins(minute)
    ahead = (begins - minute) % MINUTES_PER_WEEK
    if ahead > MINUTES_PER_WEEK - when.minutes:  # It has begun.
        ahead -= MINUTES_PER_WEEK
    if when.minutes >= _WHOLE_DAY:
        ahead += DINNER - begins % MINUTES_PER_DAY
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
