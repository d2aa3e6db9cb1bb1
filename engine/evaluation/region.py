"""A part of a data set that is too large to fit every model on twice."""

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings


def region(data: Dataset, ratings: int, seed: int) -> Dataset:
    """Neighbouring places with up to `ratings` ratings between them, and all their reviewers.

    Whole metro areas are taken in random order, and the last from west to east. A random sample
    of ratings would instead thin out every reviewer and place, and so change the problem.
    """
    catalogue, random = data.catalogue, np.random.default_rng(seed)
    metro_order = random.permutation(len(catalogue.metros) + 1)[catalogue.metro]
    order = np.lexsort((random.random(len(catalogue)), catalogue.longitude, metro_order))
    held = np.cumsum(np.bincount(data.ratings.place, minlength=len(catalogue))[order])
    places = np.sort(order[held <= ratings])

    kept = data.ratings.take(np.isin(data.ratings.place, places))
    reviewers, reviewer = np.unique(kept.reviewer, return_inverse=True)
    friends = data.friends[np.isin(data.friends, reviewers).all(axis=1)]
    place = np.searchsorted(places, kept.place)
    return Dataset(
        Catalogue([catalogue.places[row] for row in places.tolist()]),
        [data.reviewers[row] for row in reviewers.tolist()],
        Ratings(reviewer.astype(np.int32), place.astype(np.int32), kept.stars, kept.day),
        np.searchsorted(reviewers, friends).astype(np.int32),
    )
