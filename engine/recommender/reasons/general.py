"""Reasons that hold for anyone: a place's standing, its ratings, and what it offers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from engine.core.catalogue import View
from engine.recommender.reasons.facts import PlaceFacts
from engine.recommender.reasons.kinds import Reason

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
        place, catalogued = self._view.place(row), row < len(self._view.catalogue)
        if catalogued:
            yield from self._standing(row)
            yield from self._facts.patterns(row)
        own = [name for name in _WORTH_A_TRIP if name in place.features]
        only_here = tuple(name for name in own if self._features[name] == 1)
        if only_here and not self._alone:
            yield Reason("features", 0.7, words=only_here[:2])
        if place.average is not None:
            yield Reason("average", 0.75 if place.average >= 4.5 else 0.3)
        elif self._alone and not (catalogued and len(self._facts.ratings(row))):
            yield Reason("unrated", 0.8)

    def _standing(self, row: int) -> Iterator[Reason]:
        catalogue = self._view.catalogue
        for cuisine in catalogue.places[row].cuisines[:2]:  # Those that its row shows.
            leaders = self._facts.leaders(cuisine, int(catalogue.metro[row]))
            among = 0.1 * math.log1p(leaders.places)
            if row in leaders.best:
                kind: Literal["joint best", "best"] = "joint best" if leaders.tied else "best"
                yield Reason(kind, 1.3 + among, count=leaders.places, words=(cuisine,))
            if row == leaders.busiest:
                yield Reason("busiest", 1.0 + among, count=leaders.places, words=(cuisine,))
