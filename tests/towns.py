"""Invented towns for the default model and the ranking, with and without a crowd."""

from dataclasses import replace

import msgspec
import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.places import Place
from tests.tasters import CUISINES, ratings

SIDES = {"East": -89.8, "West": -90.0}


def town(places=120, reviewers=500, seed=0):
    """Each reviewer favours a side of town and a cuisine. One place in ten is a chain's."""
    random = np.random.default_rng(seed)
    quality = random.normal(0, 0.5, places)
    popularity = random.lognormal(0, 0.6, places)
    cuisine, side = np.arange(places) % len(CUISINES), np.arange(places) * 2 // places
    rows = []
    for reviewer in range(reviewers):
        favourite = cuisine == random.integers(len(CUISINES))
        odds = popularity * np.where(side == reviewer % 2, 8, 1) * np.where(favourite, 4, 1)
        visited = random.choice(places, random.integers(2, 25), False, odds / odds.sum())
        stars = 3.6 + random.normal(0, 0.4) + quality[visited] + 0.3 * favourite[visited]
        stars = (stars + random.normal(0, 0.8, len(visited))).round().clip(1, 5)
        rows += [(reviewer, *pair) for pair in zip(visited, stars, strict=True)]
    listed = [
        Place(
            f"place-{row}",
            f"Place {row}",
            city=list(SIDES)[side[row]],
            metro="Town",
            latitude=40 + random.normal(0, 0.01),
            longitude=list(SIDES.values())[side[row]] + random.normal(0, 0.01),
            categories=("Restaurants", CUISINES[cuisine[row]]),
            chain="slices" if row % 10 == 2 else "",
        )
        for row in range(places)
    ]
    return Dataset(Catalogue(listed), [f"user-{row}" for row in range(reviewers)], ratings(*rows))


def changed(data, change):
    """`data` with the fields that `change(row)` gives for each place."""
    places = enumerate(data.catalogue.places)
    catalogue = Catalogue([msgspec.structs.replace(place, **change(row)) for row, place in places])
    return replace(data, catalogue=catalogue)


def unrated(data):
    return Dataset(data.catalogue, [], ratings())


def averages_only(data):
    return changed(unrated(data), lambda row: {"average": 2.5 + row % 4 / 1.5, "review_count": 40})


def serving(catalogue, cuisine):
    return np.array([row for row, p in enumerate(catalogue.places) if cuisine in p.categories])


def rated(stars, **more):
    """A member's history from {row: stars}."""
    rows = np.array(list(stars), dtype=np.int32)
    return History(rows, np.array(list(stars.values()), dtype=float), **more)


def parts_total(parts):
    return parts.crowd + parts.generosity + parts.stated + parts.effects.sum() + parts.limit
