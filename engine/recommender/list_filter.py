"""Narrowing a list that a member already has, such as their ratings, by a search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.reading.searches import Search, read_search
from engine.recommender.list_order import sort_scores
from engine.recommender.profile import Profile, rows_of
from engine.search.finder import Finder
from engine.search.results import Asker, Found, Standing


def narrowed(
    rows: Sequence[int], search: Search, finder: Finder, asker: Asker, profile: Profile
) -> tuple[list[int], Found]:
    """Those of `rows` that pass, in their own order unless the search names another.

    Preferences and the default area hide nothing here. The home counts only for `near me`.
    """
    asker = replace(asker, private=False, standing=Standing())
    query = read_search(finder.scope(asker), search)
    found = finder.find(query, asker, loosen=False)
    passing = found.rows
    if (asker.home or asker.area) and not found.private and len(asker.view.catalogue.metros) > 1:
        anywhere = finder.find(query, replace(asker, home=None, area=None), loosen=False)
        passing = np.concatenate([passing, anywhere.rows])
        found = anywhere if len(anywhere.rows) > len(found.rows) else found
    kept = rows_of(rows)
    kept = kept[np.isin(kept, passing, kind="table")]
    if not len(kept) or found.order == "best":
        return kept.tolist(), found
    cost = np.full(len(profile.view), np.inf)
    cost[found.rows] = -sort_scores(found, profile)
    return kept[np.argsort(cost[kept], kind="stable")].tolist(), found
