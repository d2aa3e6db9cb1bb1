"""Putting what a search found in order for a member, one row a chain, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.core.arrays import Floats, mask_of
from engine.core.catalogue import Catalogue, View
from engine.core.dataset import History
from engine.ranking.top import one_per_chain
from engine.ranking.trained import Trained
from engine.ranking.weights import MENTION_WEIGHT, NEARNESS_WEIGHT
from engine.recommender.entries import Entry, entries, reasoned_entries
from engine.recommender.profile import Profile, rows_of
from engine.search.results import Found

SMALL_METRO_SHARE = 0.02
"""A metro area with less of the results than this is a stray, and is not pulled to the front."""
_TIER_STEP = 1e9
_LAST = 1e6


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    more: bool


def page_of(
    found: Found, profile: Profile, start: int, count: int, rated_last: bool = False
) -> Page:
    """Entries `start` to `start + count` of the list that this member should see."""
    if not len(found.rows):
        return Page([], more=False)
    cost = costs(found, profile)
    if rated_last and profile.ratings:
        cost[mask_of(profile.history.places, len(profile.view)).take(found.rows)] += _LAST
    chain = profile.view.column("chain", found.rows)
    picked = list(islice(one_per_chain(cost, chain), start, start + count + 1))
    on_page = picked[:count]
    reasoned = reasoned_entries(profile, found.rows[on_page].tolist())
    shown = [
        replace(entry, branches=int(np.count_nonzero(chain == code))) if code >= 0 else entry
        for entry, code in zip(_as_found(found, on_page, reasoned), chain[on_page], strict=True)
    ]
    return Page(shown, more=len(picked) > count)


def branches_of(found: Found, profile: Profile, row: int, count: int) -> list[Entry]:
    """The branches of a row's chain that passed the search, in the list's order."""
    chain = profile.view.column("chain", found.rows)
    same = np.flatnonzero(chain == profile.view.column("chain", rows_of([row]))[0])
    picked = same[np.argsort(costs(found, profile)[same], kind="stable")][:count]
    return _as_found(found, picked.tolist(), entries(profile, found.rows[picked].tolist()))


def _as_found(found: Found, picked: Sequence[int], shown: Sequence[Entry]) -> list[Entry]:
    """`shown` with the distances and mentions that the search found at the indices `picked`."""
    if found.distance_km is None and found.mentions is None:
        return list(shown)
    return [
        replace(
            entry,
            distance_km=known_distance(found, index),
            mentions=0 if found.mentions is None else int(found.mentions[index]),
        )
        for index, entry in zip(picked, shown, strict=True)
    ]


def costs(found: Found, profile: Profile) -> Floats:
    """For each row found, a number to sort by, lowest first; infinite if it is to be left out."""
    cost = _order_cost(found, profile)
    if found.tier.any():
        cost += _TIER_STEP * found.tier
    if len(disliked := profile.disliked):
        hidden = mask_of(disliked, len(profile.view))
        hidden[found.named] = False
        cost[hidden.take(found.rows)] = np.inf
    if found.metros and found.order == "best" and not profile.ratings:
        _spread_over_metros(cost, found, profile.view)
    return cost


def situation(found: Found) -> Floats | float:
    """What the search itself adds to each row's appeal: being near, and known for the dish."""
    bonus: Floats | float = 0.0
    if found.distance_km is not None:
        distance = np.nan_to_num(found.distance_km, nan=5.0)
        bonus = bonus - NEARNESS_WEIGHT * np.log2(1 + distance)
    if found.mentions is not None:
        bonus = bonus + MENTION_WEIGHT * np.log2(1 + found.mentions)
    return bonus


def _order_cost(found: Found, profile: Profile) -> Floats:
    rows, view = found.rows, profile.view
    if found.order == "prediction":
        return -profile.scorer.predict(rows).astype(np.float64)
    if found.order == "distance" and found.distance_km is not None:
        return np.nan_to_num(found.distance_km.astype(np.float64), nan=_LAST)
    if found.order == "average":
        # Averages come in half stars, so the better attested of two equal ones goes first.
        attested = np.log1p(np.maximum(view.column("review_count", rows), 0)) / 1e4
        return np.nan_to_num(-view.column("average", rows) - attested, nan=_LAST)
    cost = -(profile.rank_score(rows) + situation(found)).astype(np.float64)
    if found.order == "price":
        price = view.column("price", rows)
        cost += np.where(price > 0, price * 1e3, _LAST)
    return cost


def _spread_over_metros(cost: Floats, found: Found, view: View) -> None:
    """We cannot tell where a stranger lives, so the best place of each metro area comes first."""
    metro = view.column("metro", found.rows).astype(np.intp) + 1
    sizes = np.bincount(metro)
    best = np.full(len(sizes), np.inf)
    np.minimum.at(best, metro, cost)
    best[sizes < SMALL_METRO_SHARE * len(cost)] = -np.inf
    leaders = np.flatnonzero(cost == best[metro])
    cost[leaders[np.unique(metro[leaders], return_index=True)[1]]] -= 1e3


def known_distance(found: Found, index: int) -> float | None:
    km = found.distance_km
    return None if km is None or np.isnan(km[index]) else float(km[index])


def best_unrated(
    trained: Trained, catalogue: Catalogue, history: History, limit: int
) -> list[tuple[int, float]]:
    """Rows and predictions in `!find`'s order, without rated or closed places."""
    scorer, rows = trained.scorer(history), np.flatnonzero(~catalogue.closed)
    cost = -scorer.rank_score(rows)
    cost[np.isin(rows, history.places)] = np.inf
    rows = rows[list(islice(one_per_chain(cost, np.full(len(cost), -1)), limit))]
    return list(zip(rows.tolist(), scorer.predict(rows).tolist(), strict=True))
