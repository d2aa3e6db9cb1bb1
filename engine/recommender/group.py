"""Choosing for several people at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.ranking.top import one_per_chain
from engine.ranking.weights import CONTENT_STARS, STARS_WEIGHT, WANTED_STARS
from engine.recommender.entries import Entry
from engine.recommender.ordering import known_distance, situation
from engine.recommender.profile import Profile
from engine.search.results import Asker, Found, Standing

CONTENDERS = 300
"""Places that are scored for everyone. A longer list is first cut by a cheaper measure."""
_TIER_STEP = 1e6


@dataclass(frozen=True, slots=True)
class Choice:
    entry: Entry
    """With the lowest prediction, and nothing of anyone's ratings."""
    predicted: tuple[float, ...]
    """For each person, in order."""
    wanted: bool


def joint_asker(asker: Asker, profiles: Sequence[Profile]) -> Asker:
    """Everyone's diet and the tightest budget, from the first person's metro area if the server
    has none. `somewhere new` means new to all."""
    diets = dict.fromkeys(diet for profile in profiles for diet in profile.preferences.diets)
    budgets = [p.preferences.budget for p in profiles if p.preferences.budget is not None]
    home = profiles[0].preferences.home
    elsewhere = home and asker.area and home.metro != asker.area.metro
    return replace(
        asker,
        home=None if elsewhere else home,
        private=False,
        rated=np.unique(np.concatenate([profile.history.places for profile in profiles])),
        standing=Standing(tuple(diets), min(budgets, default=None)),
    )


def shortlist(found: Found, profiles: Sequence[Profile], count: int) -> list[Choice]:
    """The places where the least happy person is happiest, among those the group might go to.

    score = 4 x (lowest prediction, up to 4.3, + 0.4 if anyone wants to try it) + mean appeal

    A place that anyone disliked is out. All profiles must share one view.
    """
    view = profiles[0].view
    flags = np.zeros(len(view), dtype=np.int8)
    flags[[row for profile in profiles for row in profile.wants]] = 1
    flags[np.concatenate([profile.disliked for profile in profiles])] = -1
    flags = flags[found.rows]
    if not (flags >= 0).any():
        return []
    context = situation(found) - _TIER_STEP * found.tier
    kept = _contenders(found, profiles, flags, context)
    rows, wanted = found.rows[kept], flags[kept] > 0
    predicted = np.array([profile.scorer.predict(rows) for profile in profiles])
    appeal = np.mean([profile.rank_score(rows) for profile in profiles], axis=0)
    least = np.minimum(predicted.min(axis=0), CONTENT_STARS)
    score = STARS_WEIGHT * (least + WANTED_STARS * wanted) + appeal + context[kept]
    choices = []
    for index in islice(one_per_chain(-score, view.column("chain", rows)), count):
        row, each = int(rows[index]), tuple(predicted[:, index].tolist())
        entry = Entry(
            row=row,
            place=view.place(row),
            predicted=min(each),
            closed=view.is_closed(row),
            rated=None,
            distance_km=known_distance(found, int(kept[index])),
        )
        choices.append(Choice(entry, each, bool(wanted[index])))
    return choices


def _contenders(found: Found, profiles: Sequence[Profile], flags: Ints, context: Floats) -> Ints:
    """Indices into the rows found: the wanted ones, and the best for the best-known member."""
    allowed = np.flatnonzero(flags >= 0)
    if len(allowed) <= CONTENDERS:
        return allowed
    guide = max(profiles, key=lambda profile: len(profile.ratings))
    rough = guide.scorer.rank_score(found.rows[allowed]) + context[allowed]
    best = allowed[np.argpartition(-rough, CONTENDERS)[:CONTENDERS]]
    return np.union1d(best, np.flatnonzero(flags > 0))
