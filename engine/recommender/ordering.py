"""Putting what a search found in order for a member, one row a chain, a page at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.arrays import Floats, Ints, mask_of
from engine.catalogue import View
from engine.recommender.entries import Entry, entries, reasoned_entries
from engine.recommender.palate import Palate, column, rows_of
from engine.search.results import Found

NEARNESS_WEIGHT = 0.7
"""Per doubling of distance, in the units of appeal."""
MENTION_WEIGHT = 0.5
"""Per doubling of the mentions of a dish."""
SMALL_METRO_SHARE = 0.02
"""A metro area with less of the results than this is a stray, and is not pulled to the front."""
FIRST_BATCH = 64
_TIER_STEP = 1e9
_LAST = 1e6


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    more: bool


def page_of(found: Found, palate: Palate, start: int, count: int, rated_last: bool = False) -> Page:
    """Entries `start` to `start + count` of the list that this member should see."""
    if not len(found.rows):
        return Page([], more=False)
    cost = costs(found, palate)
    if rated_last and palate.ratings:
        cost[mask_of(palate.history.places, len(palate.view)).take(found.rows)] += _LAST
    chain = column(palate.view, "chain", found.rows)
    picked = list(islice(one_per_chain(cost, chain), start, start + count + 1))
    on_page = picked[:count]
    reasoned = reasoned_entries(palate, found.rows[on_page].tolist())
    shown = [
        replace(entry, branches=int(np.count_nonzero(chain == code))) if code >= 0 else entry
        for entry, code in zip(_as_found(found, on_page, reasoned), chain[on_page], strict=True)
    ]
    return Page(shown, more=len(picked) > count)


def branches_of(found: Found, palate: Palate, row: int, count: int) -> list[Entry]:
    """The branches of a row's chain that passed the search, in the list's order."""
    chain = column(palate.view, "chain", found.rows)
    same = np.flatnonzero(chain == column(palate.view, "chain", rows_of([row]))[0])
    picked = same[np.argsort(costs(found, palate)[same], kind="stable")][:count]
    return _as_found(found, picked.tolist(), entries(palate, found.rows[picked].tolist()))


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


def costs(found: Found, palate: Palate) -> Floats:
    """For each row found, a number to sort by, lowest first; infinite if it is to be left out."""
    cost = _order_cost(found, palate)
    if found.tier.any():
        cost += _TIER_STEP * found.tier
    if len(disliked := palate.disliked):
        hidden = mask_of(disliked, len(palate.view))
        hidden[found.named] = False
        cost[hidden.take(found.rows)] = np.inf
    if found.metros and found.order == "best" and not palate.ratings:
        _spread_over_metros(cost, found, palate.view)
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


def _order_cost(found: Found, palate: Palate) -> Floats:
    rows, view = found.rows, palate.view
    if found.order == "prediction":
        return -palate.taste.predict(rows).astype(np.float64)
    if found.order == "distance" and found.distance_km is not None:
        return np.nan_to_num(found.distance_km.astype(np.float64), nan=_LAST)
    if found.order == "average":
        # Averages come in half stars, so the better attested of two equal ones goes first.
        attested = np.log1p(np.maximum(column(view, "review_count", rows), 0)) / 1e4
        return np.nan_to_num(-column(view, "average", rows) - attested, nan=_LAST)
    cost = -(palate.appeal(rows) + situation(found)).astype(np.float64)
    if found.order == "price":
        price = column(view, "price", rows)
        cost += np.where(price > 0, price * 1e3, _LAST)
    return cost


def _spread_over_metros(cost: Floats, found: Found, view: View) -> None:
    """We cannot tell where a stranger lives, so the best place of each metro area comes first."""
    metro = column(view, "metro", found.rows).astype(np.intp) + 1
    sizes = np.bincount(metro)
    best = np.full(len(sizes), np.inf)
    np.minimum.at(best, metro, cost)
    best[sizes < SMALL_METRO_SHARE * len(cost)] = -np.inf
    leaders = np.flatnonzero(cost == best[metro])
    cost[leaders[np.unique(metro[leaders], return_index=True)[1]]] -= 1e3


def one_per_chain(cost: Floats, chain: Floats | Ints) -> Iterator[int]:
    """Indices by rising cost, without a chain's later branches. Sorts only as far as is read."""
    seen: set[float] = set()
    reached, size = -np.inf, FIRST_BATCH
    while reached < np.inf:
        limit = np.partition(cost, size)[size] if size < len(cost) else np.inf
        batch = np.flatnonzero((cost > reached) & (cost <= limit) & (cost < np.inf))
        for index in batch[np.argsort(cost[batch], kind="stable")]:
            if chain[index] < 0 or chain[index] not in seen:
                seen.add(chain[index])
                yield int(index)
        reached, size = limit, size * 8


def known_distance(found: Found, index: int) -> float | None:
    km = found.distance_km
    return None if km is None or np.isnan(km[index]) else float(km[index])
