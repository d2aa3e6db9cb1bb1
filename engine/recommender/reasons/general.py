"""Reasons that hold for anyone: a place's standing, its ratings, and what it offers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from engine.core.catalogue import View
from engine.recommender.reasons.kinds import Reason
from engine.recommender.reasons.place_facts import LEAST_REVIEWS, PlaceFacts

_WORTH_A_TRIP = (
    *("live music", "romantic", "outdoor seating", "dogs allowed", "happy hour", "quiet"),
    *("vegan", "halal", "kosher", "gluten free", "good for kids", "drive-through"),
)
_WORTH_A_TIE = 15
"""Places. Among fewer, to share the highest average says little."""


class GeneralReasons:
    """Finds the reasons that hold for anyone, for the places of one page."""

    def __init__(self, facts: PlaceFacts, view: View, rows: Sequence[int]) -> None:
        self._facts, self._view = facts, view
        self._features = Counter(name for row in rows for name in view.place(row).features)
        self._categories = Counter(name for row in rows for name in view.place(row).categories)
        self._rows, self._alone = len(rows), len(rows) == 1

    def of(self, row: int) -> Iterator[Reason]:
        place, catalogued = self._view.place(row), row < len(self._view.catalogue)
        if catalogued:
            yield from self._standing(row)
            yield from self._facts.raters(row).patterns
        own = [name for name in _WORTH_A_TRIP if name in place.features]
        only_here = tuple(name for name in own if self._features[name] == 1)
        if only_here and not self._alone:
            yield Reason("features", 0.7, words=only_here[:2])
        if place.average is not None and place.review_count >= LEAST_REVIEWS:
            yield Reason("average", 0.75 if place.average >= 4.5 else 0.3)

    def _standing(self, row: int) -> Iterator[Reason]:
        catalogue = self._view.catalogue
        for cuisine in self._shown(catalogue.places[row].cuisines):
            leaders = self._facts.leaders(cuisine, int(catalogue.metro[row]))
            among = 0.1 * math.log1p(leaders.places)
            if row in leaders.best and (leaders.places >= _WORTH_A_TIE or not leaders.tied):
                kind: Literal["joint best", "best"] = "joint best" if leaders.tied else "best"
                yield Reason(kind, 1.3 + among, count=leaders.places, words=(cuisine,))
            if row == leaders.busiest:
                yield Reason("busiest", 1.0 + among, count=leaders.places, words=(cuisine,))

    def _shown(self, cuisines: Sequence[str]) -> Sequence[str]:
        """The cuisines that a row is sure to show.

        It shows two, and first those that were searched for, which the whole page has.
        """
        if len(cuisines) <= 2 or self._alone:
            return cuisines[:2]
        shared = [name for name in cuisines if self._categories[name] == self._rows]
        return list(dict.fromkeys([*shared[:1], cuisines[0]]))
