"""A place as it appears in one member's list: their prediction, and the main reason for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.core.places import Place
from engine.models.base import Explanation
from engine.recommender.profile import Profile, rows_of

# Stars that a part of a prediction must add, or take, to be given as the reason. A list shows the
# best places, so a small drop is not why one of them is there.
LIFT_WORTH_SAYING = 0.03
DROP_WORTH_SAYING = 0.15
MOST_REPEATS = 2
"""Rows of one page that may cite the same rating."""


@dataclass(frozen=True, slots=True)
class Reason:
    kind: Literal["rating", "stated", "company", "crowd"]
    """One of their ratings; a cuisine that they named; a liked place whose regulars also go here;
    or nothing personal."""
    effect: float = 0.0
    """The stars that this part adds; for the crowd, what a stranger is predicted to give."""
    place: Place | None = None
    stars: float | None = None
    """What they gave `place`."""
    liking: float = 0.0
    """For the crowd, their chance of giving 4 or 5 stars."""


@dataclass(frozen=True, slots=True)
class Entry:
    row: int
    place: Place
    predicted: float
    closed: bool
    rated: float | None
    reason: Reason | None = None
    distance_km: float | None = None
    mentions: int = 0
    branches: int = 1
    """How many branches of its chain passed the search."""


def entries(profile: Profile, rows: Sequence[int]) -> list[Entry]:
    """The entries of these rows, without reasons, which are slow to work out."""
    predicted = profile.scorer.predict(rows_of(rows)).tolist() if rows else []
    return [_entry(profile, row, stars) for row, stars in zip(rows, predicted, strict=True)]


def reasoned_entries(profile: Profile, rows: Sequence[int]) -> list[Entry]:
    """The entries of these rows, each with the main reason for its prediction."""
    if not rows:
        return []
    scorer, asked = profile.scorer, rows_of(rows)
    explanations = scorer.explain(asked)
    # Most rows have a reason before these two are needed.
    neighbors: list[int] = []
    liking: list[float] = []

    def reasons(at: int, parts: Explanation) -> Iterator[Reason]:
        yield from _personal_reasons(profile, rows[at], parts)
        if not neighbors:
            neighbors.extend(scorer.liked_neighbors(asked).tolist())
        if (liked := neighbors[at]) not in (-1, rows[at]):
            yield Reason("company", 0.0, profile.view.place(liked), profile.ratings[liked].stars)
        if not liking:
            predicted = np.array([explanation.predicted for explanation in explanations])
            liking.extend(scorer.chances(asked, predicted)[:, 3:].sum(axis=1).tolist())
        yield Reason("crowd", parts.crowd, liking=liking[at])

    shown, cited = [], Counter[str]()
    for at, parts in enumerate(explanations):
        reason = next(
            r for r in reasons(at, parts) if r.place is None or cited[r.place.id] < MOST_REPEATS
        )
        if reason.place:
            cited[reason.place.id] += 1
        shown.append(_entry(profile, rows[at], parts.predicted, reason))
    return shown


def _entry(profile: Profile, row: int, predicted: float, reason: Reason | None = None) -> Entry:
    rated = profile.ratings[row].stars if row in profile.ratings else None
    return Entry(
        row, profile.view.place(row), predicted, profile.view.is_closed(row), rated, reason
    )


def _personal_reasons(profile: Profile, row: int, parts: Explanation) -> Iterator[Reason]:
    """The parts of the explanation that `!why` shows in full, the largest first."""
    largest = zip(parts.effects[:4].tolist(), parts.rated[:4].tolist(), strict=True)
    for effect, rated in sorted([(parts.stated, -1), *largest], key=lambda part: -abs(part[0])):
        if rated == row or -DROP_WORTH_SAYING < effect < LIFT_WORTH_SAYING:
            continue
        if rated < 0:
            yield Reason("stated", effect)
        else:
            yield Reason("rating", effect, profile.view.place(rated), profile.ratings[rated].stars)
