"""What to ask a new member."""

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.places import BROAD_CATEGORIES
from engine.recommender.profile import Profile, rows_of
from engine.search.results import Found
from engine.sources.cuisines import category_for

_NOT_FOODS = """
    Bars; Beer Bar; Beer Gardens; Breweries; Brewpubs; Cideries; Cocktail Bars; Distilleries;
    Dive Bars; Food Court; Food Stands; Gluten-Free; Irish Pub; Lounges; Pubs; Sports Bars;
    Street Vendors; Wine Bars; Wineries
"""
_SIDELINES = """
    Asian Fusion; Bagels; Bakeries; Buffets; Cafes; Cafeteria; Chicken Shop; Chicken Wings;
    Coffee & Tea; Comfort Food; Delis; Desserts; Diners; Donuts; Food Trucks; Hot Dogs;
    Ice Cream & Frozen Yogurt; Juice Bars & Smoothies; Salad; Soup; Tacos; Tex-Mex
"""
NOT_FOOD_WEIGHT = 0.01
_WEIGHTS = {
    name.strip(): weight
    for names, weight in ((_NOT_FOODS, NOT_FOOD_WEIGHT), (_SIDELINES, 0.2))
    for name in names.split(";")
}
"""What a place counts for in offering its category. Snacks and kinds of venue are many, and would
crowd out the cuisines by which people know their taste."""


def common_cuisines(catalogue: Catalogue, metro: str | None, count: int) -> list[str]:
    """The cuisines with the most open places in a metro area, in alphabetical order."""
    counted = ~catalogue.closed
    if metro in catalogue.metros:
        counted &= catalogue.metro == catalogue.metros.index(metro)
    sizes = np.asarray(counted.astype(np.float32) @ catalogue.membership)
    sizes = sizes * [
        _WEIGHTS.get(name, 1 if category_for(name) else NOT_FOOD_WEIGHT)
        for name in catalogue.categories
    ]
    ranked = (catalogue.categories[i] for i in np.argsort(-sizes, kind="stable") if sizes[i])
    return sorted([name for name in ranked if name not in BROAD_CATEGORIES][:count])


def questions(found: Found, profile: Profile, count: int) -> list[int]:
    """Places among those found that they have likely visited, and whose rating would tell most."""
    skipped = (profile.view.row_of(place_id) for place_id in profile.preferences.skipped)
    known = rows_of(row for row in skipped if row is not None)
    chosen: list[int] = profile.scorer.questions(found.rows, known, count).tolist()
    return chosen
