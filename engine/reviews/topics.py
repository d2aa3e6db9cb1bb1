"""Placing places near those with similar reviews: a truncated SVD of the lifts of common terms."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.store.text_search import count_matrix

TOPICS = 48
TOPIC_TERMS = 4000
_SAMPLE = 1000
"""The topics are learnt from this many places, and the rest are then projected on them."""
_PLACES_PER_TOPIC = 4
_AT_ONCE = 100
_LEVELS = 128


def size_levels(amounts: Ints) -> tuple[Floats, Ints]:
    """A few amounts of text, as shares of all text, and the nearest of them for each place.

    What is expected of a term depends only on a place's amount of text, so it is worked out for
    these levels and not for every place. Level 0 is no text.
    """
    step = max(np.log(amounts.max(initial=1)), 1) / (_LEVELS - 2)
    level = np.where(amounts > 0, np.rint(np.log(amounts.clip(1)) / step) + 1, 0).astype(np.intp)
    totals, places = np.bincount(level, amounts), np.bincount(level)
    return (totals / places.clip(1) / max(amounts.sum(), 1)).astype(np.float32), level


def learn_topics(keys: Ints, postings: Callable[[int], np.ndarray], amounts: Ints) -> Floats:
    """(places, topics) with orthonormal columns. A place with no text has zeros."""
    worded = np.flatnonzero(amounts)
    count = min(TOPICS, len(worded) // _PLACES_PER_TOPIC, len(keys))
    if not count:
        return np.empty((len(amounts), 0), dtype=np.float32)
    shares, level = size_levels(amounts)
    # Evenly among the better-reviewed places, whose lifts are the least noisy.
    ranked = worded[np.argsort(-amounts[worded], kind="stable")][: max(_SAMPLE, len(worded) // 2)]
    sample = ranked[:: -(-len(ranked) // _SAMPLE)]

    def lifts() -> Iterator[tuple[slice, "sparse.csc_array[Any]", Floats]]:
        """Some terms' lifts in two parts, to be added: sparse by place, and dense by level."""
        for start in range(0, len(keys), _AT_ONCE):
            terms = slice(start, start + _AT_ONCE)
            found = count_matrix([postings(key) for key in keys[terms].tolist()], len(amounts))
            expected = -np.log1p(np.outer(shares, found.sum(axis=0)))
            np.log1p(found.data, out=found.data)
            mean = (found.sum(axis=0) + np.bincount(level[worded]) @ expected) / len(worded)
            yield terms, found, (expected - mean).astype(np.float32)

    sampled = np.empty((len(sample), len(keys)), dtype=np.float32)
    for terms, found, usual in lifts():
        sampled[:, terms] = found[sample].toarray() + usual[level[sample]]
    spread = np.sqrt(np.einsum("ij,ij->j", sampled, sampled)).clip(1e-3)
    sampled /= spread
    sampled /= np.sqrt(np.einsum("ij,ij->i", sampled, sampled)).clip(1e-6)[:, None]
    last = (len(sample) - count, len(sample) - 1)
    _, vectors = scipy.linalg.eigh(sampled @ sampled.T, subset_by_index=last)
    directions = sampled.T @ vectors[:, ::-1]
    directions /= np.linalg.norm(directions, axis=0).clip(1e-6) * spread[:, None]
    del sampled

    topics = np.zeros((len(amounts), count), dtype=np.float32)
    by_level = np.zeros((len(shares), count), dtype=np.float32)
    for terms, found, usual in lifts():
        topics += found @ directions[terms]
        by_level += usual @ directions[terms]
    topics = (topics + by_level[level]) * (amounts > 0)[:, None]
    topics /= np.linalg.norm(topics, axis=1, keepdims=True).clip(1e-6)
    basis, strengths, _ = np.linalg.svd(topics, full_matrices=False)
    return np.asarray(basis[:, strengths > 1e-3 * strengths[0]])
