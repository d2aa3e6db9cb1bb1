"""Places like this one: the same food first, then the same visitors, then near."""

from functools import reduce

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.matrices import Stacked, sum_by, sum_rows
from engine.models.default.features import PlaceFeatures
from engine.ranking.place_stats import PlaceStats
from engine.ranking.signals import EASE_SCALE
from engine.ranking.weights import LOVED_STARS, SIMILARITY_WEIGHTS


def similar_places(
    stats: PlaceStats,
    places: PlaceFeatures,
    zones: Stacked[Ints],
    prices: Stacked[Ints],
    row: int,
    among: Ints | None,
) -> tuple[Ints, Floats]:
    """Other rows of the same region, if need be `among` some, and how like `row` each is."""
    own = np.array([row])
    zone, own_listed = zones.take(own), stats.listed(own)
    in_region = stats.region == stats.region[zone]
    added = len(zones.top) + np.flatnonzero(in_region.take(zones.bottom))
    rows = np.concatenate([np.flatnonzero(in_region.take(zones.top)), added])
    rows = rows[rows != row]
    if among is not None:
        rows = rows[np.isin(rows, among)]
    own_cuisines = sum_by(*places.cuisines.entries(own)[1:], len(stats.cuisine_share))
    cuisine = places.cuisines.multiply(rows, own_cuisines.astype(np.float32))
    shared = sum_rows(stats.ease, own_listed).take(stats.listed(rows))
    named = np.isin(rows, _listed_as_similar(stats.catalogue, row))
    related = (cuisine > 0) | (shared > 0) | named
    if related.any():
        rows, cuisine, shared = rows[related], cuisine[related], shared[related]
        named = named[related]

    listed, price, own_price = stats.listed(rows), prices.take(rows), prices.take(own)
    signals = {
        "cuisine": cuisine,
        "related": named,
        "same_trade": stats.is_restaurant.take(listed) == stats.is_restaurant[own_listed],
        "shared_visitors": np.log1p(EASE_SCALE * shared),
        "nearness": np.log(sum_rows(stats.zone_links, zone) + 0.1).take(zones.take(rows)),
        "price_gap": np.abs(price - own_price) * (price * own_price > 0),
        "crowd": np.minimum(places.crowd.take(rows), LOVED_STARS),
        "popularity": stats.popularity[listed],
    }
    scores = reduce(np.add, (SIMILARITY_WEIGHTS[name] * value for name, value in signals.items()))
    return rows, scores


def _listed_as_similar(catalogue: Catalogue, row: int) -> list[int]:
    ids = catalogue.places[row].related if row < len(catalogue) else ()
    return [catalogue.row_of[key] for key in ids if key in catalogue.row_of]
