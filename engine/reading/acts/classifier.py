"""A linear classifier of short texts: ridge regression on their words and pairs of words."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Self

import msgspec
import numpy as np
from scipy import sparse

from engine.language.lexicon import word_set
from engine.store.text_terms import stem

_PENALTY = 0.7
_STEPS = 25
_LONG = 6
_PAIR, _GAPPED_PAIR = 0.7, 0.4
"""What such features count for, beside a word's 1."""
_USUAL_EXAMPLES = 100
"""A label with this many examples gives each its own weight. Rarer labels' count for more."""


class Classifier(msgspec.Struct, frozen=True):
    labels: list[str]
    features: dict[str, int]
    """Each feature's row of the weights."""
    weights: memoryview
    """(features, labels), as little-endian 32-bit floats."""
    seen: dict[str, str | None]
    """Each example's label, or None if it has several."""

    @classmethod
    def train(cls, examples: Iterable[tuple[Sequence[str], str, float]]) -> Self:
        """Each example is its tokens, its label and its weight."""
        names: dict[str, int] = {}
        seen: dict[str, str | None] = {}
        labels: dict[str, int] = {}
        columns: list[int] = []
        values: list[float] = []
        starts, targets, weights = [0], [], []
        for tokens, label, weight in examples:
            features, text = _features(tokens), " ".join(tokens)
            columns += [names.setdefault(name, len(names)) for name in features]
            values += features.values()
            starts.append(len(columns))
            targets.append(labels.setdefault(label, len(labels)))
            weights.append(weight)
            seen[text] = label if seen.get(text, label) == label else None
        inputs = sparse.csr_array((values, columns, starts), dtype=np.float32)
        scale = np.sqrt(weights * np.sqrt(_USUAL_EXAMPLES / np.bincount(targets))[targets])
        inputs.data *= np.repeat(scale / np.sqrt((inputs * inputs).sum(axis=1)), np.diff(starts))
        wanted = np.eye(len(labels))[targets] * scale[:, None]
        fitted = _ridge(inputs, wanted.astype(np.float32))
        return cls(list(labels), names, memoryview(fitted.astype("<f4").tobytes()), seen)

    def scores(self, tokens: Sequence[str]) -> dict[str, float]:
        """For each label, about 1 if it is the right one and about 0 if not. An example gets 1."""
        features = _features(tokens).items()
        known = {self.features[name]: value for name, value in features if name in self.features}
        values = np.fromiter(known.values(), np.float32)
        weights = np.frombuffer(self.weights, "<f4").reshape(-1, len(self.labels))
        total = values @ weights[list(known)] / (np.linalg.norm(values) or 1)
        scores = dict(zip(self.labels, total.tolist(), strict=True))
        if label := self.seen.get(" ".join(tokens)):
            scores[label] = max(scores[label], 1.0)
        return scores


def _features(tokens: Sequence[str]) -> dict[str, float]:
    """Each word counts a second time, together with whether the text is about a place."""
    stems = [stem(token) if token.islower() else token for token in tokens]
    about = not word_set("said_of_a_place").isdisjoint(stems)
    features = dict.fromkeys(stems, 1.0)
    pairs = [*map(" ".join, pairwise(["^", *stems, "$"])), *(f"{stem}/{about}" for stem in stems)]
    features |= dict.fromkeys([*pairs, f"{min(len(stems), _LONG)} long"], _PAIR)
    gapped = map(" _ ".join, zip(stems, stems[2:], strict=False))
    return features | dict.fromkeys(gapped, _GAPPED_PAIR)


def _ridge(inputs: sparse.csr_array, targets: np.ndarray) -> np.ndarray:
    """Conjugate gradients, for all the columns of `targets` at once."""
    across = inputs.T.tocsr()
    dual, residual, direction = np.zeros_like(targets), targets, targets
    size = np.einsum("ij,ij->j", residual, residual)
    for _ in range(_STEPS):
        moved = inputs @ (across @ direction) + _PENALTY * direction
        step = size / np.einsum("ij,ij->j", direction, moved)
        dual, residual = dual + step * direction, residual - step * moved
        size, before = np.einsum("ij,ij->j", residual, residual), size
        direction = residual + size / before * direction
    return np.asarray(across @ dual)
