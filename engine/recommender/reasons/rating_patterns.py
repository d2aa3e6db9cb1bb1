"""Reasons that lie in how a place's ratings fall. Ratings come oldest first."""

from collections.abc import Iterator

import numpy as np

from engine.core.dataset import LIKED_STARS, Ratings
from engine.recommender.reasons.kinds import PERSONAL, Reason

LEAST_RATINGS = 5
_ENOUGH_FOR_A_PATTERN = 15
_LATEST = 20
_CHANGE = 3.0
"""Standard errors between a place's latest ratings and the rest, from which it has changed."""


def spread(ratings: Ratings) -> Iterator[Reason]:
    """Reasons from the shares of high and low ratings."""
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
    if len(ratings) < 2 * _LATEST or not ratings.day[0]:
        return
    stars = ratings.stars
    latest, earlier = float(stars[-_LATEST:].mean()), stars[:-_LATEST]
    change = latest - float(earlier.mean())
    matters = latest >= LIKED_STARS if change > 0 else latest < LIKED_STARS - 0.5
    if matters and abs(change) > _CHANGE * stars.std() * np.sqrt(1 / _LATEST + 1 / len(earlier)):
        yield Reason("lately", 1.6, effect=change, stars=latest, count=_LATEST)
