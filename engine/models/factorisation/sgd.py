"""Minibatch gradient descent for the feature-based factorisation.

Every feature has one row of parameters: a bias, then its factors. A reviewer's vector is the
weighted sum of their features' rows, and so is a place's. With those two vectors x and y:

    prediction = mu + x[0] + y[0] + x[1:] . y[1:]
    loss       = 1/2 sum over ratings of (error^2 + penalty . x^2 + penalty . y^2)
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Ratings
from engine.core.errors import ForkcastError

VALIDATION_SHARE = 0.03
VALIDATION_RANGE = (500, 20_000)
"""Fewer validation ratings than this are too noisy to stop on, and more are not needed."""
PATIENCE = 15
INITIAL_SPREAD = 0.03
DIVERGED = 1000
"""Parameters are in stars, so one this large will not come back."""


@dataclass(frozen=True, slots=True)
class Hyperparameters:
    """How a factorisation is trained. The defaults are the published ones for `rmf`."""

    factors: float = 5
    rate: float = 0.0005
    passes: float = 200
    batch: float = 3000
    momentum: float = 0.5
    factor_penalty: float = 0.02
    bias_penalty: float = 0.001

    @property
    def penalty(self) -> Floats:
        """(1 + factors,)"""
        return np.array([self.bias_penalty, *[self.factor_penalty] * int(self.factors)])

    @property
    def effective_rate(self) -> float:
        """How far one unit of gradient moves a parameter once its momentum is spent."""
        return self.rate / (1 - self.momentum)


@dataclass(frozen=True, slots=True)
class FeatureWeights:
    """The weight of each feature. Every matrix has a column for every feature."""

    reviewers: sparse.csr_array
    places: sparse.csr_array
    friends: sparse.csr_array
    """Adds to `reviewers`. It is apart because a batch's friends are too many to visit each step:
    their rows are read at the start of a pass and their gradient is applied at its end."""


class Minibatch:
    """Some ratings, and the few features that they touch."""

    def __init__(self, features: FeatureWeights, ratings: Ratings, mean: float) -> None:
        self.reviewers = ratings.reviewer
        self.targets = (ratings.stars - mean).astype(features.places.dtype)
        stacked = sparse.vstack(
            [features.reviewers[ratings.reviewer], features.places[ratings.place]], format="csr"
        )
        self.touched: Ints
        self.touched, columns = np.unique(stacked.indices.astype(np.intp), return_inverse=True)
        self._design = sparse.csr_array(
            (stacked.data, columns.astype(np.int32), stacked.indptr.astype(np.int32)),
            shape=(2 * len(ratings), len(self.touched)),
        )
        self._transposed = self._design.T

    def vectors(self, rows: Floats, social: Floats | None) -> Floats:
        """(2, ratings, 1 + factors): x and y, from the parameters of the `touched` features."""
        vectors: Floats = (self._design @ rows).reshape(2, len(self.targets), -1)
        if social is not None:
            vectors[0] += social.take(self.reviewers, axis=0)
        return vectors

    def errors(self, vectors: Floats) -> Floats:
        x, y = vectors
        terms = x * y
        terms[:, 0] = x[:, 0] + y[:, 0]
        errors: Floats = terms @ np.ones(terms.shape[1], dtype=terms.dtype) - self.targets
        return errors

    def vector_gradients(self, vectors: Floats, penalty: Floats) -> Floats:
        """d loss / d vectors. `penalty` is flat, repeated to at least the size of `vectors`."""
        errors = self.errors(vectors)
        gradients: Floats = vectors[::-1] * errors.repeat(vectors.shape[2]).reshape(
            vectors.shape[1:]
        )
        gradients[:, :, 0] = errors
        gradients += vectors * penalty[: vectors.size].reshape(vectors.shape)
        return gradients

    def parameter_gradient(self, gradients: Floats) -> Floats:
        """d loss / d the parameters of the `touched` features, summed over the batch."""
        return np.asarray(self._transposed @ gradients.reshape(-1, gradients.shape[2]))


class Descent:
    """Momentum that costs nothing for the features that a batch does not touch.

    Between touches, a parameter coasts towards a resting point, and the gap shrinks by `momentum`
    each step. Keeping the resting point, the gap and the step of the last touch gives exactly
    `velocity = momentum * velocity - rate * gradient; parameter += velocity`.
    """

    def __init__(self, start: Floats, settings: Hyperparameters) -> None:
        self.resting = start
        self._gap = np.zeros_like(start)
        self._touched_at = np.zeros(len(start), dtype=np.int32)
        self._step = 0
        self._effective_rate, self._momentum = settings.effective_rate, settings.momentum
        # Momentum is cut off once it is negligible, before it turns into slow denormal numbers.
        decay = settings.momentum ** np.arange(2000)
        decay = np.append(decay[decay > 1e-9], 0.0).astype(start.dtype)
        self._decay = np.repeat(decay[:, None], start.shape[1], axis=1)

    def read(self, features: Ints) -> tuple[Floats, Floats]:
        """The features' parameters now, and their gaps, which `push` needs back."""
        idle = self._step - self._touched_at.take(features)
        gap = self._gap.take(features, axis=0) * self._decay.take(idle, axis=0, mode="clip")
        return self.resting.take(features, axis=0) + gap, gap

    def push(self, features: Ints, rows: Floats, gap: Floats, gradient: Floats) -> None:
        """Take one step from what `read` returned."""
        move = gradient * self._effective_rate
        _put_rows(self.resting, features, rows - gap - move)
        _put_rows(self._gap, features, (gap + move) * self._momentum)
        self._step += 1
        self._touched_at[features] = self._step


