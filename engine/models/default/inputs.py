"""What the factorisation learns from: the ratings, and what is known of both sides before them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings, rating_matrix
from engine.core.matrices import leading_directions
from engine.core.places import FEATURES
from engine.models.average import TYPICAL_STARS
from engine.models.default.guess import guess
from engine.models.default.published import UnseenReviews, unseen_reviews
from engine.models.scales import Scales

EMBEDDING = 16


@dataclass(frozen=True, slots=True)
class TrainingInputs:
    """Stars here are on the main source's scale."""

    scales: Scales
    mean: float
    ratings: sparse.csr_array
    """(reviewers, places): stars - mean."""
    visits: sparse.csr_array
    """(reviewers, places): 1 where there is a rating."""
    unseen: UnseenReviews
    measures: Floats
    """(places, measures), standardised. The first EMBEDDING say who visits it."""
    labels: sparse.csr_array
    """(places, labels): 1 for each category, attribute and price that a place has."""
    guess: Floats
    """(places,): the quality that is usual elsewhere for its kind of place."""
    chain: Ints
    friends: sparse.csr_array
    """(reviewers, reviewers): the weight of each friendship, held in one direction only."""


def training_inputs(data: Dataset, ratings: Ratings, seed: int) -> TrainingInputs:
    """The inputs for learning from `ratings`, a part of `data` as `Ratings.latest` returns it."""
    catalogue, reviewers = data.catalogue, len(data.reviewers)
    scales = Scales.of(catalogue)
    unseen, stars = unseen_reviews(data), ratings.stars
    if (excess := np.nan_to_num(catalogue.average - scales.main(catalogue.average))).any():
        stars = stars - excess.astype(np.float32)[ratings.place]
        unseen = replace(
            unseen, mean=unseen.mean - excess, precision=unseen.precision * scales.slope**2
        )
    mean = float(
        (stars.sum(dtype=np.float64) + unseen.precision @ unseen.mean + TYPICAL_STARS)
        / (len(ratings) + unseen.precision.sum() + 1)
    )
    shape = reviewers, len(catalogue)
    visits = rating_matrix(ratings, np.ones(len(ratings)), shape)
    return TrainingInputs(
        scales,
        mean,
        rating_matrix(ratings, stars - mean, shape),
        visits,
        unseen,
        _measures(catalogue, visits, unseen.count, scales, seed),
        sparse.hstack([catalogue.membership, attributes(catalogue)], format="csr"),
        guess(catalogue),
        catalogue.chain,
        friend_matrix(data.friends, np.ones(len(data.friends)), reviewers),
    )


def friend_matrix(friends: Ints, weights: Floats, reviewers: int) -> sparse.csr_array:
    """(reviewers, reviewers), with each friendship's weight once, in its lower reviewer's row."""
    shape = reviewers, reviewers
    return sparse.csr_array((weights.astype(np.float32), (friends[:, 0], friends[:, 1])), shape)


def attributes(catalogue: Catalogue) -> sparse.csr_array:
    """A 0/1 matrix with a row for each place, and a column for each feature and price."""
    column_of = {name: column for column, name in enumerate(FEATURES)}
    flags = np.zeros((len(catalogue), len(FEATURES)), dtype=np.bool_)
    for row, place in enumerate(catalogue.places):
        if place.features:
            flags[row, [column_of[name] for name in place.features if name in column_of]] = True
    prices = catalogue.price[:, None] == np.arange(1, 5)
    return sparse.csr_array(np.hstack([flags, prices]).astype(np.float32))


def standardise(columns: Floats) -> Floats:
    """Mean 0 and deviation 1 down each column; a constant column becomes 0."""
    centred = columns - columns.mean(axis=0, dtype=np.float64)
    return np.asarray(centred / (centred.std(axis=0) + 1e-6), dtype=np.float32)


def _measures(
    catalogue: Catalogue, visits: sparse.csr_array, unseen: Floats, scales: Scales, seed: int
) -> Floats:
    activity, held = visits.sum(axis=1), visits.sum(axis=0)
    by_place = 1 / np.sqrt(held + 5)
    balanced = sparse.csr_array(visits * (1 / np.sqrt(activity + 2))[:, None] * by_place)
    # The first direction is only popularity, which has a measure of its own.
    embedding = leading_directions(balanced, EMBEDDING + 1, seed)[:, 1:] * by_place[:, None]
    reviews = (held + unseen) * scales.review_worth
    # A place with no reviews may only come from a source that has none.
    fewest = reviews[reviews > 0].min() if reviews.any() else 0
    popularity = np.log1p(np.maximum(reviews, fewest))
    branches = np.where(
        catalogue.chain < 0, 1, np.bincount(catalogue.chain + 1)[catalogue.chain + 1]
    )
    # Drawn towards the mean, or a place with no visitors would seem to have the idlest ones.
    activities = visits.T @ np.log1p(activity)
    visitors_activity = (activities + activities.sum() / max(held.sum(), 1)) / (held + 1)
    others = [
        popularity,
        popularity**2,
        np.log(branches),
        branches > 1,
        catalogue.closed,
        visitors_activity,
    ]
    return standardise(np.column_stack([embedding, *others]))
