"""Variational Bayesian matrix factorisation.

    stars = mean + bias + slope * quality + factors . place factors + noise

A reviewer is x = (bias, slope, factors) and a place is z = (1, quality, place factors). Each has a
Gaussian posterior with a full covariance, updated in closed form: all reviewers, then all places.
The priors' means and covariances are learned on the way, so nothing is tuned to a data set.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.matrices import batches
from engine.models.default.evidence import Evidence
from engine.models.default.gaussians import apply, invert, pack, second_moments, unpack
from engine.models.default.priors import BLOCK, PlacePrior, ReviewerPrior

FACTORS = 3
TERMS = FACTORS + 2
SWEEPS = 7

NEUTRAL = np.array([0, 1] + [0] * FACTORS, dtype=np.float32)
"""The reviewer who gives every place the mean plus its quality."""
REVIEWER_COVARIANCE = np.diag([0.13, 0.07] + [0.1] * FACTORS)
PLACE_COVARIANCE = np.diag([0.15] + [0.02] * FACTORS)
NOISE = 1.0
STARTING_WEIGHT = 20
"""How many reviewers, places or ratings the three values above are worth."""
NOISE_WEIGHT = 25
"""How many of a person's own ratings everyone's noise variance is worth."""
REGULAR = 15
"""A member is expected to rate like the reviewers with about this many ratings or more."""


@dataclass(frozen=True, slots=True)
class Factors:
    places: Floats
    """(places, 1 + FACTORS): quality and factors."""
    doubt: Floats
    """(places,): the posterior variance of quality."""
    reviewers: Floats
    """(reviewers, TERMS)."""
    stranger: Floats
    """(TERMS,): the prior mean of a member."""
    covariance: Floats
    """(TERMS, TERMS): the prior covariance of a member."""
    noise: float


def factorise(evidence: Evidence, sweeps: int = SWEEPS) -> Factors:
    fit = _Fit(evidence)
    for _ in range(sweeps):
        fit.update_places(*fit.update_reviewers())
    return fit.result()


class _Fit:
    """The posteriors and priors so far. Reviewers and places run along the last axis."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        visits, ratings, unseen = evidence.visits, evidence.ratings, evidence.unseen
        self.counts = visits.sum(axis=1)
        self.squares = ratings.power(2).sum(axis=1)
        self.blocks = [
            (block, visits[block], ratings[block]) for block in batches(len(self.counts), BLOCK)
        ]
        self.noise = NOISE
        self.noise_precision = np.ones_like(self.counts)

        self.x = np.tile(NEUTRAL[:, None], len(self.counts))
        self.x_regression = ReviewerPrior(evidence) if visits.nnz else None
        self.x_prior: Floats = self.x.copy()
        self.x_covariance: Floats = REVIEWER_COVARIANCE
        # Only regulars count towards a member's prior, and those with few ratings hardly at all.
        self.regularity = self.counts**4 / (self.counts**4 + (REGULAR * 2 / 3) ** 4)
        self.regulars_doubt = np.zeros((TERMS, TERMS))

        precision = visits.sum(axis=0) + unseen.precision + 5
        quality = ratings.sum(axis=0) + unseen.precision * (unseen.mean - evidence.mean)
        self.z_regression = PlacePrior(evidence)
        self.z = np.vstack([quality / precision, 0.15 * evidence.measures[:, :FACTORS].T])
        self.z_prior, self.z_covariance = self.z.copy(), PLACE_COVARIANCE
        self.z_doubt = np.zeros((FACTORS + 1, *self.z.shape))
        self.z_doubt[0, 0] = 1 / precision

    def update_reviewers(self) -> tuple[Floats, Floats]:
        """precision = prior's + sum E[z z'] / noise; precision x = prior's + sum r E[z] / noise.

        Returns, for each place, the sums over its reviewers of E[x x'] / noise and r E[x] / noise.
        """
        z = np.vstack([np.ones(self.z.shape[1]), self.z]).astype(np.float32)
        z_moments = z[:, None] * z[None, :]
        z_moments[1:, 1:] += self.z_doubt
        z_packed = np.ascontiguousarray(pack(z_moments).T)
        prior_precision = np.linalg.inv(self.x_covariance).astype(np.float32)

        moment_sums, rating_sums = np.zeros_like(z_packed), np.zeros_like(z.T)
        doubt, self.regulars_doubt, errors = np.zeros((TERMS, TERMS)), np.zeros((TERMS, TERMS)), 0.0
        for block, visits, ratings in self.blocks:
            seen, said = unpack((visits @ z_packed).T, TERMS), (ratings @ z.T).T
            trust, counts = self.noise_precision[block], self.counts[block]
            covariance = invert(seen * trust + prior_precision[:, :, None])
            x = apply(covariance, said * trust + prior_precision @ self.x_prior[:, block])
            moments = second_moments(x, covariance)
            error = self.squares[block] - 2 * (x * said).sum(0) + (moments * seen).sum((0, 1))
            trust[:] = (NOISE_WEIGHT + counts) / (NOISE_WEIGHT * self.noise + error)
            self.x[:, block] = x
            moment_sums += visits.T @ (pack(moments) * trust).T
            rating_sums += ratings.T @ (x * trust).T
            doubt += covariance @ (counts > 0).astype(np.float32)
            self.regulars_doubt += covariance @ self.regularity[block]
            errors += float(error.sum())

        if self.x_regression:
            self.x_prior = NEUTRAL[:, None] + self.x_regression.expected(self.x - NEUTRAL[:, None])
            active = np.sign(self.counts)
            self.x_covariance = _covariance(
                self.x - self.x_prior, active, doubt, REVIEWER_COVARIANCE
            )
            self.noise = (errors + STARTING_WEIGHT * NOISE) / (self.counts.sum() + STARTING_WEIGHT)
        return unpack(moment_sums.T, TERMS), rating_sums.T

    def update_places(self, moments: Floats, said: Floats) -> None:
        """The mirror image, with each reviewer's bias taken off their rating."""
        seen, said = moments[1:, 1:].astype(np.float64), said[1:] - moments[0, 1:]
        # The unseen reviews are one more rating, by the typical writer of a review.
        unseen = self.evidence.unseen
        writer = self.typical_writer()
        seen += np.multiply.outer(np.outer(writer[1:], writer[1:]), unseen.precision)
        stars = unseen.mean - self.evidence.mean - writer[0]
        said += np.outer(writer[1:], unseen.precision * stars)

        observed = (said[0] - (seen[0, 1:] * self.z[1:]).sum(0)) / np.maximum(seen[0, 0], 1e-9)
        self.z_prior[0] = self.z_regression.quality(observed, seen[0, 0], self.z_covariance[0, 0])
        prior_precision = np.linalg.inv(self.z_covariance)
        self.z_doubt = invert(seen + prior_precision[:, :, None])
        self.z = apply(self.z_doubt, said + prior_precision @ self.z_prior)
        self.z_prior[1:] = self.z_regression.factors(self.z[1:])
        self.z_covariance = _covariance(
            self.z - self.z_prior, np.ones(len(observed)), self.z_doubt.sum(2), PLACE_COVARIANCE
        )

    def typical_writer(self) -> Floats:
        """The mean reviewer, each counted once for every rating."""
        return np.asarray((self.x @ self.counts + NEUTRAL) / (self.counts.sum() + 1))

    def result(self) -> Factors:
        weight = self.regularity
        everyone = self.typical_writer()
        stranger = (self.x @ weight + STARTING_WEIGHT * everyone) / (weight.sum() + STARTING_WEIGHT)
        covariance = _covariance(
            self.x - stranger[:, None], weight, self.regulars_doubt, self.x_covariance
        )
        noise = (weight @ (1 / self.noise_precision) + self.noise) / (weight.sum() + 1)
        self.x[:, self.counts == 0] = stranger[:, None]
        places = self.z.T.copy()
        if not self.counts.any():
            places[:, 1:] = 0
        return Factors(places, self.z_doubt[0, 0], self.x.T, stranger, covariance, float(noise))


def _covariance(deviations: Floats, weight: Floats, doubt: Floats, starting: Floats) -> Floats:
    """E[d d'] over weighted (terms, n) deviations whose weighted covariances sum to `doubt`."""
    total = (deviations * weight) @ deviations.T + doubt + STARTING_WEIGHT * starting
    return np.asarray(total / (weight.sum() + STARTING_WEIGHT))