def descend(
    features: FeatureWeights, ratings: Ratings, mean: float, settings: Hyperparameters, seed: int
) -> tuple[Floats, int]:
    """The (features, 1 + factors) parameters, and the number of passes that gave them.

    Training stops early on a slice of `ratings`, so it can never see a test rating.
    """
    random = np.random.default_rng(seed)
    order = random.permutation(len(ratings))
    held = min(int(len(ratings) * VALIDATION_SHARE), VALIDATION_RANGE[1])
    held *= held >= VALIDATION_RANGE[0]
    size = int(settings.batch)
    batches = [
        Minibatch(features, ratings.take(np.sort(order[start : start + size])), mean)
        for start in range(held, len(ratings), size)
    ]
    validation = Minibatch(features, ratings.take(order[:held]), mean) if held else None
    epoch = Epoch(features, batches, settings)
    descent = Descent(_start(features, batches, settings, random), settings)
    best, best_error, best_pass = descent.resting, np.inf, 0
    for number in range(1, int(settings.passes) + 1):
        with np.errstate(over="ignore", invalid="ignore"):
            epoch.run(descent, random.permutation(len(batches)))
        if not np.abs(descent.resting).max(initial=0) < DIVERGED:
            raise ForkcastError(f"Training diverged at rate {settings.rate}. Give a lower rate.")
        if validation is None:
            best_pass = number
            continue
        rows, social = descent.resting[validation.touched], epoch.social(descent.resting)
        error = np.square(validation.errors(validation.vectors(rows, social))).sum()
        if error < best_error:
            best, best_error, best_pass = descent.resting.copy(), error, number
        elif number - best_pass >= PATIENCE:
            break
    return best, best_pass


class Epoch:
    """One pass over the batches."""

    def __init__(
        self, features: FeatureWeights, batches: list[Minibatch], settings: Hyperparameters
    ) -> None:
        self._batches = batches
        self._friends = features.friends
        self._effective_rate = settings.effective_rate
        longest = max((len(batch.targets) for batch in batches), default=0)
        self._penalty = np.tile(settings.penalty.astype(features.places.dtype), 2 * longest)
        raters = np.concatenate([np.empty(0, np.int32), *(batch.reviewers for batch in batches)])
        self._by_reviewer = sparse.csc_array(
            (np.ones(len(raters), self._penalty.dtype), raters, np.arange(len(raters) + 1)),
            shape=(self._friends.shape[0], len(raters)),
        )

    def social(self, parameters: Floats) -> Floats | None:
        """(reviewers, 1 + factors): what friends add to each reviewer's vector."""
        return self._friends @ parameters if self._friends.nnz else None

    def run(self, descent: Descent, order: Ints) -> None:
        social = self.social(descent.resting)
        by_batch: dict[int, Floats] = {}
        for index in order.tolist():
            batch = self._batches[index]
            rows, gap = descent.read(batch.touched)
            gradients = batch.vector_gradients(batch.vectors(rows, social), self._penalty)
            descent.push(batch.touched, rows, gap, batch.parameter_gradient(gradients))
            if social is not None:
                by_batch[index] = gradients[0]
        if by_batch:
            summed = self._by_reviewer @ np.concatenate(
                [by_batch[index] for index in sorted(by_batch)]
            )
            descent.resting -= self._effective_rate * (self._friends.T @ summed)


def _start(
    features: FeatureWeights,
    batches: list[Minibatch],
    settings: Hyperparameters,
    random: np.random.Generator,
) -> Floats:
    """Small random factors for the features in use. The others, and all biases, are 0."""
    count, factors = features.places.shape[1], int(settings.factors)
    used = np.zeros(count, dtype=np.bool_)
    for batch in batches:
        used[batch.touched] = True
    start = np.zeros((count, 1 + factors), dtype=features.places.dtype)
    start[used, 1:] = random.normal(0, INITIAL_SPREAD, (used.sum(), factors))
    return start


def _put_rows(table: Floats, rows: Ints, values: Floats) -> None:
    """`table[rows] = values`, several times faster for short rows, by moving each as one item."""
    item = np.dtype((np.void, table.shape[1] * table.itemsize))
    table.view(item).put(rows, values.view(item))
