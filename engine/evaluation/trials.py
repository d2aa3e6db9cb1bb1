"""Fitting one model on one split and asking it for predictions.

A trial is told which pairs to predict and, `predict_leaky` apart, never their stars.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Dataset, Ratings, whole_stars
from engine.core.splits import TOLD_COUNTS, NewcomerSplit, Split, histories
from engine.evaluation.metrics import TOP
from engine.models.base import Model
from engine.models.neighbors import Neighbors
from engine.models.registry import model_class
from engine.ranking.top import padded_top_n
from engine.ranking.trained import fit_default

GRID_CELLS = 10_000_000
"""How many (reviewer, place) predictions are held at once while ranking."""
HISTOGRAM_PRIOR = 10
"""How many ratings the overall shares of each star count for in a place's own."""


@dataclass(frozen=True, slots=True)
class TrialResult:
    """One model's predictions on the known-user split."""

    train: Floats
    """For `split.train.ratings.latest()`."""
    test: Floats
    top: Ints
    """(ranked reviewers, 10)"""
    chances: Floats | None = None
    variants: dict[str, Floats] = field(default_factory=dict)
    """Other ways of predicting `test`."""


def predict_known(name: str, split: Split, ranked: Ints, seed: int) -> TrialResult:
    """Predict the training and withheld ratings, and a top ten for each of `ranked`."""
    train, pairs = split.train, (split.test.reviewer, split.test.place)
    model: Model
    chances, variants = None, {}
    if name == "default":
        default, ranker = fit_default(train, seed)
        model, top, chances = default, ranker.top(ranked), default.chances(*pairs)
    else:
        model = model_class(name).fit(train, seed)
        top = top_tens(partial(_everywhere, model, len(train.catalogue)), train, ranked)
    if name == "average":
        chances = star_shares(train)[split.test.place]
    if isinstance(model, Neighbors):
        variants["stored_tables"] = model.predict_from_tables(*pairs)
    # One call for both, since a model's work is mostly per reviewer.
    seen = train.ratings.latest()
    both = model.predict(np.append(seen.reviewer, pairs[0]), np.append(seen.place, pairs[1]))
    return TrialResult(both[: len(seen)], both[len(seen) :], top, chances, variants)


def predict_newcomers(name: str, split: NewcomerSplit, seed: int) -> Floats:
    """(told counts, test ratings): predictions for people who are added after training."""
    train = split.train
    is_neighbors = name == Neighbors.name  # Its stored tables play no part here.
    model = Neighbors.without_tables(train) if is_neighbors else model_class(name).fit(train, seed)
    return np.stack(
        [
            np.concatenate([model.add(told).predict(rows) for told, rows in split.newcomers(count)])
            for count in TOLD_COUNTS
        ]
    )


def predict_leaky(everything: Dataset, test: Ratings) -> Floats:
    """The neighbour method trained on the test ratings too, to explain its study's figure."""
    return Neighbors.without_tables(everything).predict(test.reviewer, test.place)


def without_stars(test: Ratings) -> Ratings:
    return replace(test, stars=np.full(len(test), np.nan))


def top_tens(score: Callable[[Ints], Floats], train: Dataset, reviewers: Ints) -> Ints:
    """(reviewers, 10): their best unrated places. `score` gives (reviewers, places)."""
    known = histories(train.ratings, reviewers)
    blocks = np.array_split(reviewers, 1 + len(reviewers) * len(train.catalogue) // GRID_CELLS)
    rows = (row for block in blocks for row in score(block))
    people = zip(rows, known, strict=True)
    return np.stack([padded_top_n(row, TOP, own.places) for row, own in people])


def most_reviewed(train: Dataset, reviewers: Ints) -> Ints:
    """(reviewers, 10): the unrated places with the most training ratings."""
    counts = np.bincount(train.ratings.latest().place, minlength=len(train.catalogue))
    return top_tens(lambda block: np.tile(counts * 1.0, (len(block), 1)), train, reviewers)


def star_shares(train: Dataset) -> Floats:
    """(places, 5): the plain average's chances, which are the place's smoothed histogram."""
    ratings = train.ratings.latest()
    cells = ratings.place.astype(np.int64) * 5 + whole_stars(ratings.stars) - 1
    counts = np.bincount(cells, minlength=5 * len(train.catalogue)).reshape(-1, 5)
    overall = (counts.sum(axis=0) + 1) / (len(ratings) + 5)
    smoothed = counts + HISTOGRAM_PRIOR * overall
    return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))


def _everywhere(model: Model, places: int, reviewers: Ints) -> Floats:
    """(reviewers, places) predictions of a published method."""
    if isinstance(model, Neighbors):
        return model.predict_everywhere(reviewers)
    # The others are plain arithmetic on arrays, which broadcasts.
    return model.predict(reviewers[:, None], np.arange(places))
