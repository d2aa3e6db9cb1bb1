"""Invented data sets: one written out by hand, and one with tastes planted in it."""

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings
from engine.core.places import Place

CUISINES = ("Thai", "Burgers", "Pizza", "Mexican", "Sushi")


def ratings(*rows):
    """From (reviewer row, place row, stars), oldest first."""
    reviewer, place, stars = np.array(rows, dtype=float).reshape(-1, 3).T
    day = np.arange(len(rows), dtype=np.int32)
    return Ratings(reviewer.astype(np.int32), place.astype(np.int32), stars, day)


def written(places, ratings_by):
    """From {place id: categories} and {reviewer id: [(place id, stars)]}."""
    catalogue = Catalogue(
        [Place(key, key, categories=("Restaurants", *kinds)) for key, kinds in places.items()]
    )
    rows = [
        (reviewer, catalogue.row_of[key], stars)
        for reviewer, own in enumerate(ratings_by.values())
        for key, stars in own
    ]
    return Dataset(catalogue, list(ratings_by), ratings(*rows))


def planted(reviewers=240, places=60, most=30, seed=0):
    """Places differ in quality, and reviewers in generosity and in the cuisines that they like."""
    random = np.random.default_rng(seed)
    quality = random.normal(0, 0.6, places)
    cuisine = np.arange(places) % len(CUISINES)
    rows = []
    for reviewer in range(reviewers):
        liking = random.normal(0, 0.7) + random.normal(0, 0.3, len(CUISINES))
        visited = random.choice(places, random.integers(1, most), replace=False)
        stars = (
            3.4 + quality[visited] + liking[cuisine[visited]] + random.normal(0, 0.5, len(visited))
        )
        rows += [(reviewer, *pair) for pair in zip(visited, stars.round().clip(1, 5), strict=True)]
    catalogue = Catalogue(
        [
            Place(
                f"place-{row}",
                f"Place {row}",
                metro=("East", "West")[row % 2],
                latitude=40 + row / 1000,
                longitude=-90 + row / 1000,
                categories=("Restaurants", CUISINES[cuisine[row]], *["Bars"] * (row % 4 == 0)),
                average=float(np.clip(3.4 + quality[row], 1, 5)),
                review_count=100 + row,
            )
            for row in range(places)
        ]
    )
    friends = np.array([(row, row + 1) for row in range(reviewers - 1)], dtype=np.int32)
    return Dataset(catalogue, [f"user-{row}" for row in range(reviewers)], ratings(*rows), friends)
