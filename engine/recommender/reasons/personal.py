"""Reasons that come from the member's own ratings and tastes, and from their server."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from engine.core.arrays import Ints
from engine.core.dataset import LIKED_STARS
from engine.core.places import Place
from engine.models.base import Explanation
from engine.recommender.profile import Profile
from engine.recommender.reasons.kinds import PERSONAL, Reason

# Stars that a part of a prediction must add, or take, to be given as the reason. A list shows the
# best places, so a small drop is not why one of them is there.
LIFT_WORTH_SAYING = 0.06
DROP_WORTH_SAYING = 0.15
PROMISING = 3.5
"""No lift is a reason for a place that is predicted lower than this."""
LEAST_FANS = 5
_FAVOURITES = 8
_FANS_DIFFER = 0.15
"""Stars between what fans and everyone gave a place, from which the fans' view is news."""


class PersonalReasons:
    """Finds one member's own reasons, for the places of one page."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._view, self._facts = profile, profile.view, profile.facts

    def of(self, row: int, parts: Explanation) -> Iterator[Reason]:
        def worth_saying(effect: float) -> bool:
            lifts = effect >= LIFT_WORTH_SAYING and parts.predicted >= PROMISING
            return lifts or effect <= -DROP_WORTH_SAYING

        place = self._view.place(row)
        for effect, rated in zip(parts.effects[:4].tolist(), parts.rated[:4].tolist(), strict=True):
            other, stars = self._view.place(rated), self._profile.ratings[rated].stars
            agrees = (effect > 0) == (stars >= LIKED_STARS)
            if rated != row and worth_saying(effect) and agrees and _alike(place, other):
                yield Reason("rating", PERSONAL + 0.3 + 3 * abs(effect), effect, other, stars)
        if worth_saying(parts.server):
            yield Reason("server", PERSONAL + 0.5 + 3 * abs(parts.server), parts.server)
        if worth_saying(parts.stated):
            yield Reason("stated", PERSONAL + abs(parts.stated), parts.stated)
        if row < len(self._view.catalogue) and row not in self._profile.ratings:
            yield from self._fans(row, parts.predicted)

    def _fans(self, row: int, predicted: float) -> Iterator[Reason]:
        """What the fans of a favourite of the same kind gave it, and those of all favourites."""
        if not self._favourites or len((raters := self._facts.raters(row)).stars) < LEAST_FANS:
            return
        place = self._view.place(row)
        groups: list[tuple[Place | None, Ints]] = [(None, self._kindred)]
        for favourite, (other, cuisines) in self._favourites.items():
            if _same_chain(place, other) or not cuisines.isdisjoint(place.categories):
                groups.insert(0, (other, self._fans_of(favourite)))
                break
        for named, fans in groups:
            if len(fans) < LEAST_FANS or len(given := raters.given_by(fans)) < LEAST_FANS:
                continue
            stars = float(given.sum()) / len(given)
            gain = (stars - raters.mean) * (1 if predicted >= PROMISING else -1)
            if gain >= 0 and (
                stars >= LIKED_STARS if predicted >= PROMISING else stars < PROMISING
            ):
                merit = PERSONAL + gain + 0.2 * bool(named) if gain >= _FANS_DIFFER else 1.2
                yield Reason("fans", merit, place=named, stars=stars, count=len(given))

    def _fans_of(self, *rows: int) -> Ints:
        return self._facts.fans(rows, self._profile.history.reviewer)

    @cached_property
    def _favourites(self) -> dict[int, tuple[Place, frozenset[str]]]:
        """The catalogue's places that they rated highest, the latest first, with their cuisines."""
        ratings, known = self._profile.ratings, len(self._view.catalogue)
        liked = [
            row for row in reversed(ratings) if row < known and ratings[row].stars >= LIKED_STARS
        ]
        best = sorted(liked, key=lambda row: -ratings[row].stars)[:_FAVOURITES]
        return {row: (place := self._view.place(row), frozenset(place.cuisines)) for row in best}

    @cached_property
    def _kindred(self) -> Ints:
        """The reviewers who like at least two of their favourites."""
        several = len(self._favourites) > 1
        return self._fans_of(*self._favourites) if several else np.empty(0, dtype=np.int32)


def _alike(one: Place, other: Place) -> bool:
    """Whether a person would see why their opinion of one bears on the other."""
    return _same_chain(one, other) or not set(one.cuisines).isdisjoint(other.categories)


def _same_chain(one: Place, other: Place) -> bool:
    return bool(one.chain) and one.chain == other.chain
