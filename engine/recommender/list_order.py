"""Putting what a search found in order for a member, one row a chain, a page at a time.

The rank score decides which page a place is on. Unless the search asked for nearness or another
order, the page then runs from the highest prediction down.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.ranking import weights
from engine.ranking.top import PAGE, one_per_chain, spanning_kinds, whole_pages
from engine.ranking.trained import Trained
from engine.recommender.entries import Entry, entries, reasoned_entries
from engine.recommender.profile import Profile, rows_of
from engine.search.results import Found

SMALL_METRO_SHARE = 0.02
"""A metro area with less of the results than this is a stray, and is not pulled to the front."""
MOST_OF_A_CUISINE = 2
"""On one page of a varied list."""


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    more: bool


def page_of(found: Found, profile: Profile, start: int, count: int, varied: bool = False) -> Page:
    """Entries `start` to `start + count` of the list that this member should see.

    With `varied`, for a search that names no food, each page spans cuisines.
    """
    if not len(found.rows):
        return Page([], more=False)
    varied = varied and (_by_taste(found) or (found.only_refuses and found.order == "best"))
    chain = profile.view.column("chain", found.rows)
    listed = one_per_chain(costs(found, profile, varied), chain)
    end = whole_pages(start + count)
    picked = (
        _spanning_cuisines(found, profile, listed, end) if varied else list(islice(listed, end + 1))
    )
    pages, view = picked[start - start % PAGE : end], profile.view
    shown = _as_found(found, pages, reasoned_entries(profile, found.rows[pages].tolist()))
    if _by_taste(found) and not found.near:
        shown = _by_prediction(found, profile, pages, shown)
    shown = shown[start % PAGE :][:count]
    rows = rows_of(entry.row for entry in shown)
    if len(in_chain := ((codes := view.column("chain", rows)) >= 0).nonzero()[0]):
        for at in in_chain.tolist():
            shown[at] = replace(shown[at], branches=int(np.count_nonzero(chain == codes[at])))
    return Page(shown, more=len(picked) > start + count)


def branches_of(found: Found, profile: Profile, row: int, count: int) -> list[Entry]:
    """The branches of a row's chain that passed the search, in the list's order."""
    chain = profile.view.column("chain", found.rows)
    same = np.flatnonzero(chain == profile.view.column("chain", rows_of([row]))[0])
    picked = same[np.argsort(costs(found, profile)[same], kind="stable")][:count]
    return _as_found(found, picked.tolist(), entries(profile, found.rows[picked].tolist()))


def costs(found: Found, profile: Profile, varied: bool = False) -> Floats:
    """For each row found, a number to sort by, lowest first; infinite if it is to be left out."""
    cost = -sort_scores(found, profile).astype(np.float64)
    if found.setback is not None:
        cost += np.float64(weights.TIER_STEP / 2) * found.setback
    if len(disliked := profile.disliked):
        hidden = mask_of(disliked, len(profile.view))
        hidden[found.named] = False
        cost[hidden.take(found.rows)] = np.inf
    if profile.ratings and found.order == "best":
        cost[_familiar(found, profile, varied)] += weights.RATED_STEP
    # Until we know where they go, each metro area gets a place at the top.
    if found.metros and found.order == "best" and not profile.ratings and found.relevance is None:
        _lift_metro_leaders(
            cost, np.add(profile.view.column("metro", found.rows), 1, dtype=np.intp)
        )
    return cost


def situation(found: Found) -> Floats | float:
    """What the search itself adds to each row's rank score: being near, and fitting the words."""
    bonus: Floats | float = 0.0
    if found.relevance is not None:
        bonus = bonus + weights.RELEVANCE_WEIGHT * found.relevance
    if found.detour is not None:
        bonus = bonus - weights.ASKED_NEARNESS_WEIGHT * found.detour
    if found.distance_km is not None:
        distance = np.nan_to_num(found.distance_km, nan=weights.UNKNOWN_DISTANCE_KM)
        if found.near:
            strolls = distance / weights.STROLL_KM
            bonus = bonus - weights.ASKED_NEARNESS_WEIGHT * np.log2(1 + strolls)
        else:
            bonus = bonus - weights.NEARNESS_WEIGHT * np.log2(1 + distance)
    return bonus


def known_distance(found: Found, index: int) -> float | None:
    km = found.distance_km
    return None if km is None or np.isnan(km[index]) else float(km[index])


def best_unrated(
    trained: Trained, catalogue: Catalogue, history: History, limit: int
) -> list[tuple[int, float]]:
    """Rows and predictions in `!find`'s order, without rated or closed places."""
    scorer, left_out = trained.scorer(history), mask_of(history.places, len(catalogue))
    rows = scorer.best(np.flatnonzero(~(catalogue.closed | left_out)), limit)
    return list(zip(rows.tolist(), scorer.predict(rows).tolist(), strict=True))


