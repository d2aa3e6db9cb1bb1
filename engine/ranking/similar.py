"""Places like this one: the same kind of food first, then the same crowd, then close by."""

from functools import reduce

import numpy as np

from engine.core.arrays import Ints
from engine.core.matrices import dense_row, multiply_rows
from engine.models.default.sheet import Sheet
from engine.ranking.atlas import Atlas
from engine.ranking.signals import NEIGHBOUR_SCALE, best_of

LIMIT = 200
WEIGHTS = {
    "cuisine": 3.0,
    "scene": 1.0,
    "neighbour": 0.5,
    "nearness": 0.2,
    "price_gap": -0.25,
    "crowd": 0.2,
    "fame": 0.1,
}


def similar_places(atlas: Atlas, sheet: Sheet, zone: Ints, price: Ints, row: int) -> Ints:
    """Up to LIMIT rows of the same region, best first. `zone` and `price` cover added places."""
    own = min(row, len(atlas.zone))
    rows = np.flatnonzero((atlas.region == atlas.region[zone[row]]).take(zone))
    rows = rows[rows != row]
    cuisine = multiply_rows(sheet.cuisines, rows, dense_row(sheet.cuisines, row))
    neighbour = dense_row(atlas.neighbours, own)[atlas.listed(rows)]
    related = (cuisine > 0) | (neighbour > 0)
    if related.any():
        rows, cuisine, neighbour = rows[related], cuisine[related], neighbour[related]

    listed = atlas.listed(rows)
    crowd = atlas.scenes.directions(np.array([0]), np.array([own]), 1)
    lift = dense_row(atlas.zone_links, zone[row])
    signals = {
        "cuisine": cuisine,
        "scene": atlas.scenes.agreement(crowd, listed)[:, 0],
        "neighbour": np.log1p(NEIGHBOUR_SCALE * neighbour),
        "nearness": np.log(lift[zone[rows]] + 0.1),
        "price_gap": np.abs(price[rows] - price[row]) * (price[rows] * price[row] > 0),
        "crowd": sheet.crowd[rows],
        "fame": atlas.fame[listed],
    }
    scores = reduce(np.add, (WEIGHTS[name] * signal for name, signal in signals.items()))
    return best_of(rows, scores, LIMIT)
