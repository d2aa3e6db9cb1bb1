"""What to expect of a place or a reviewer before their own ratings: ridge regressions."""

from collections.abc import Iterable, Iterator

import numpy as np
import scipy
from scipy import sparse

from engine.core.arrays import Floats
from engine.core.matrices import batches, sum_by
from engine.models.default.inputs import TrainingInputs, standardise

QUALITY_PENALTY = 30.0
FACTOR_PENALTY = 50.0
REVIEWER_PENALTY = 300.0
MEASURE_SCALE = 0.18
"""A measure is penalised 1 / 0.18² times as hard as a label."""
BLOCK = 16_384
"""Reviewers worked on at once, which bounds the memory."""
CHAIN_VARIANCE = 0.1
"""The variance of the quality that the branches of a chain share."""


class PlacePrior:
    """A place's expected quality and factors, from its measures, its labels and its chain."""

    def __init__(self, inputs: TrainingInputs) -> None:
        intercept = np.full((len(inputs.chain), 1), 10, dtype=np.float32)
        self._dense = np.hstack([intercept, inputs.measures * MEASURE_SCALE]).astype(np.float64)
        self._labels = inputs.labels[:, np.flatnonzero(inputs.labels.sum(axis=0) > 1)]
        self._chain, self._guess = inputs.chain + 1, inputs.guess
        self._factor_system = self._factorise(np.ones(len(intercept)), FACTOR_PENALTY)

    def factors(self, factors: Floats) -> Floats:
        """The part of the (factors, places) values that the regression explains."""
        return self._fitted(self._factor_system, factors.T).T

    def quality(self, observed: Floats, precision: Floats, variance: float) -> Floats:
        """Each place's prior quality, given what the ratings alone say of every place.

        `observed` has the error variance 1 / `precision`, and true quality varies about its prior
        with `variance`. A chain's effect on a branch comes from the other branches only.
        The regression corrects the shipped guess, which is all that remains with no ratings.
        """
        in_chain = self._chain > 0
        weight = precision / (1 + precision * (variance + in_chain * CHAIN_VARIANCE / 2))
        system = self._factorise(weight, QUALITY_PENALTY)
        unexplained = weight * (observed - self._guess)
        expected = self._guess + self._fitted(system, unexplained[:, None])[:, 0]

        def of_other_branches(values: Floats) -> Floats:
            return sum_by(self._chain, values, 1)[self._chain] - values

        weight = in_chain * precision / (1 + precision * 0.6 * variance)
        pooled = of_other_branches(weight * (observed - expected))
        return np.asarray(expected + pooled / (1 / CHAIN_VARIANCE + of_other_branches(weight)))

    def _factorise(self, weight: Floats, penalty: float) -> tuple[Floats, bool]:
        """The Cholesky factor of F' diag(weight) F + penalty I, for F = [dense, labels]."""
        weighted = self._dense * weight[:, None]
        across = self._labels.T @ weighted
        among = (self._labels.T @ sparse.csr_array(self._labels * weight[:, None])).toarray()
        gram = np.block([[self._dense.T @ weighted, across.T], [across, among]])
        return scipy.linalg.cho_factor(gram + penalty * np.eye(len(gram)))

    def _fitted(self, system: tuple[Floats, bool], targets: Floats) -> Floats:
        moments = np.vstack([self._dense.T @ targets, self._labels.T @ targets])
        dense, labels = np.split(scipy.linalg.cho_solve(system, moments), [self._dense.shape[1]])
        return np.asarray(self._dense @ dense + self._labels @ labels)


class ReviewerPrior:
    """A reviewer's expected bias, slope and factors: from activity, places chosen and friends."""

    def __init__(self, inputs: TrainingInputs) -> None:
        counts = inputs.visits.sum(axis=1)
        self._inputs, self._ties = inputs, inputs.friends.sum(axis=1) + inputs.friends.sum(axis=0)
        self._has_rated, self._scale = counts > 0, 1 / (counts + 5)
        activity, ties = np.log1p(counts), self._ties
        columns = activity, activity**2, 1 / (counts + 1), np.log1p(ties), np.sign(ties)
        # The first column is filled with the friends' mean bias as it is learned.
        self._own = np.zeros((len(counts), 2 + len(columns)), dtype=np.float32)
        self._own[:, 1] = 30
        for column, values in enumerate(columns, 2):
            self._own[:, column] = 3 * standardise(values)
        self._own[counts == 0] = 0
        # The other columns, the damped mean measures of their places, are too large to keep.
        self._gram = REVIEWER_PENALTY * np.eye(self._own.shape[1] + inputs.measures.shape[1])
        for block in batches(len(counts), BLOCK):
            chosen = inputs.visits[block] @ inputs.measures * self._scale[block, None]
            features = np.hstack([self._own[block], chosen])
            self._gram += features.T @ features

    def expected(self, deviations: Iterable[Floats], bias: Floats) -> Iterator[Floats]:
        """For each term's (reviewers,) deviations, the part that the regression explains."""
        inputs, own, gram = self._inputs, self._own, self._gram
        of_friends = inputs.friends @ bias + inputs.friends.T @ bias
        own[:, 0] = 10 * of_friends * self._has_rated / (self._ties + 3)
        gram[0] = gram[:, 0] = self._moments(own[:, 0].copy())
        gram[0, 0] += REVIEWER_PENALTY
        for term in deviations:
            solved = np.linalg.solve(gram, self._moments(term)).astype(np.float32)
            of_own, of_measures = np.split(solved, [own.shape[1]])
            yield own @ of_own + inputs.visits @ (inputs.measures @ of_measures) * self._scale

    def _moments(self, values: Floats) -> Floats:
        """F' values, for the (reviewers, columns) features F."""
        by_place = self._inputs.visits.T @ (values * self._scale)
        return np.concatenate([values @ self._own, by_place @ self._inputs.measures])
