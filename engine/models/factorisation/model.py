"""Feature-based matrix factorisation (Gingerich and Bochkov), in its four published variants.

    r(u,i) = mu + sum_k bu[k] a[k] + sum_k bi[k] b[k] + (sum_k a[k] p[k]) . (sum_k b[k] q[k])

`a` holds the weights of the reviewer's features and `b` those of the place's. The variants differ
only in their features and settings.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.errors import ForkcastError
from engine.core.matrices import Stacked
from engine.models.added import AddedCache
from engine.models.average import Average
from engine.models.base import Tables, matrix_of, resolve
from engine.models.factorisation.sgd import FeatureWeights, Hyperparameters, descend

COMMON_CATEGORIES = 10


@dataclass(frozen=True, eq=False)
class Factorisation:
    """A fitted variant. Each vector is a bias and then the factors."""

    name: ClassVar[str]
    published: ClassVar[Hyperparameters]
    category_weight: ClassVar[float] = 0
    """The weight that is divided among a place's common categories."""
    friend_weight: ClassVar[float] = 0
    """The weight that is divided among a reviewer's friends."""

    catalogue: Catalogue
    settings: Hyperparameters
    """Its `passes` is the pass at which training stopped."""
    mean: float
    reviewers: Floats
    """(reviewers, 1 + factors): the weighted sum of each reviewer's features."""
    places: Floats
    """(places, 1 + factors), likewise."""
    categories: Floats
    """(commonest categories, 1 + factors), for places that training never saw."""
    _added: AddedCache[Floats] = field(default_factory=AddedCache, init=False)

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        """Fit by gradient descent. The settings are the fields of `Hyperparameters`."""
        chosen = Hyperparameters(**resolve(cls.name, asdict(cls.published), settings))
        if chosen.batch < 1 or chosen.momentum >= 1:
            raise ForkcastError("Give a batch of at least 1 and a momentum below 1.")
        ratings = data.ratings.latest()
        average = Average.of(ratings.place, ratings.stars, data.catalogue)
        features = cls.features(data)
        parameters, passes = descend(features, ratings, average.overall, chosen, seed)

        parameters = parameters.astype(np.float64)
        places = features.places @ parameters
        unrated = np.bincount(ratings.place, minlength=len(places)) == 0
        places[unrated, 0] += average.means[unrated] - average.overall
        return cls(
            data.catalogue,
            replace(chosen, passes=passes),
            average.overall,
            reviewers=features.reviewers @ parameters + features.friends @ parameters,
            places=places,
            categories=parameters[len(data.reviewers) + len(places) :],
        )

    @classmethod
    def features(cls, data: Dataset) -> FeatureWeights:
        """A feature for each reviewer, each place and each common category, in that order."""
        reviewers, catalogue = len(data.reviewers), data.catalogue
        common = _shares(catalogue.membership[:, _commonest(catalogue)], cls.category_weight)
        own = sparse.eye_array(len(catalogue), reviewers + len(catalogue), k=reviewers)
        places = sparse.csr_array(sparse.hstack([own, common])).astype(np.float32)
        shape = reviewers, places.shape[1]
        ties = np.concatenate([data.friends, data.friends[:, ::-1]])
        friends = sparse.csr_array((np.ones(len(ties)), (ties[:, 0], ties[:, 1])), shape=shape)
        return FeatureWeights(
            reviewers=sparse.eye_array(*shape, dtype=np.float32, format="csr"),
            places=places,
            friends=_shares(friends, cls.friend_weight),
        )

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        return self.stars(self.reviewers[reviewers], self.places[places])

    def add(self, history: History) -> "FactorisationPredictor":
        """Fit a person as gradient descent would in as many passes, with the places fixed.

        Their loss is then quadratic, with curvature H and slope g at 0, so after time t the
        vector is (1 - exp(-t H)) H^-1 g. Stopping at t is what shrinks a person with few ratings.
        """
        places = Stacked(self.places, self._added.get(history.added, self._added_vectors))
        rated = places.take(history.places)
        inputs = np.column_stack([np.ones(len(rated)), rated[:, 1:]])
        curvature = inputs.T @ inputs + len(rated) * np.diag(self.settings.penalty)
        slope = inputs.T @ (history.stars - self.mean - rated[:, 0])
        eigenvalues, eigenvectors = np.linalg.eigh(curvature)
        eigenvalues = np.maximum(eigenvalues, 1e-12)
        time = self.settings.effective_rate * self.settings.passes
        shrunk = -np.expm1(-time * eigenvalues) / eigenvalues
        vector = eigenvectors @ (shrunk * (slope @ eigenvectors))
        return FactorisationPredictor(self, places, vector)

    def tables(self) -> Tables:
        settings = {"mean": self.mean, **asdict(self.settings)}
        return {
            "factor_settings": {name: np.array([float(n)]) for name, n in settings.items()},
            "reviewer_factors": _columns(
                "reviewer", np.arange(len(self.reviewers)), self.reviewers
            ),
            "place_factors": _columns("place", np.arange(len(self.places)), self.places),
            "category_factors": _columns("category", _commonest(self.catalogue), self.categories),
        }

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        settings = {name: float(column[0]) for name, column in tables["factor_settings"].items()}
        mean = settings.pop("mean")
        vectors = (_vectors(tables[f"{of}_factors"]) for of in ("reviewer", "place", "category"))
        return cls(catalogue, Hyperparameters(**settings), mean, *vectors)

    def stars(self, x: Floats, y: Floats) -> Floats:
        """The predictions for reviewers' vectors `x` and places' vectors `y`."""
        interaction = np.einsum("...k,...k->...", x[..., 1:], y[..., 1:])
        return np.asarray(np.clip(self.mean + x[..., 0] + y[..., 0] + interaction, 1, 5))

    def _added_vectors(self, added: Catalogue) -> Floats:
        """(added, 1 + factors): a place that nobody rated has only its categories."""
        if not added:
            return self.places[:0]
        names = [self.catalogue.categories[column] for column in _commonest(self.catalogue)]
        has = np.array([[name in place.categories for name in names] for place in added.places])
        vectors: Floats = _shares(sparse.csr_array(has), self.category_weight) @ self.categories
        vectors[:, 0] += [(place.average or self.mean) - self.mean for place in added.places]
        return vectors


