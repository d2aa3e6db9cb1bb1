"""Summing up a month or a year of one diary, or of a server's sharing members' diaries."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Literal

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.dataset import SECONDS_PER_DAY
from engine.core.members import ADDED, Period
from engine.core.places import Place
from engine.recommender.diary.timeline import PlaceKey, key_of
from engine.recommender.profile import Profile
from engine.store.members import MemberStore
from engine.store.members.diary_columns import EPOCH, THOUSANDTHS, Diaries, Records
from engine.store.members.shares import TALLY_PRIOR_STARS, TALLY_PRIOR_WEIGHT

LEAST_SURPRISE = 0.5
"""Stars between a first rating and its prediction."""
_QUARTER_HOUR = 900
"""Every time zone's days begin on one."""
_SERVERS = ThreadPoolExecutor(1, "recap")
"""Servers take turns, so that many recaps at once need the memory of one."""


@dataclass(frozen=True, slots=True)
class Standout:
    name: str
    stars: float
    """The mean of `ratings` scores."""
    ratings: int
    predicted: float | None = None


@dataclass(frozen=True, slots=True)
class Recap:
    period: Period
    visits: int
    diners: int
    places: list[Standout]
    """The best first. One with no score has 0 ratings."""
    new_places: list[str]
    """The names of those not visited before the period or on an unknown day, the best first."""
    cuisines: list[tuple[str, int]]
    """With their visits, the commonest first."""
    best: Standout | None
    """The best meal: the place and day with the most stars, and then the most scores."""
    surprise: Standout | None


async def own_recap(
    store: MemberStore,
    member: str,
    profile: Profile,
    period: Period | None,
    now: datetime,
    public: bool,
) -> Recap:
    """A member's recap of a period, or of the month of their latest visit. `now` is their time.

    A `public` recap leaves out the places that were added in private, or in another server.
    """
    entries = await store.diary.entries(member)

    def job() -> Recap:
        diary = Diaries.of_one(entries, profile.holdings.ratings)
        return _sum_up(_visits(diary, profile, now.tzinfo, public), profile, period, now)

    return await asyncio.to_thread(job)


async def server_recap(
    store: MemberStore, server: str, profile: Profile, period: Period | None, now: datetime
) -> Recap:
    """A public recap of the sharing members' scored visits to places that they have a rating of."""

    def job() -> Recap:
        diaries = Diaries.shared_in(store.path, server)
        visits = _visits(diaries, profile, now.tzinfo, public=True, rated_only=True)
        return _sum_up(visits, profile, period, now)

    return await asyncio.get_running_loop().run_in_executor(_SERVERS, job)


@dataclass(frozen=True, slots=True)
class _Visits:
    keys: list[PlaceKey]
    rows: Records
    """Like those of `Diaries.visits`, with a `place` that indexes `keys`."""
    predicted: Ints
    """0 but for the first visit to a place that a member scored."""
    undated: Ints
    """The places that someone had been to on an unknown day."""


def _visits(
    diaries: Diaries, profile: Profile, zone: tzinfo | None, public: bool, rated_only: bool = False
) -> _Visits:
    """The visits of `timeline`, for many diaries at once."""
    numbers: dict[PlaceKey, int] = {}
    linked = [numbers.setdefault(key_of(place, profile), len(numbers)) for place in diaries.places]
    hidden = [public and not isinstance(key, int) and key.source == ADDED for key in numbers]

    def pairs(rows: Records) -> Ints:
        return np.asarray(rows["diner"] * np.int64(len(numbers)) + rows["place"])

    stored, ratings = diaries.visits, diaries.ratings
    for rows in (stored, ratings):
        rows["place"] = np.array(linked, np.int32)[rows["place"]]
    # Two ratings can be of one place, if an import has merged theirs. The newer counts.
    ratings = ratings[_firsts(pairs(ratings), -ratings["rated_at"])]
    rating_of = _positions(pairs(stored), pairs(ratings))
    alone = ratings["dated"].copy()
    alone[rating_of[rating_of >= 0]] = False

    firsts = np.empty(alone.sum(), stored.dtype)
    for column in ("diner", "place", "stars"):
        firsts[column] = ratings[column][alone]
    firsts["day"] = _days(ratings["rated_at"][alone], ratings["imported"][alone], zone)
    scored = (stored["stars"] > 0) & (rating_of >= 0)
    earliest = np.flatnonzero(scored)[_firsts(rating_of[scored], stored["day"][scored])]
    predicted = np.zeros(len(stored), np.int16)
    predicted[earliest] = ratings["predicted"][rating_of[earliest]]

    wanted = scored if rated_only else slice(None)
    rows = np.concatenate([firsts, stored[wanted]])
    predicted = np.concatenate([ratings["predicted"][alone], predicted[wanted]])
    shown = ~np.array(hidden, np.bool_)[rows["place"]]
    return _Visits([*numbers], rows[shown], predicted[shown], ratings["place"][~ratings["dated"]])