def _by_taste(found: Found) -> bool:
    """Whether nothing that the search asked for decides the order, as with a cuisine."""
    return found.order == "best" and found.relevance is None and not len(found.named)


def _band(found: Found, profile: Profile, index: int) -> tuple[bool, int]:
    """What sorts before any score: whether they rated the place, and then its tier and setback."""
    setback = 0 if found.setback is None else found.setback.item(index)
    return found.rows.item(index) in profile.ratings, 2 * found.tier.item(index) + setback


def _spanning_cuisines(
    found: Found, profile: Profile, listed: Iterator[int], count: int
) -> list[int]:
    """The first `count` + 1 of `listed`, once each page spans cuisines."""

    def cuisines(index: int) -> tuple[str, ...]:
        return profile.view.place(found.rows.item(index)).cuisines or ("",)

    bands = groupby(listed, partial(_band, found, profile))
    varied = (i for _, band in bands for i in spanning_kinds(band, cuisines, MOST_OF_A_CUISINE))
    return list(islice(varied, count + 1))


def _by_prediction(
    found: Found, profile: Profile, indices: list[int], pages: Sequence[Entry]
) -> list[Entry]:
    """Entries that start at the top of a page, with each page from the highest prediction down."""
    predicted = np.array([entry.predicted for entry in pages])
    stars = profile.scorer.on_common_scale(found.rows[indices], predicted).tolist()
    keys = [
        (at // PAGE, _band(found, profile, index), -stars[at], at)
        for at, index in enumerate(indices)
    ]
    return [pages[key[-1]] for key in sorted(keys)]


def _familiar(found: Found, profile: Profile, with_chains: bool) -> Bools:
    """Which rows they have rated, or know from another branch, and did not ask for by name."""
    view, places = profile.view, profile.history.places
    rated = mask_of(places, len(view))
    rated[found.named] = False
    familiar = rated.take(found.rows)
    if with_chains:
        chains = mask_of(view.column("chain", places).astype(int), len(view.catalogue.chains) + 1)
        chains[-1] = False
        familiar |= chains.take(view.column("chain", found.rows).astype(int))
    return familiar


def sort_scores(found: Found, profile: Profile) -> Floats:
    """For each row, a score in the order that the search asked for, higher first."""
    rows, view, last = found.rows, profile.view, -weights.LAST_STEP
    if found.order == "prediction":
        scores = profile.scorer.comparable(rows)
    elif found.order == "distance" and found.distance_km is not None:
        scores = np.nan_to_num(-found.distance_km.astype(np.float64), nan=last)
    elif found.order == "average":
        # Averages come in half stars, so of two equal ones the more reviewed goes first.
        reviews = np.log1p(np.maximum(view.column("review_count", rows), 0))
        average = profile.scorer.comparable_average(rows)
        scores = average + weights.REVIEW_COUNT_WEIGHT * reviews
        scores = np.nan_to_num(scores, nan=last)
    else:
        if found.relevance is None:
            scores = profile.scorer.rank_score(rows)
        else:
            guess = (1 - weights.GUESS_SHARE) * profile.scorer.guess(rows)
            scores = weights.RELEVANCE_WEIGHT * (profile.scorer.comparable(rows) - guess)
        if thrift := profile.preferences.thrift:
            scores = scores - thrift_penalty(view.column("price", rows), thrift)
        if isinstance(bonus := situation(found), np.ndarray):
            scores = scores + bonus
        if found.order == "price":
            price = view.column("price", rows)
            scores = scores + np.where(price > 0, -weights.PRICE_STEP * price, last)
    if found.order != "distance":
        scores = scores + weights.PROMINENCE_WEIGHT * profile.facts.prominence(rows)
    return scores - weights.TIER_STEP * found.tier if np.count_nonzero(found.tier) else scores


def thrift_penalty(price: Ints | Floats, thrift: int) -> Floats:
    """What each price level takes from a thrifty member's rank score. 0 is an unknown price."""
    price = np.where(price > 0, price, weights.USUAL_PRICE)
    return np.asarray(weights.THRIFT_PER_PRICE_STEP * thrift * price)


def _lift_metro_leaders(cost: Floats, metro: Ints) -> None:
    """Move the best row of each large metro area to the front."""
    best = np.where(np.bincount(metro) >= SMALL_METRO_SHARE * len(metro), np.inf, -np.inf)
    np.minimum.at(best, metro, cost)
    leaders = np.flatnonzero(cost == best[metro])
    cost[leaders[np.unique(metro[leaders], return_index=True)[1]]] -= weights.METRO_LEADER_STEP


def _as_found(found: Found, picked: Sequence[int], shown: Sequence[Entry]) -> list[Entry]:
    """`shown` with the distances that the search found at the indices `picked`."""
    if found.distance_km is None:
        return list(shown)
    return [
        replace(entry, distance_km=known_distance(found, index))
        for index, entry in zip(picked, shown, strict=True)
    ]
