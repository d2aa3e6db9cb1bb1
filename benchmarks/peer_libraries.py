"""Other libraries, fitted at the best settings that we know for Yelp's data."""

from collections.abc import Callable
from importlib import import_module
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Dataset, Ratings, rating_matrix
from engine.models.average import Average

Forecast: TypeAlias = Callable[[Ratings], tuple[Floats, Floats | None]]
"""Pairs -> predictions, and the (pairs, 5) chances if the library gives them."""
Scorer: TypeAlias = Callable[[Ints], Floats]
"""Reviewers -> (reviewers, places), higher first."""


def average(data: Dataset) -> Forecast:
    model = Average.fit(data)
    return lambda pairs: (model.predict(pairs.reviewer, pairs.place), None)


def surprise_svd(data: Dataset) -> Forecast:
    return _surprise(data, "SVD", n_factors=5, n_epochs=25, reg_all=0.05, random_state=0)


def surprise_baseline(data: Dataset) -> Forecast:
    return _surprise(data, "BaselineOnly", bsl_options={"reg_u": 6, "reg_i": 5}, verbose=False)


def cmfrec(data: Dataset) -> Forecast:
    # The penalties are on reviewers' and places' biases, then on the four kinds of factor.
    penalties = np.array([6.0, 5, 50, 50, 50, 50])
    model = import_module("cmfrec").CMF(k=5, lambda_=penalties, verbose=False, nthreads=1)
    model.fit(sparse.coo_matrix(_matrix(data, data.ratings.stars)))
    # It gives a reviewer or a place with no ratings a bias of 1, which would be unfair to it.
    model.user_bias_[_visits(data).sum(axis=1) == 0] = 0
    model.item_bias_[_visits(data).sum(axis=0) == 0] = 0
    return lambda pairs: (model.predict(pairs.reviewer, pairs.place), None)


def ridge(data: Dataset) -> Forecast:
    def design(pairs: Ratings) -> sparse.csr_matrix:
        categories = data.catalogue.membership[pairs.place].astype(np.float64) * 0.3
        return sparse.csr_matrix(sparse.hstack([_one_hot(data, pairs), categories]))

    model = import_module("sklearn.linear_model").Ridge(alpha=6)
    model.fit(design(data.ratings), data.ratings.stars.astype(np.float64))
    return lambda pairs: (model.predict(design(pairs)), None)


def myfm(data: Dataset) -> Forecast:
    model = import_module("myfm").MyFMOrderedProbit(rank=8)
    model.fit(
        _one_hot(data, data.ratings),
        np.rint(data.ratings.stars) - 1,
        n_iter=200,
        n_kept_samples=180,
        group_shapes=[len(data.reviewers), len(data.catalogue)],
    )

    def forecast(pairs: Ratings) -> tuple[Floats, Floats]:
        chances = model.predict_proba(_one_hot(data, pairs))
        return chances @ np.arange(1, 6), chances

    return forecast


def most_reviewed(data: Dataset) -> Scorer:
    counts = _visits(data).sum(axis=0)
    return lambda reviewers: np.tile(counts, (len(reviewers), 1))


def implicit_als(data: Dataset) -> Scorer:
    model = import_module("implicit.als").AlternatingLeastSquares(
        factors=32, regularization=60, alpha=8, random_state=0, num_threads=1
    )
    model.fit(sparse.csr_matrix(_visits(data)), show_progress=False)
    return lambda reviewers: model.user_factors[reviewers] @ model.item_factors.T


def ease(data: Dataset) -> Scorer:
    """Exact, over every place: B = I - P / diag(P), where P = (X'X + 300 I)^-1."""
    visits = _visits(data)
    gram = (visits.T @ visits).toarray()
    gram[np.diag_indices_from(gram)] += 300
    weights = linalg.inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    by_row = np.ascontiguousarray(weights)
    return lambda reviewers: visits[reviewers] @ by_row


RATERS: dict[str, Callable[[Dataset], Forecast]] = {
    "place average": average,
    "Surprise SVD": surprise_svd,
    "Surprise BaselineOnly": surprise_baseline,
    "cmfrec": cmfrec,
    "scikit-learn Ridge": ridge,
    "myFM": myfm,
}
RANKERS: dict[str, Callable[[Dataset], Scorer]] = {
    "most reviewed": most_reviewed,
    "implicit ALS": implicit_als,
    "EASE": ease,
}
"""All take a data set whose ratings are as `Ratings.latest` returns them."""


def _surprise(data: Dataset, algorithm: str, **settings: object) -> Forecast:
    library, ratings = import_module("surprise"), data.ratings
    columns = ratings.reviewer, ratings.place, ratings.stars, ratings.day
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    trainset = library.Dataset(library.Reader(rating_scale=(1, 5))).construct_trainset(rows)
    model = getattr(library, algorithm)(**settings).fit(trainset)

    def forecast(pairs: Ratings) -> tuple[Floats, None]:
        both = zip(pairs.reviewer.tolist(), pairs.place.tolist(), strict=True)
        return np.array([model.predict(*pair).est for pair in both]), None

    return forecast


def _matrix(data: Dataset, values: Floats) -> sparse.csr_array:
    return rating_matrix(data.ratings, values, (len(data.reviewers), len(data.catalogue)))


def _visits(data: Dataset) -> sparse.csr_array:
    return _matrix(data, np.ones(len(data.ratings)))


def _one_hot(data: Dataset, pairs: Ratings) -> sparse.csr_matrix:
    columns = np.column_stack([pairs.reviewer, len(data.reviewers) + pairs.place]).ravel()
    return sparse.csr_matrix(
        (np.ones(len(columns)), columns, 2 * np.arange(len(pairs) + 1)),
        shape=(len(pairs), len(data.reviewers) + len(data.catalogue)),
    )
