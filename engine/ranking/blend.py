"""Learning how much each signal counts.

    P(the next place that they like is i) = exp(score_i) / sum_j exp(score_j)

The weights maximise this over the ratings that the rehearsal withheld. There are two sets, for a
newcomer and for a regular, and a person's weights lie between them by how many ratings they have.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.dataset import LIKED_STARS
from engine.core.matrices import batches, sum_by
from engine.models.default import Default
from engine.models.default.rehearsal import Cases, Rehearsal
from engine.ranking.atlas import Atlas
from engine.ranking.signals import INDEX, SIGNALS, Habits

REVIEWERS = 5000
MEMBERS = 1200
BATCH = 128
RIVALS = 200
"""About how many places are drawn to stand for the whole sum over j."""
PENALTY = 3.0
NEWTON_STEPS = 4
CAUTION = 2.0
"""Added to the learned weight of `safe`. The likelihood only rewards a good meal; this is what
makes a bad one cost something."""


@dataclass(frozen=True, slots=True)
class _Batch:
    """Each person counts once, however many withheld places they liked."""

    mixture: Floats
    """(people, 2)."""
    liked: Floats
    """(people, signals): the mean over the places that they liked."""
    rivals: Floats
    """(people, signals, rivals)."""
    offsets: Floats
    """(people, rivals): -log of the chance of being drawn; very low for a place already rated."""


def fit_blend(model: Default, atlas: Atlas, rehearsal: Rehearsal, seed: int) -> Floats:
    """(2, signals). `model` and `atlas` were fitted without the ratings that are withheld."""
    data = list(_batches(model, atlas, rehearsal, np.random.default_rng(seed)))
    default = np.tile([signal.default for signal in SIGNALS], (2, 1))
    least = np.tile([signal.least for signal in SIGNALS], 2)
    weights: Floats = default
    loss, gradient, hessian = _objective(data, weights, default)
    for _ in range(NEWTON_STEPS):
        step = _bounded_step(gradient, hessian, least - weights.ravel()).reshape(2, -1)
        while (trial := _objective(data, weights + step, default))[0] > loss + 0.01:
            step /= 2
        weights, (loss, gradient, hessian) = weights + step, trial
    weights[:, INDEX["safe"]] += CAUTION
    return weights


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
        scores = (own.astype(np.float32)[:, None] @ batch.rivals)[:, 0] + batch.offsets
        top = scores.max(axis=1, keepdims=True)
        chances = np.exp(scores - top)
        total = chances.sum(axis=1, keepdims=True)
        chances /= total
        loss += float(np.sum(np.log(total) + top, dtype=np.float64) - np.sum(own * batch.liked))

        expected = batch.rivals @ chances[:, :, None]
        gradient += batch.mixture.T @ (expected[:, :, 0] - batch.liked)
        spread = (batch.rivals - expected) * np.sqrt(chances)[:, None]
        covariance = (spread @ spread.transpose(0, 2, 1)).reshape(len(own), -1)
        shares = (batch.mixture[:, :, None] * batch.mixture[:, None]).reshape(len(own), -1)
        blocks = (shares.T @ covariance).reshape(2, 2, len(SIGNALS), len(SIGNALS))
        hessian += blocks.transpose(0, 2, 1, 3).reshape(hessian.shape)
    return loss, gradient.ravel(), hessian


def _batches(
    model: Default, atlas: Atlas, rehearsal: Rehearsal, rng: np.random.Generator
) -> Iterator[_Batch]:
    reviewers, told = rehearsal.cast(REVIEWERS, MEMBERS, rng)
    # People of one region go together, so that they can share their rivals.
    withheld = rehearsal.withheld
    home = atlas.region[atlas.zone[withheld.place[np.searchsorted(withheld.reviewer, reviewers)]]]
    order = np.argsort(home, kind="stable")
    for batch in batches(len(order), BATCH):
        chosen = order[batch]
        cases = rehearsal.cases(reviewers[chosen], told[chosen], rng)
        if (cases.later.stars >= LIKED_STARS).any():
            local = np.isin(atlas.region, home[chosen])[atlas.zone]
            draw = np.exp(atlas.fame[:-1]) * (local + 0.02)
            yield _batch(model, atlas, cases, np.minimum(RIVALS * draw / draw.sum(), 1), rng)


def _batch(
    model: Default, atlas: Atlas, cases: Cases, drawn: Floats, rng: np.random.Generator
) -> _Batch:
    """`drawn` is each place's chance of being a rival."""
    sheet, people, later, kept = model.sheet(), cases.told, cases.later, cases.kept
    if len(drawn) <= 2 * RIVALS:
        drawn = np.ones_like(drawn)
    rivals = np.flatnonzero(rng.random(len(drawn)) < drawn)
    enjoyed = later.stars >= LIKED_STARS
    person = later.person[enjoyed]
    targets, target = np.unique(later.place[enjoyed], return_inverse=True)
    rows = np.concatenate([rivals, targets])

    habits = Habits(atlas, sheet, np.empty(0, np.int32), people)
    predicted = model.opinions(people, sheet).grid(sheet, rows)
    liked = np.zeros((len(people), len(SIGNALS)))
    values = np.zeros((len(people), len(SIGNALS), len(rivals)), dtype=np.float32)
    for name, signal in habits.signals(sheet, rows, predicted):
        grid = np.broadcast_to(signal, predicted.shape)
        liked[:, INDEX[name]] = sum_by(person, grid[len(rivals) + target, person], len(people))
        values[:, INDEX[name]] = grid[: len(rivals)].T

    offsets = np.tile(-np.log(drawn[rivals], dtype=np.float32), (len(people), 1))
    is_rival = np.isin(kept.place, rivals)
    offsets[kept.person[is_rival], np.searchsorted(rivals, kept.place[is_rival])] = -30
    counts = np.bincount(person, minlength=len(people))
    used = counts > 0
    return _Batch(
        habits.mixture[used], liked[used] / counts[used, None], values[used], offsets[used]
    )
