"""What a table may know of a member who does not share: averages, and no single rating.

Their full predictions would not do, even with each place's own rating left out. Anyone can page
through a table's places, and would read a rating off the gap between one place and those like it.
"""

from collections import Counter, defaultdict
from statistics import fmean

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.tables import BroadTaste
from engine.models.default.posterior import STATED_STARS
from engine.recommender.profile import Profile

FEWEST_RATINGS = 3
"""In any average. No rating is in two cuisines' averages, whose difference would give it away."""
STEP_STARS = 0.2
"""Averages are rounded to this, which blurs what one rating adds between two tables."""
MOST_CUISINES = 30
"""Of the rated ones, of the liked ones and of the disliked ones."""
_DAMPING = 6
"""Each average is pulled in as if by this many unsurprising ratings."""
_REST = ""


def broad_taste(profile: Profile, stranger: Profile) -> BroadTaste:
    groups = _surprises(profile, stranger)
    every = [surprise for group in groups.values() for surprise in group]
    usual = sum(every) / (len(every) + _DAMPING)
    cuisines = {
        name: (sum(group) + _DAMPING * usual) / (len(group) + _DAMPING)
        for name, group in groups.items()
        if name != _REST
    }
    for names, sign in ((profile.preferences.liked, 1), (profile.preferences.disliked, -1)):
        for name in names[:MOST_CUISINES]:
            cuisines[name] = cuisines.get(name, usual) + sign * STATED_STARS
    return BroadTaste(_rounded(usual), {name: _rounded(by) for name, by in cuisines.items()})


def broad_predictions(taste: BroadTaste, stranger: Profile, rows: Ints) -> Floats:
    def above(row: int) -> float:
        cuisines = (name for name in stranger.view.place(row).cuisines if name in taste.cuisines)
        return fmean([taste.cuisines[name] for name in cuisines] or [taste.usual])

    shifts = [above(row) for row in rows.tolist()] if taste.cuisines else taste.usual
    return np.asarray(stranger.scorer.predict(rows) + shifts).clip(1, 5)


def _surprises(profile: Profile, stranger: Profile) -> dict[str, list[float]]:
    """Their stars less a stranger's prediction, by each place's most rated cuisine."""
    rows, stars = profile.history.places, profile.history.stars
    kinds = [profile.view.place(row).cuisines for row in rows.tolist()]
    counts = Counter(name for cuisines in kinds for name in cuisines)
    mains = [max(cuisines, key=counts.__getitem__, default=_REST) for cuisines in kinds]
    commonest = Counter(mains).most_common(MOST_CUISINES)
    named = {name for name, count in commonest if count >= FEWEST_RATINGS}
    groups = defaultdict(list)
    for main, surprise in zip(mains, (stars - stranger.scorer.predict(rows)).tolist(), strict=True):
        groups[main if main in named else _REST].append(surprise)
    return {name: group for name, group in groups.items() if len(group) >= FEWEST_RATINGS}


def _rounded(stars: float) -> float:
    return round(round(stars / STEP_STARS) * STEP_STARS, 1)
