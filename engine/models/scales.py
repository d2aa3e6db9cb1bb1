"""Comparing the averages and review counts of different sources.

A Google 4.3 is not a Yelp 4.3. The default model learns on the scale of the *main source*, the one
with the most averages. Another source's averages are mapped onto it so that the means and the
spreads agree, and its review counts so that their typical sizes do. Lists are ordered on the
*common scale*, which is the main source's unless that is more generous than Yelp, and then Yelp's.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.matrices import sum_by
from engine.sources.registry import SOURCES

YELP_MEAN = 3.55
SPREAD_PER_HEADROOM = 0.55
"""Averages spread by about this share of the gap between their mean and 5."""
USUAL_WEIGHT = 30
"""How many of a source's own averages the usual mean and spread are worth."""
DAMPING_REVIEWS = 5


@dataclass(frozen=True, slots=True)
class Scales:
    """Each place's scale: shown = intercept + slope x main. With no average it is the main one."""

    source: Ints
    """(places,): a number for the source of its average, or -1."""
    intercept: Floats
    slope: Floats
    review_worth: Floats
    """What one of its source's reviews counts for in fame."""
    to_common: tuple[float, float] = 0, 1
    """The intercept and the slope that take the main scale to the common one."""

    @classmethod
    def of(cls, catalogue: Catalogue) -> Self:
        (rated,) = np.isfinite(catalogue.average).nonzero()
        codes: dict[str, int] = {}
        own = [codes.setdefault(catalogue.places[row].source, len(codes)) for row in rated.tolist()]
        source = np.full(len(catalogue), -1)
        source[rated] = own
        if not codes:
            return cls(source, np.zeros(len(source)), np.ones(len(source)), np.ones(len(source)))
        code, average = source[rated], catalogue.average[rated]
        size = np.bincount(code)

        def damped(values: Floats, usual: Floats) -> Floats:
            return (sum_by(code, values, 0) + USUAL_WEIGHT * usual) / (size + USUAL_WEIGHT)

        usual = YELP_MEAN + np.array([SOURCES[name].generosity for name in codes])
        mean = damped(average, usual)
        variance = damped((average - mean[code]) ** 2, (SPREAD_PER_HEADROOM * (5 - usual)) ** 2)
        fame = np.log1p(catalogue.review_count[rated])
        typical = damped(fame, fame.mean())
        main = size.argmax()
        slope = np.sqrt(variance / variance[main])
        stretch = SPREAD_PER_HEADROOM * (5 - YELP_MEAN) / np.sqrt(variance[main])
        return cls(
            source,
            np.append(mean - slope * mean[main], 0)[source],
            np.append(slope, 1)[source],
            np.append(np.exp(typical[main] - typical), 1)[source],
            (YELP_MEAN - stretch * mean[main], stretch) if usual[main] > YELP_MEAN else (0, 1),
        )

    def main(self, shown: Floats) -> Floats:
        """One value for each place, taken from its own scale to the main one."""
        return (shown - self.intercept) / self.slope

    def shown(self, main: Floats) -> Floats:
        return self.intercept + self.slope * main


def average_ranks(catalogue: Catalogue) -> Floats:
    """(places,): the share of its source's places with a lower average, or NaN without one.

    Ties count half, and an average of few reviews is first drawn towards its source's mean.
    """
    ranks, scales = np.full(len(catalogue), np.nan), Scales.of(catalogue)
    for code in range(scales.source.max(initial=-1) + 1):
        (rows,) = (scales.source == code).nonzero()
        average, reviews = catalogue.average[rows], np.maximum(catalogue.review_count[rows], 1)
        damped = (average - average.mean()) * reviews / (reviews + DAMPING_REVIEWS)
        ordered = np.sort(damped)
        below, up_to = ordered.searchsorted(damped), ordered.searchsorted(damped, "right")
        ranks[rows] = (below + up_to) / (2 * len(rows))
    return ranks
