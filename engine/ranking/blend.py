"""Learning how much each signal counts.

    P(the next place that they like is i) = exp(score_i) / sum_j exp(score_j)

The weights maximise this over the 4s and 5s that validation withheld. There are two sets, for a
newcomer and for a regular, and a person's weights lie between them by how many ratings they have.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.dataset import LIKED_STARS
from engine.core.matrices import Stacked, batches, sum_by
from engine.models.default import Default
from engine.models.validation import ValidationCases, ValidationSplit
from engine.ranking.place_stats import PlaceStats
from engine.ranking.signals import INDEX, VisitProfile
from engine.ranking.weights import LIKED_WEIGHT, SIGNALS

REVIEWERS = 5000
MEMBERS = 1200
BATCH = 128
NEGATIVES = 200
"""About how many places are drawn to stand for the whole sum over j."""
PENALTY = 3.0
NEWTON_STEPS = 4


@dataclass(frozen=True, slots=True)
class _Batch:
    """Training cases. Each person counts once, however many withheld places they liked."""

    mixture: Floats
    """(people, 2), as in `VisitProfile`."""
    liked: Floats
    """(people, signals): the mean over the places that they liked, a 5 weighing more than a 4."""
    negatives: Floats
    """(people, signals, negatives)."""
    offsets: Floats
    """(people, negatives): -log of the chance of being drawn; very low for a rated place."""


def fit_blend(model: Default, validation: ValidationSplit, seed: int) -> Floats:
    """The (2, signals) weights, from a `model` that was fitted on `validation.kept` alone."""
    stats = PlaceStats.fit(model.catalogue, validation.kept, model.unseen_reviews(), seed)
    data = list(_batches(model, stats, validation, np.random.default_rng(seed)))
    default = np.tile([signal.default for signal in SIGNALS], (2, 1))
    least = np.tile([signal.least for signal in SIGNALS], 2)
    weights: Floats = default
    loss, gradient, hessian = _objective(data, weights, default)
    for _ in range(NEWTON_STEPS):
        step = _bounded_step(gradient, hessian, least - weights.ravel()).reshape(2, -1)
        while (trial := _objective(data, weights + step, default))[0] > loss + 0.01:
            step /= 2
        weights, (loss, gradient, hessian) = weights + step, trial
    return weights + [signal.extra for signal in SIGNALS]


def _bounded_step(gradient: Floats, hessian: Floats, lowest: Floats) -> Floats:
    """The minimum of the quadratic model with step >= `lowest`, one coordinate at a time."""
    step = np.zeros_like(gradient)
    for _ in range(100):
        for k, row in enumerate(hessian):
            step[k] = max(step[k] - (gradient[k] + row @ step) / row[k], lowest[k])
    return step


def _objective(
    data: Iterable[_Batch], weights: Floats, default: Floats
) -> tuple[float, Floats, Floats]:
    """The penalised negative log-likelihood, its gradient and its Hessian."""
    loss = PENALTY / 2 * float(np.sum((weights - default) ** 2))
    gradient, hessian = PENALTY * (weights - default), PENALTY * np.eye(weights.size)
    for batch in data:
        own = batch.mixture @ weights
        scores = (own.astype(np.float32)[:, None] @ batch.negatives)[:, 0] + batch.offsets
        top = scores.max(axis=1, keepdims=True)
        chances = np.exp(scores - top)
        total = chances.sum(axis=1, keepdims=True)
        chances /= total
        loss += float(np.sum(np.log(total) + top, dtype=np.float64) - np.sum(own * batch.liked))

        expected = batch.negatives @ chances[:, :, None]
        gradient += batch.mixture.T @ (expected[:, :, 0] - batch.liked)
        spread = (batch.negatives - expected) * np.sqrt(chances)[:, None]
        covariance = (spread @ spread.transpose(0, 2, 1)).reshape(len(own), -1)
        shares = (batch.mixture[:, :, None] * batch.mixture[:, None]).reshape(len(own), -1)
        blocks = (shares.T @ covariance).reshape(2, 2, len(SIGNALS), len(SIGNALS))
        hessian += blocks.transpose(0, 2, 1, 3).reshape(hessian.shape)
    return loss, gradient.ravel(), hessian


def _batches(
    model: Default, stats: PlaceStats, validation: ValidationSplit, rng: np.random.Generator
) -> Iterator[_Batch]:
    reviewers, told = validation.sample(REVIEWERS, MEMBERS, rng)
    # People of one region go together, so that they can share their negatives.
    withheld = validation.withheld
    home = stats.region[stats.zone[withheld.place[np.searchsorted(withheld.reviewer, reviewers)]]]
    order = np.argsort(home, kind="stable")
    for batch in batches(len(order), BATCH):
        chosen = order[batch]
        cases = validation.cases(reviewers[chosen], told[chosen], rng)
        if (cases.withheld.stars >= LIKED_STARS).any():
            local = np.isin(stats.region, home[chosen])[stats.zone]
            draw = np.exp(stats.popularity[:-1]) * (local + 0.02)
            yield _batch(model, stats, cases, np.minimum(NEGATIVES * draw / draw.sum(), 1), rng)


def _batch(
    model: Default,
    stats: PlaceStats,
    cases: ValidationCases,
    drawn: Floats,
    rng: np.random.Generator,
) -> _Batch:
    """One batch of cases. `drawn` is each place's chance of being drawn as a negative."""
    people, withheld, kept = cases.told, cases.withheld, cases.kept
    if len(drawn) <= 2 * NEGATIVES:
        drawn = np.ones_like(drawn)
    negatives = np.flatnonzero(rng.random(len(drawn)) < drawn)
    enjoyed = withheld.stars >= LIKED_STARS
    person = withheld.person[enjoyed]
    love = np.interp(withheld.stars[enjoyed], (LIKED_STARS, 5), (LIKED_WEIGHT, 1))
    targets, target = np.unique(withheld.place[enjoyed], return_inverse=True)
    rows = np.concatenate([negatives, targets])

    visits = VisitProfile(stats, model.features(), Stacked(stats.zone, stats.zone[:0]), people)
    predicted = visits.places.on_common_scale(rows, model.predict_grid(people, rows))
    liked = np.zeros((len(people), len(SIGNALS)))
    values = np.zeros((len(people), len(SIGNALS), len(negatives)), dtype=np.float32)
    for name, signal in visits.signals(rows, predicted):
        grid = np.broadcast_to(signal, predicted.shape)
        liked[:, INDEX[name]] = sum_by(
            person, love * grid[len(negatives) + target, person], len(people)
        )
        values[:, INDEX[name]] = grid[: len(negatives)].T

    offsets = np.tile(-np.log(drawn[negatives], dtype=np.float32), (len(people), 1))
    is_negative = np.isin(kept.place, negatives)
    offsets[kept.person[is_negative], np.searchsorted(negatives, kept.place[is_negative])] = -30
    counts = sum_by(person, love, len(people))
    used = counts > 0
    return _Batch(
        visits.mixture[used], liked[used] / counts[used, None], values[used], offsets[used]
    )
