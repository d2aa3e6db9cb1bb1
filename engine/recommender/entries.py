"""A place as it appears in one member's list: their prediction, and what tells it from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.core.places import Place
from engine.recommender.profile import Profile, rows_of
from engine.recommender.reasons.chooser import choose_dishes, choose_reasons
from engine.recommender.reasons.kinds import Reason


@dataclass(frozen=True, slots=True)
class Entry:
    row: int
    place: Place
    predicted: float
    closed: bool
    rated: float | None
    reason: Reason | None = None
    distance_km: float | None = None
    branches: int = 1
    """How many branches of its chain passed the search."""
    dishes: tuple[str, ...] = ()
    """What it is known for, and most places on its page are not."""


def entries(profile: Profile, rows: Sequence[int]) -> list[Entry]:
    """The entries of these rows, without reasons, which are slow to work out."""
    predicted = profile.scorer.predict(rows_of(rows)).tolist() if rows else []
    return [_entry(profile, row, stars) for row, stars in zip(rows, predicted, strict=True)]


def reasoned_entries(profile: Profile, rows: Sequence[int]) -> list[Entry]:
    """The entries of one page, each with the reason and the dishes that best tell it apart."""
    if not rows:
        return []
    explanations = profile.scorer.explain(rows_of(rows))
    reasons = choose_reasons(profile, rows, explanations)
    dishes = choose_dishes(profile.facts.reviews, rows)
    return [
        replace(_entry(profile, row, parts.predicted), reason=reason, dishes=known)
        for row, parts, reason, known in zip(rows, explanations, reasons, dishes, strict=True)
    ]


def _entry(profile: Profile, row: int, predicted: float) -> Entry:
    rated = profile.ratings[row].stars if row in profile.ratings else None
    return Entry(row, profile.view.place(row), predicted, profile.view.is_closed(row), rated)
