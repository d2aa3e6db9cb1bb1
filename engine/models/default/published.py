"""What a catalogue's published averages add to the ratings that it holds."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.dataset import Dataset
from engine.core.matrices import sum_by
from engine.models.scales import Scales

RATING_VARIANCE = 1.4
DRIFT_VARIANCE = 0.01
"""The error that remains however many reviews there are, as reviewers differ from members."""
ASSUMED_COUNT = 5
"""The reviews behind an average that comes with no count."""
RECOMPUTED_SHARE = 0.99
MIN_TO_COMPARE = 30


@dataclass(frozen=True, slots=True)
class UnseenReviews:
    """For each place, the reviews that its source counts and the catalogue does not hold."""

    count: Floats
    mean: Floats
    """On the scale of its own source."""
    precision: Floats
    """1 / the variance of `mean` as a measure of the place; 0 where nothing is known."""


def unseen_reviews(data: Dataset) -> UnseenReviews:
    """Take the held ratings out of each published average, so that none counts twice.

    With N published reviews of average a, of which we hold n that sum to S, the other N - n have
    the mean (a N - S) / (N - n). Rounding in a is magnified by N / (N - n).
    """
    catalogue, ratings = data.catalogue, data.ratings
    held = np.bincount(ratings.place, minlength=len(catalogue))
    held_sum = sum_by(ratings.place, ratings.stars, len(catalogue))
    known = np.isfinite(catalogue.average)
    average = np.where(known, catalogue.average, 0)
    uncounted = known & (catalogue.review_count == 0) & (held == 0)
    published = np.where(uncounted, ASSUMED_COUNT, catalogue.review_count).astype(np.float64)
    count = np.maximum(published - held, 0)

    source = Scales.of(catalogue).source
    step = np.where(np.isin(source, source[average * 2 != np.rint(average * 2)]), 0.1, 0.5)
    divisor = np.maximum(count, 1)
    # A published 5 was rounded up to, and a 1 down to.
    mean = (np.clip(average, 1 + step / 4, 5 - step / 4) * published - held_sum) / divisor
    rounding = step * published / divisor
    variance = RATING_VARIANCE / divisor + rounding**2 / 12 + DRIFT_VARIANCE

    # A mean that no stars could have shows that the average is not over those reviews.
    usable = known & (count > 0) & (np.abs(mean - 3) <= 2 + rounding / 2)
    agrees = np.abs(average - held_sum / np.maximum(held, 1)) <= step / 2 + 1e-6
    if _recomputed(agrees[known & (held > 0) & (count > 0)]):
        usable &= held == 0
    return UnseenReviews(count, np.where(usable, mean, 0), np.where(usable, 1 / variance, 0))


def _recomputed(agrees: Bools) -> bool:
    """Whether the averages are just those of the held ratings, whatever the counts claim."""
    return len(agrees) >= MIN_TO_COMPARE and bool(agrees.mean() >= RECOMPUTED_SHARE)