def _firsts(groups: Ints, by: Ints) -> Ints:
    """The index of each group's least, in the order of the groups."""
    order = np.lexsort((by, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


def _positions(values: Ints, among: Ints) -> Ints:
    """Where each value is in a sorted array, or -1."""
    found = among.searchsorted(values)
    return np.where(np.append(among, -1)[found] == values, found, -1)


def _days(rated_at: Ints, imported: Bools, zone: tzinfo | None) -> Ints:
    """The `day_of` each, counted from EPOCH."""
    quarters, which = np.unique(rated_at // _QUARTER_HOUR, return_inverse=True)
    moments = (datetime.fromtimestamp(each * _QUARTER_HOUR, zone) for each in quarters.tolist())
    local = np.fromiter(((moment.date() - EPOCH).days for moment in moments), np.int32)[which]
    is_day = imported & (rated_at % SECONDS_PER_DAY == 0)
    return np.where(is_day, rated_at // SECONDS_PER_DAY, local)


def _sum_up(visits: _Visits, profile: Profile, period: Period | None, now: datetime) -> Recap:
    days, total = visits.rows["day"], len(visits.keys)
    latest = EPOCH + timedelta(int(days.max())) if len(days) else now.date()
    period = period or Period(latest.year, latest.month)
    unit: Literal["M", "Y"] = "M" if period.month else "Y"
    start = np.datetime64(period.first_day, unit)
    bounds = np.array([start, start + np.timedelta64(1, unit)], "datetime64[D]")
    first_day, end = bounds.astype(np.int64)
    within = (days >= first_day) & (days < end)
    rows, predicted = visits.rows[within], visits.predicted[within]
    known = np.zeros(total, np.bool_)
    known[visits.rows["place"][days < first_day]] = known[visits.undated] = True

    at, stars = rows["place"], rows["stars"]
    counts = np.bincount(at, minlength=total)
    places = {
        number: profile.view.place(key) if isinstance(key := visits.keys[number], int) else key
        for number in np.flatnonzero(counts).tolist()
    }
    cuisines = Counter[str]()
    for number, place in places.items():
        if isinstance(place, Place) and place.cuisines:
            cuisines[place.cuisines[0]] += int(counts[number])

    means, scores = _means(at, stars, stars > 0, total)
    # As in a server's favourites, few scores count for less.
    damped = (means * scores + TALLY_PRIOR_STARS * TALLY_PRIOR_WEIGHT) / (
        scores + TALLY_PRIOR_WEIGHT
    )
    merit = damped * (scores > 0)
    ranked = sorted(places, key=merit.tolist().__getitem__, reverse=True)

    best = surprise = None
    if stars.any():
        meals, meal = np.unique(rows["day"].astype(np.int64) * total + at, return_inverse=True)
        mean, many = _means(meal, stars, stars > 0, len(meals))
        top = int(np.lexsort((-merit[meals % total], -many, -mean))[0])
        best = Standout(places[meals[top] % total].name, float(mean[top]), int(many[top]))
    if predicted.any():
        given, many = _means(at, stars, predicted > 0, total)
        expected, _ = _means(at, predicted, predicted > 0, total)
        top = int(abs(given - expected).argmax())
        if abs(given[top] - expected[top]) >= LEAST_SURPRISE:
            figures = float(given[top]), int(many[top]), float(expected[top])
            surprise = Standout(places[top].name, *figures)
    return Recap(
        period,
        len(rows),
        int(np.count_nonzero(np.bincount(rows["diner"]))),
        [Standout(places[n].name, float(means[n]), int(scores[n])) for n in ranked],
        [places[number].name for number in ranked if not known[number]],
        cuisines.most_common(),
        best,
        surprise,
    )


def _means(groups: Ints, stars: Ints, counted: Bools, total: int) -> tuple[Floats, Ints]:
    """Each group's mean, in stars, and how many it is of. It is 0 for none."""
    many = np.bincount(groups[counted], minlength=total)
    sums = np.bincount(groups[counted], stars[counted], total)
    return sums / THOUSANDTHS / np.maximum(many, 1), many