@dataclass(frozen=True, slots=True)
class FactorisationPredictor:
    """The predictions for one person who was added after training."""

    model: Factorisation
    places: Stacked[Floats]
    vector: Floats

    def predict(self, places: Ints) -> Floats:
        return self.model.stars(self.vector, self.places.take(places))


class MF(Factorisation):
    """One feature for each reviewer and each place, with no penalty."""

    name = "mf"
    published = Hyperparameters(factor_penalty=0, bias_penalty=0)


class RMF(Factorisation):
    """MF with a penalty."""

    name = "rmf"
    published = Hyperparameters()


class BMF(Factorisation):
    """RMF, and a place's common categories."""

    name = "bmf"
    published = Hyperparameters(rate=0.0002, passes=300)
    category_weight = 0.05


class UMF(BMF):
    """BMF, and a reviewer's friends."""

    name = "umf"
    friend_weight = 0.1


def _commonest(catalogue: Catalogue) -> Ints:
    counts = np.bincount(catalogue.membership.indices, minlength=len(catalogue.categories))
    return np.argsort(-counts, kind="stable")[:COMMON_CATEGORIES]


def _shares(has: sparse.csr_array, weight: float) -> sparse.csr_array:
    """`weight`, divided evenly among each row's entries."""
    counts = np.diff(has.indptr)
    each = np.repeat(weight / np.maximum(counts, 1), counts).astype(np.float32)
    shares = sparse.csr_array((each, has.indices, has.indptr), shape=has.shape, copy=True)
    shares.eliminate_zeros()
    return shares


def _columns(key: str, rows: Ints, vectors: Floats) -> dict[str, Ints | Floats]:
    names = ["bias", *(f"factor_{number}" for number in range(1, vectors.shape[1]))]
    return {key: rows, **dict(zip(names, vectors.T, strict=True))}


def _vectors(table: Mapping[str, Ints | Floats]) -> Floats:
    return matrix_of(table, list(table)[1:])
