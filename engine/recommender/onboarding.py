"""What to ask a new member."""

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.places import BROAD_CATEGORIES
from engine.recommender.profile import Profile, rows_of
from engine.search.results import Found


def common_cuisines(catalogue: Catalogue, metro: str | None, count: int) -> list[str]:
    """The categories with the most open places in a metro area, in alphabetical order."""
    counted = ~catalogue.closed
    if metro in catalogue.metros:
        counted &= catalogue.metro == catalogue.metros.index(metro)
    sizes = np.asarray(counted.astype(np.float32) @ catalogue.membership)
    ranked = (catalogue.categories[i] for i in np.argsort(-sizes, kind="stable") if sizes[i])
    return sorted([name for name in ranked if name not in BROAD_CATEGORIES][:count])


def questions(found: Found, profile: Profile, count: int) -> list[int]:
    """Places among those found that they have likely visited, and whose rating would tell most."""
    skipped = (profile.view.row_of(place_id) for place_id in profile.preferences.skipped)
    known = rows_of(row for row in skipped if row is not None)
    chosen: list[int] = profile.scorer.questions(found.rows, known, count).tolist()
    return chosen
