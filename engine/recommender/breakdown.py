"""An explanation cut down to a few parts that add up exactly, as shown to two decimals."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.recommender.profile import Profile, rows_of

CITED = 3
_WORTH_SAYING = 0.05


@dataclass(frozen=True, slots=True)
class Part:
    kind: Literal["server", "generosity", "stated", "rating", "others", "limit"]
    stars: float
    row: int = -1
    """The place of the rating that is cited."""


@dataclass(frozen=True, slots=True)
class Breakdown:
    predicted: float
    crowd: float
    parts: list[Part]
    chances: list[float]
    """The chances of 1 to 5 stars."""

    @property
    def main(self) -> Part | None:
        """The part that moves the prediction furthest from the crowd's, if any moves it much.

        Generosity comes last, as it moves every place alike.
        """
        parts = (p for p in self.parts if p.kind != "limit" and abs(p.stars) >= _WORTH_SAYING)
        return max(parts, key=lambda p: (p.kind != "generosity", abs(p.stars)), default=None)


def break_down(profile: Profile, row: int) -> Breakdown:
    """Why the member's prediction for a place is what it is."""
    rows = rows_of([row])
    (whole,) = profile.scorer.explain(rows)
    cited = zip(whole.rated[:CITED].tolist(), whole.effects[:CITED].tolist(), strict=True)
    exact = [
        Part("server", whole.server),
        Part("generosity", whole.generosity),
        Part("stated", whole.stated),
        *(Part("rating", effect, rated) for rated, effect in cited),
        Part("others", float(whole.effects[CITED:].sum())),
        Part("limit", whole.limit),
    ]
    # Rounding the running total, and not each part, keeps the sum right.
    parts, total = [], whole.crowd
    for part in exact:
        step = round(round(total + part.stars, 2) - round(total, 2), 2)
        total += part.stars
        if step:
            parts.append(replace(part, stars=step))
    chances = profile.scorer.chances(rows, np.array([whole.predicted]))[0].tolist()
    return Breakdown(round(total, 2), round(whole.crowd, 2), parts, chances)
