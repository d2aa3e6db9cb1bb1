"""Choosing for several people at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.members import Preferences
from engine.core.tables import BroadTaste
from engine.ranking.top import one_per_chain, top_n
from engine.ranking.weights import (
    CONTENT_STARS,
    PROMINENCE_WEIGHT,
    STARS_WEIGHT,
    TIER_STEP,
    WANTED_STARS,
)
from engine.recommender.entries import Entry
from engine.recommender.list_order import known_distance, situation, thrift_penalty
from engine.recommender.profile import Profile, rows_of
from engine.recommender.together.broad_taste import broad_predictions
from engine.search.results import Asker, Found, Standing

CONTENDERS = 300
"""Places that are scored for everyone. A longer list is first cut by a cheaper measure."""
FAMILIAR_STARS = 0.6
"""What a place loses if the whole table has been there."""


@dataclass(frozen=True, slots=True)
class Shortlisted:
    entry: Entry
    """With the lowest prediction, and nothing of anyone's ratings."""
    predicted: tuple[float, ...]
    """For each person, in order."""
    wanted: bool
    personal: bool = False
    """Someone's own taste has gone into the predictions."""


@dataclass(frozen=True, slots=True)
class Diner:
    """All that a table may use of one person. Whatever shapes a public list can be read off it."""

    predict: Callable[[Ints], Floats]
    """Their predictions, which the table shows."""
    public: Profile
    """Their profile if they share, and otherwise a stranger's."""
    needs: Standing
    """Their diet and budget, if they share or have agreed to this."""
    has_taste: bool = True
    """Their predictions may differ from a stranger's."""

    @classmethod
    def sharer(cls, profile: Profile) -> Self:
        preferences = profile.preferences
        has_taste = bool(profile.ratings or preferences.liked or preferences.disliked)
        return cls(profile.scorer.predict, profile, _needs(preferences), has_taste)

    @classmethod
    def private(cls, taste: BroadTaste, preferences: Preferences, stranger: Profile) -> Self:
        """Someone who does not share. It is given none of their ratings, so it can show none."""
        needs = _needs(preferences) if preferences.at_tables else Standing()
        public = replace(stranger, preferences=Preferences(hidden=preferences.hidden))
        return cls(
            partial(broad_predictions, taste, stranger), public, needs, taste != BroadTaste()
        )


def _needs(preferences: Preferences) -> Standing:
    return Standing(preferences.diets, preferences.budget)


def joint_asker(asker: Asker, diners: Sequence[Diner]) -> Asker:
    """`asker` with everyone's diet and the tightest budget. `somewhere new` means new to all."""
    diets = dict.fromkeys(diet for diner in diners for diet in diner.needs.diets)
    budgets = [diner.needs.budget for diner in diners if diner.needs.budget is not None]
    elsewhere = asker.home and asker.area and asker.home.metro != asker.area.metro
    return replace(
        asker,
        home=None if elsewhere else asker.home,
        private=False,
        rated=np.unique(np.concatenate([diner.public.history.places for diner in diners])),
        standing=Standing(tuple(diets), min(budgets, default=None)),
    )


def shortlist(
    found: Found,
    diners: Sequence[Diner],
    count: int,
    been: Sequence[int] = (),
    vetoed: Sequence[int] = (),
) -> list[Shortlisted]:
    """The places where the least happy person is happiest, among those the group might go to.

    score = 6 x (lowest prediction, up to 4.3, + 0.4 if on a to-try list, - 0.6 x familiar)
        + mean visit score

    `familiar` is the share of the table known to have rated the place, or 1 if the server has
    lately `been` there. A place that a sharing member disliked is out, as are the `vetoed` and
    their chains. All must share one view.
    """
    profiles = [diner.public for diner in diners]
    view = profiles[0].view
    flags = np.zeros(len(view), dtype=np.int8)
    flags[[row for profile in profiles for row in profile.wants]] = 1
    flags[np.concatenate([profile.disliked for profile in profiles])] = -1
    flags[list(vetoed)] = -1
    flags = flags[found.rows]
    if vetoed:
        chains = view.column("chain", rows_of(vetoed))
        flags[np.isin(view.column("chain", found.rows), chains[chains >= 0])] = -1
    if not (flags >= 0).any():
        return []
    context = situation(found) - TIER_STEP * found.tier
    context = context + PROMINENCE_WEIGHT * profiles[0].facts.prominence(found.rows)
    kept = _contenders(found, profiles, flags, context)
    rows, wanted = found.rows[kept], flags[kept] > 0
    predicted = np.array([diner.predict(rows) for diner in diners])
    ranked = np.mean([_visit_score(profile, rows) for profile in profiles], axis=0)
    least = np.minimum(
        profiles[0].scorer.on_common_scale(rows, predicted.min(axis=0)), CONTENT_STARS
    )
    rated = np.mean([np.isin(rows, profile.history.places) for profile in profiles], axis=0)
    familiar = np.maximum(rated, np.isin(rows, been))
    stars = least + WANTED_STARS * wanted - FAMILIAR_STARS * familiar
    score = STARS_WEIGHT * stars + ranked + context[kept]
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
        choices.append(Shortlisted(entry, each, bool(wanted[index]), _is_personal(diners)))
    return choices


def choice_of(row: int, diners: Sequence[Diner]) -> Shortlisted:
    """One place, as a table's shortlist would show it."""
    view, rows = diners[0].public.view, np.array([row], dtype=np.int32)
    each = tuple(float(diner.predict(rows)[0]) for diner in diners)
    entry = Entry(row, view.place(row), min(each), view.is_closed(row), None)
    return Shortlisted(entry, each, False, _is_personal(diners))


def _is_personal(diners: Sequence[Diner]) -> bool:
    return any(diner.has_taste for diner in diners)


def _visit_score(profile: Profile, rows: Ints) -> Floats:
    price = profile.view.column("price", rows)
    return profile.scorer.visit_score(rows) - thrift_penalty(price, profile.preferences.thrift)


def _contenders(found: Found, profiles: Sequence[Profile], flags: Ints, context: Floats) -> Ints:
    """Indices into the rows found: the wanted ones, and the best for the best-known member."""
    if len(found.rows) <= CONTENDERS:
        return np.flatnonzero(flags >= 0)
    guide = max(profiles, key=lambda profile: len(profile.ratings)).scorer
    rough = guide.rank_score(found.rows) + context
    return np.union1d(top_n(rough, CONTENDERS, flags < 0), np.flatnonzero(flags > 0))
