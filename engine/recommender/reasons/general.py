"""Reasons that hold for anyone: a place's standing, how its ratings fall, and what it offers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from engine.core.catalogue import View
from engine.core.dataset import LIKED_STARS, Ratings
from engine.recommender.reasons.facts import PlaceFacts
from engine.recommender.reasons.kinds import PERSONAL, Reason

LEAST_RATINGS = 5
_ENOUGH_FOR_A_PATTERN = 15
_LATEST = 20
_CHANGE = 3.0
"""Standard errors between a place's latest ratings and the rest, from which it has changed."""
_WORTH_A_TRIP = (
    "live music",
    "romantic",
    "outdoor seating",
    "dogs allowed",
    "happy hour",
    "quiet",
    "vegan",
    "halal",
    "kosher",
    "gluten free",
    "good for kids",
    "drive-through",
)


class GeneralReasons:
    """For the places of one page."""

    def __init__(self, facts: PlaceFacts, view: View, rows: Sequence[int]) -> None:
        self._facts, self._view = facts, view
        self._features = Counter(name for row in rows for name in view.place(row).features)
        self._alone = len(rows) == 1

    def of(self, row: int) -> Iterator[Reason]:
        place, rated = self._view.place(row), False
        if row < len(self._view.catalogue):
            ratings = self._facts.ratings(row)
            rated = len(ratings) > 0
            yield from self._standing(row)
            yield from _spread(ratings)
            yield from trend(ratings)
        own = [name for name in _WORTH_A_TRIP if name in place.features]
        if only_here := tuple(name for name in own if self._features[name] == 1):
            yield Reason("features", 0.7, words=only_here[:2])
        if place.average is not None:
            yield Reason("average", 0.3)
        elif self._alone and not rated:
            yield Reason("unrated", 0.8)

    def _standing(self, row: int) -> Iterator[Reason]:
        catalogue = self._view.catalogue
        for cuisine in catalogue.places[row].cuisines[:3]:
            leaders = self._facts.leaders(cuisine, int(catalogue.metro[row]))
            among = 0.1 * float(np.log1p(leaders.places))
            if row in leaders.best:
                kind: Literal["joint best", "best"] = "joint best" if leaders.tied else "best"
                yield Reason(kind, 1.3 + among, count=leaders.places, words=(cuisine,))
            if row == leaders.busiest:
                yield Reason("busiest", 1.0 + among, count=leaders.places, words=(cuisine,))


def _spread(ratings: Ratings) -> Iterator[Reason]:
    if (count := len(ratings)) < LEAST_RATINGS:
        return
    stars = ratings.stars
    loved, liked, panned = (
        np.count_nonzero(which) / count for which in (stars == 5, stars >= LIKED_STARS, stars <= 2)
    )
    if panned >= 0.5:
        yield Reason("panned", PERSONAL + panned, count=count, share=panned)
    elif min(panned, loved) >= 0.25 and count >= _ENOUGH_FOR_A_PATTERN:
        yield Reason("divisive", 1.2, count=count, share=panned)
    elif liked >= 0.75:
        yield Reason("liked", 0.8 + 3 * (liked - 0.75), count=count, share=liked)
    if loved >= 0.45:
        yield Reason("loved", 1.0 + 1.5 * (loved - 0.45), count=count, share=loved)


def trend(ratings: Ratings) -> Iterator[Reason]:
    """A reason, if the latest ratings differ from the rest by more than chance."""
    if len(ratings) < 2 * _LATEST or not ratings.day.all():
        return
    stars = ratings.stars[np.argsort(ratings.day, kind="stable")]
    latest, earlier = float(stars[-_LATEST:].mean()), stars[:-_LATEST]
    change = latest - float(earlier.mean())
    matters = latest >= LIKED_STARS if change > 0 else latest < LIKED_STARS - 0.5
    if matters and abs(change) > _CHANGE * stars.std() * np.sqrt(1 / _LATEST + 1 / len(earlier)):
        yield Reason("lately", 1.6, effect=change, stars=latest, count=_LATEST)
