"""The moods that are worked out from ratings, review counts and chains."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.search.index import Scope
from engine.search.subject import Evidence

_WELL_RATED = 4.0
_FEWEST_REVIEWS = 8
"""An average of fewer reviews than this is mostly luck."""
_FEW_REVIEWS = 30
_SAMPLE = 2000
_STARS_A_DOUBLING = 0.25
_LUCK = 1.5
"""The most stars that chance adds to a surprise."""


@dataclass(frozen=True, slots=True)
class Shortlist:
    passes: Bools
    stars: Floats | None = None
    evidence: Evidence | None = None
    note: str = ""


def _independent(scope: Scope) -> Shortlist:
    return Shortlist(scope.column(lambda part: part.catalogue.chain < 0))


def _small(scope: Scope) -> Shortlist:
    reviews = scope.column(lambda part: part.catalogue.review_count)
    cheap = scope.details(lambda part: part.catalogue.price) <= 1
    passes = _independent(scope).passes & cheap & (reviews <= _review_count(scope, 85))
    return Shortlist(passes, evidence=lambda _: "Independent, and not widely known")


def _gem(scope: Scope) -> Shortlist:
    reviews = scope.column(lambda part: part.catalogue.review_count)
    average = scope.column(lambda part: part.catalogue.average)
    few = (reviews >= _FEWEST_REVIEWS) & (reviews <= _review_count(scope, 70))
    return Shortlist(
        _independent(scope).passes & few & (average >= _WELL_RATED),
        evidence=lambda row: f"Averages {average[row]:.1f} from only {reviews[row]:,} reviews",
    )


def _famous(scope: Scope) -> Shortlist:
    reviews = scope.column(lambda part: part.catalogue.review_count)
    return Shortlist(
        reviews >= _review_count(scope, 70),
        _STARS_A_DOUBLING * np.log2(1 + np.maximum(reviews, 0), dtype=np.float32),
        lambda row: f"Reviewed {reviews[row]:,} times",
    )


def _random(scope: Scope) -> Shortlist:
    poor = scope.column(lambda part: part.catalogue.average) < _WELL_RATED
    # The same draw for a minute, so that turning the page does not deal again.
    dice = np.random.default_rng(int(scope.asker.now.timestamp()) // 60)
    return Shortlist(
        ~poor & _independent(scope).passes & ~scope.mask(scope.asker.rated),
        _LUCK * dice.random(len(poor), dtype=np.float32),
        note="Drawn at random from the well-rated places that you have not rated.",
    )


def _different(scope: Scope) -> Shortlist:
    view, rated = scope.asker.view, scope.asker.rated
    tried = {name for row in rated.tolist() for name in view.place(row).cuisines}
    note = "Less common cuisines, apart from any that you have rated."
    return Shortlist(~scope.in_categories(tuple(sorted(tried))) & ~scope.mask(rated), note=note)


def _recent(scope: Scope) -> Shortlist:
    note = "This data does not say when places opened. These are places that you have not rated."
    return Shortlist(~scope.mask(scope.asker.rated), note=note)


def _review_count(scope: Scope, percentile: int) -> float:
    """The review count that this share of places stay within, or a few if that is more."""
    counts = scope.main.catalogue.review_count
    sample = np.sort(counts[:: 1 + len(counts) // _SAMPLE])
    return max(_FEW_REVIEWS, int(sample[len(sample) * percentile // 100]) if len(sample) else 0)


RULES: dict[str, Callable[[Scope], Shortlist]] = {
    "independent": _independent,
    "small": _small,
    "gem": _gem,
    "famous": _famous,
    "random": _random,
    "different": _different,
    "recent": _recent,
}
