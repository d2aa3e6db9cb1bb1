"""Summing up a month or a year of one diary, or of a server's sharing members' diaries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from statistics import fmean

from engine.core.members import ADDED, DiaryEntry, Rating
from engine.recommender.diary.days import Period
from engine.recommender.diary.timeline import PlaceKey, key_of, timeline
from engine.recommender.profile import Profile
from engine.store.members.sharing import TALLY_PRIOR_STARS, TALLY_PRIOR_WEIGHT

LEAST_SURPRISE = 0.5
"""Stars between a first rating and its prediction."""


@dataclass(frozen=True, slots=True)
class Visit:
    """What a recap knows of a visit. It never holds a note."""

    key: PlaceKey
    name: str
    cuisine: str
    day: date
    stars: float | None
    predicted: float | None
    """Only for the first visit that a member scored."""
    diner: int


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
    """The names of those not visited before the period, the best first."""
    cuisines: list[tuple[str, int]]
    """With their visits, the commonest first."""
    best: Standout | None
    """The best meal: one place on one day."""
    surprise: Standout | None


def visits_of(
    diaries: Sequence[tuple[Sequence[DiaryEntry], Sequence[Rating]]],
    profile: Profile,
    zone: tzinfo | None,
    rated_only: bool = False,
    public: bool = True,
) -> list[Visit]:
    """From each member's entries and ratings.

    With `rated_only`, only scored visits to places that they still have a rating of. A `public`
    recap leaves out the places that were added in private, or in another server.
    """
    visits = []
    for diner, (stored, ratings) in enumerate(diaries):
        predictions = {key_of(rating.place, profile): rating.predicted for rating in ratings}
        rated = set(predictions)
        for each in timeline(stored, ratings, profile, zone):
            key, entry = each.key, each.entry
            if public and entry.place.source == ADDED and not isinstance(key, int):
                continue
            if entry.went and (not rated_only or (entry.stars and key in rated)):
                place = profile.view.place(key) if isinstance(key, int) else None
                cuisine = next(iter(place.cuisines), "") if place else ""
                predicted = predictions.pop(key, None) if entry.stars else None
                name = (place or entry.place).name
                visits.append(Visit(key, name, cuisine, entry.day, entry.stars, predicted, diner))
    return visits


def sum_up(visits: Sequence[Visit], period: Period) -> Recap:
    known = {visit.key for visit in visits if visit.day < period.first_day}
    within = [visit for visit in visits if visit.day in period]
    by_place, by_meal, firsts = (defaultdict[object, list[Visit]](list) for _ in range(3))
    for visit in within:
        by_place[visit.key].append(visit)
        if visit.stars:
            by_meal[visit.key, visit.day].append(visit)
        if visit.predicted is not None:
            firsts[visit.key].append(visit)
    places = {key: _standout(same) for key, same in by_place.items()}
    ranked = sorted(places, key=lambda key: -_merit(places[key]))
    surprise = max(map(_standout, firsts.values()), key=_surprise, default=None)
    return Recap(
        period,
        len(within),
        len({visit.diner for visit in within}),
        [places[key] for key in ranked],
        [places[key].name for key in ranked if key not in known],
        Counter(visit.cuisine for visit in within if visit.cuisine).most_common(),
        max(map(_standout, by_meal.values()), key=_merit, default=None),
        surprise if surprise and _surprise(surprise) >= LEAST_SURPRISE else None,
    )


def _standout(visits: Sequence[Visit]) -> Standout:
    stars = [visit.stars for visit in visits if visit.stars]
    predicted = [visit.predicted for visit in visits if visit.predicted is not None]
    mean = fmean(predicted) if predicted else None
    return Standout(visits[0].name, fmean(stars) if stars else 0.0, len(stars), mean)


def _merit(place: Standout) -> float:
    """Its stars, allowing for how few gave them, as in a server's favourites."""
    total = place.stars * place.ratings + TALLY_PRIOR_STARS * TALLY_PRIOR_WEIGHT
    return total / (place.ratings + TALLY_PRIOR_WEIGHT) if place.ratings else 0.0


def _surprise(place: Standout) -> float:
    return abs(place.stars - (place.predicted or place.stars))
