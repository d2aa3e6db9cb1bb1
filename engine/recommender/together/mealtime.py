"""When a table will eat, and leaving out the places that are shut then."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.core.errors import ForkcastError
from engine.core.places import MINUTES_PER_DAY, MINUTES_PER_WEEK, Place
from engine.language.translation import tr
from engine.reading.acts.table_forms import Move
from engine.reading.searches import Search, read_table_search
from engine.reading.times import is_undated
from engine.search.finder import Finder
from engine.search.hours import DINNER, LUNCH, MEALS, When, day_as
from engine.search.mixed_diets import for_all_diets
from engine.search.query import Clause, Query, field_of
from engine.search.results import Asker, Found

_WHOLE_DAY = 12 * 60
"""A stretch this long names a day, and no time on it."""
_DAYS_AHEAD = 3
_JUST_PASSED = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class OpenPlaces:
    query: Query
    found: Found
    """Without the places known to be shut."""
    at: datetime
    """The meal's time, on the places' own clock."""
    postponed: bool = False
    """The search named no time and nothing is known to be open, so this is the next meal time."""
    all_shut: bool = False
    """The search found places, and every one is shut then."""


def local_time(moment: datetime, place: Place) -> datetime:
    return moment.astimezone(ZoneInfo(place.timezone) if place.timezone else None)


def open_places(
    search: Search,
    finder: Finder,
    asker: Asker,
    opened: datetime,
    fixed: int = 0,
    public: Collection[str] = (),
    stays: bool = False,
) -> OpenPlaces:
    """A time in the search, such as "tomorrow", is read as of when the table was `opened`.

    One that cannot be told, or has passed, raises ForkcastError. A `fixed` Unix time overrules it.
    `public` are the stored diets that the table may name. One that `stays` is put off only if
    every place is shut.
    """

    def read(now: datetime) -> tuple[Query, When | None]:
        query, meal = read_table_search(finder.scope(replace(asker, now=now)), search)
        if not fixed:
            return query, _when(query, meal, now)
        at = datetime.fromtimestamp(fixed, now.tzinfo)
        minute = 60 * at.hour + at.minute
        when = When("at", minute, 1, at.date(), day_as(at.date(), now.date()))
        timed = [clause for clause in query.clauses if field_of(clause.meaning) == "open"]
        return query.without(timed).plus([Clause(when)]), when

    def look(query: Query, asker: Asker) -> Found:
        found = finder.find(query, asker, loosen=False)
        # Nobody's budget or lone diet gives way.
        return found if len(found.rows) or found.standing_notes else finder.find(query, asker)

    query, when = read(opened)
    then = replace(asker, now=opened) if when else asker
    found = for_all_diets(look, finder, query, then, public)
    if not len(found.rows):
        at = max(asker.now, _start(when, opened)) if when else asker.now
        return OpenPlaces(query, found, at)
    place = asker.view.place(int(found.rows[0]))
    if (there := local_time(opened, place)).utcoffset() != opened.utcoffset():
        query, when = read(there)
    now = local_time(asker.now, place)
    times = [max(now, _start(when, there))] if when else _meal_times(now)
    for at in times:
        unshut = ~finder.shut(replace(asker, now=at))[found.rows]
        # If most are shut, a few of unknown hours are no reason to eat at that time.
        enough = unshut.mean() > (0 if stays else 0.5)
        if enough or any(asker.view.place(r).hours for r in found.rows[unshut]):
            return OpenPlaces(query, found.only(unshut), at, postponed=at != times[0])
    # A search for a stretch of time has found places that are open at some moment of it.
    checked = query.each(When) and not found.set_aside
    if checked or unshut.any():
        return OpenPlaces(query, found if checked else found.only(unshut), times[0])
    return OpenPlaces(query, found.only(unshut), times[0], all_shut=True)


def moved(at: datetime, move: Move, now: datetime) -> datetime:
    """A table's new time. One that has passed raises ForkcastError."""
    now, when = now.astimezone(at.tzinfo), move.when or When("", 0, MINUTES_PER_DAY)
    at = max(at, now)
    if when.start is None:
        return now
    day = when.day or (at if not move.when or is_undated(when) else now).date()
    minute = MEALS[move.meal][0] if move.meal else 60 * at.hour + at.minute
    if when.minutes < _WHOLE_DAY and not when.start <= minute < when.start + when.minutes:
        minute = when.start
    midnight, hour = datetime.combine(day, time(), at.tzinfo), minute // 60 % 12
    if (
        move.either_half
        and (hour or minute >= MINUTES_PER_DAY)
        and not (hour < 6 and at.hour >= 22)
    ):
        minute %= LUNCH
        gone = midnight + timedelta(minutes=minute) < now - _JUST_PASSED
        minute += LUNCH * (gone or hour < 6 or at.hour >= (11 if hour <= 8 else 15))
    if (new := midnight + timedelta(minutes=minute + move.minutes)) < now - _JUST_PASSED:
        raise ForkcastError(tr("That time has passed. When is the table for?"))
    return max(new, now)


def _when(query: Query, meal: str, opened: datetime) -> When | None:
    """The time that the search names, or else that of the meal that it names. None is now."""
    asked = query.without(query.overridden()).each(When)
    when = next((when for clause, when in asked if not clause.negated), None)
    if when is None:
        # Breakfast is also a cuisine, and served all day.
        return When(meal, *MEALS[meal]) if meal and MEALS[meal][0] >= LUNCH else None
    if when.start is None:
        return None
    if when.minutes == 1 and _start(when, opened) < opened - _JUST_PASSED:
        raise ForkcastError(tr("That time has passed. When is the table for?"))
    if when.minutes < _WHOLE_DAY:
        return when
    start, minutes = MEALS[meal or "dinner"]
    return replace(when, start=start, minutes=minutes) if meal or when.day else None


def _start(when: When, now: datetime) -> datetime:
    if when.day:
        return datetime.combine(when.day, time(), now.tzinfo) + timedelta(minutes=when.start or 0)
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
