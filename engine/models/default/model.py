"""The default model behind the common interface, and the tables that hold it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import NONE_ADDED, Catalogue
from engine.core.dataset import Dataset, History, Ratings
from engine.core.environment import one_blas_thread
from engine.core.matrices import batches, sum_by
from engine.core.server_crowd import Evidence
from engine.models.added import AddedCache
from engine.models.base import Tables, columns_of, matrix_of, resolve
from engine.models.default.chances import (
    INPUTS,
    fit_head,
    regression_inputs,
    star_chances,
    star_counts,
)
from engine.models.default.cuisines import usual_variance
from engine.models.default.evidence import (
    generosity,
    member_evidence,
    quality_precision,
    rating_weights,
)
from engine.models.default.features import PlaceFeatures
from engine.models.default.inputs import TrainingInputs, training_inputs
from engine.models.default.posterior import Posterior, Variances, fit_posterior
from engine.models.default.predictor import DefaultPredictor
from engine.models.default.variational import FACTORS, SWEEPS, TERMS, Factors, factorise
from engine.models.people import MEMBER, People
from engine.models.validation import ValidationSplit

BATCH = 4096
"""How many reviewers are fitted at once."""
HEAD_REVIEWERS = 8000
HEAD_MEMBERS = 1500
FACTOR_COLUMNS = tuple(f"factor_{number + 1}" for number in range(FACTORS))
PLACE_COLUMNS = ("quality", *FACTOR_COLUMNS)
TERM_COLUMNS = ("bias", "slope", *FACTOR_COLUMNS)
STAR_COLUMNS = tuple(f"stars_{stars}" for stars in range(1, 6))


class Default:
    """The default model. Training fits places, and each person is fitted when asked about."""

    name: ClassVar[str] = "default"

    def __init__(
        self,
        tables: Tables,
        catalogue: Catalogue,
        ratings_by: Callable[[Ints], Ratings] | None = None,
    ) -> None:
        """Reads the tables that replies need. `ratings_by` stands in for a `ratings` table."""
        self.catalogue = catalogue
        self._tables, self._ratings_by = tables, ratings_by
        places, prior = tables["places"], tables["member_prior"]
        constants = {name: float(column[0]) for name, column in tables["constants"].items()}
        self._usual = Variances(constants["noise"], constants["cuisine_variance"])
        self._member_mean = np.asarray(prior["mean"], dtype=np.float64)
        self._scale = np.linalg.cholesky(matrix_of(prior, TERM_COLUMNS))
        terms = np.column_stack([np.ones(len(catalogue)), matrix_of(places, PLACE_COLUMNS)])
        crowd = constants["mean"] + terms @ self._member_mean
        stars = matrix_of(places, STAR_COLUMNS).astype(np.float32)
        shown = crowd + places.get("scale_offset", 0)
        crowd = constants.get("common_intercept", 0) + constants.get("common_slope", 1) * crowd
        offset = shown - crowd
        unseen = np.where(
            np.isfinite(catalogue.average), np.maximum(places["unseen_reviews"], 1), 0
        )
        reviews = stars.sum(axis=1) + unseen
        self._features = PlaceFeatures.build(
            catalogue, crowd, terms @ self._scale, stars, offset, reviews == 0
        )
        self._known = quality_precision(np.asarray(places["quality_variance"], float), reviews)
        self._head = matrix_of(tables["chance_head"], STAR_COLUMNS)
        self._with_added = AddedCache[PlaceFeatures]()

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        """Fit on all of `data`. The one setting is `sweeps`."""
        return cls.fit_validated(data, seed, **settings)[0]

    @classmethod
    def fit_validated(
        cls, data: Dataset, seed: int = 0, **settings: float
    ) -> tuple[Self, Self, ValidationSplit]:
        """Returns the model, a second one fitted on `validation.kept` alone, and `validation`."""
        sweeps = int(resolve(cls.name, {"sweeps": SWEEPS}, settings)["sweeps"])
        validation = ValidationSplit.split(data.ratings.latest(), seed)
        with one_blas_thread():
            inner = cls.fit_part(data, validation.kept, seed, sweeps)
            head = inner.fit_head(validation, seed)
            return cls.fit_part(data, validation.whole, seed, sweeps, head), inner, validation

    @classmethod
    def fit_part(
        cls,
        data: Dataset,
        ratings: Ratings,
        seed: int,
        sweeps: int = SWEEPS,
        head: Floats | None = None,
    ) -> Self:
        return cls.from_inputs(training_inputs(data, ratings, seed), ratings, data, sweeps, head)

    @classmethod
    def from_inputs(
        cls,
        inputs: TrainingInputs,
        ratings: Ratings,
        data: Dataset,
        sweeps: int = SWEEPS,
        head: Floats | None = None,
    ) -> Self:
        """Fit the factors. Without a `head`, the chances are a plain bell curve."""
        tables = factor_tables(inputs, factorise(inputs, sweeps), ratings)
        chances = columns_of(np.zeros((INPUTS, 5)) if head is None else head, STAR_COLUMNS, "input")
        return cls({**tables, "chance_head": chances}, data.catalogue)

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        return cls(tables, catalogue)

    def tables(self) -> Tables:
        return self._tables

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        predicted = np.empty(len(places))
        for pairs, persons, posterior in self._by_batch(reviewers):
            predicted[pairs] = posterior.pairs(self._features, persons, places[pairs])
        return np.clip(predicted, 1, 5)

    def chances(self, reviewers: Ints, places: Ints) -> Floats:
        """(pairs, 5): the chance of each star."""
        chances = np.empty((len(places), 5))
        for pairs, persons, posterior in self._by_batch(reviewers):
            about = posterior.pairs(self._features, persons, places[pairs]).clip(1, 5)
            inputs = regression_inputs(self._features, posterior, persons, places[pairs], about)
            chances[pairs] = star_chances(self._head, inputs)
        return chances

    def predict_grid(self, people: People, places: Ints) -> Floats:
        """(places, people): predictions, before they are limited to 1 to 5."""
        return self._posterior(people, self._features).grid(self._features, places)

    def add(self, history: History) -> DefaultPredictor:
        features = self.features(history.added)
        if history.shifts:
            features = replace(features, shifts=history.shifts)
        posterior = self._posterior(People.of_histories([history], self.catalogue), features)
        return DefaultPredictor(features, posterior, self._head)

    def features(self, added: Catalogue = NONE_ADDED) -> PlaceFeatures:
        if not added:
            return self._features
        extend = partial(self._features.with_added, catalogue=self.catalogue)
        return self._with_added.get(added, extend)

    def people(self, reviewers: Ints) -> People:
        """Reviewers with their training ratings."""
        ratings = self._ratings_by(reviewers).latest() if self._ratings_by else self._ratings
        return People.of_reviewers(ratings, reviewers)

    def unseen_reviews(self) -> Floats:
        """(places,): how many reviews the source counts that the catalogue does not hold."""
        return np.asarray(self._tables["places"]["unseen_reviews"], dtype=np.float64)

    def evidence(self, people: People, added: Catalogue = NONE_ADDED) -> Evidence:
        """What members' ratings say of each place's quality."""
        return member_evidence(people, self.features(added), self._known, self._usual.noise)

    def opinions(self, people: People) -> tuple[Floats, Floats]:
        """Members' stars less their generosity, and how much each rating counts for."""
        surprise = people.stars - self._features.baseline(people.place)
        return people.stars - generosity(people, surprise), rating_weights(people)

    def with_members(self, rows: Ints, stars: Floats, weights: Floats) -> Self:
        """The model with these places' quality moved by members' mean `opinions` of them.

        The step is the posterior update for quality alone.
        """
        size, places = len(self.catalogue), self._tables["places"]
        weight = sum_by(rows, weights, size) / self._usual.noise
        surprise = sum_by(rows, stars - self._features.baseline(rows), size)
        precision = self._known[:-1] + weight
        moved = {
            "quality": places["quality"] + weight * surprise / precision,
            "quality_variance": np.where(weight > 0, 1 / precision, places["quality_variance"]),
        }
        return type(self)({**self._tables, "places": {**places, **moved}}, self.catalogue)

    def _posterior(self, people: People, features: PlaceFeatures) -> Posterior:
        trained = np.zeros((len(people), TERMS))
        (known,) = (people.reviewer != MEMBER).nonzero()
        if len(known):
            terms = np.array([column[people.reviewer[known]] for column in self._reviewer_terms])
            trained[known] = np.linalg.solve(self._scale, terms - self._member_mean[:, None]).T
        return fit_posterior(features, people, trained, self._usual)

    @cached_property
    def _reviewer_terms(self) -> list[Ints | Floats]:
        table = self._tables["reviewers"]
        return [table[name] for name in TERM_COLUMNS]

    @cached_property
    def _ratings(self) -> Ratings:
        table = self._tables["ratings"]
        reviewer, place = (np.asarray(table[name], np.int32) for name in ("reviewer", "place"))
        return Ratings(
            reviewer, place, np.asarray(table["stars"], np.float32), np.zeros_like(place)
        )

    def _by_batch(self, reviewers: Ints) -> Iterator[tuple[Ints, Ints, Posterior]]:
        """Which pairs are in each batch, their person numbers, and those people's posterior."""
        distinct, number = np.unique(reviewers, return_inverse=True)
        for batch in batches(len(distinct), BATCH):
            pairs = np.flatnonzero((number >= batch.start) & (number < batch.stop))
            posterior = self._posterior(self.people(distinct[batch]), self._features)
            yield pairs, number[pairs] - batch.start, posterior

    def fit_head(self, validation: ValidationSplit, seed: int) -> Floats:
        rng = np.random.default_rng(seed)
        cases = validation.cases(*validation.sample(HEAD_REVIEWERS, HEAD_MEMBERS, rng), rng)
        posterior, withheld = self._posterior(cases.told, self._features), cases.withheld
        predicted = np.clip(posterior.pairs(self._features, withheld.person, withheld.place), 1, 5)
        inputs = regression_inputs(
            self._features, posterior, withheld.person, withheld.place, predicted
        )
        return fit_head(inputs, withheld.stars)


def factor_tables(inputs: TrainingInputs, factors: Factors, ratings: Ratings) -> Tables:
    stars = star_counts(ratings.place, ratings.stars, len(factors.places))
    crowd = inputs.mean + factors.member_mean[0] + factors.places @ factors.member_mean[1:]
    return {
        "constants": {
            "mean": np.array([inputs.mean]),
            "noise": np.array([factors.noise]),
            "cuisine_variance": np.array([usual_variance(len(ratings))]),
            "common_intercept": np.array([inputs.scales.to_common[0]], dtype=np.float64),
            "common_slope": np.array([inputs.scales.to_common[1]], dtype=np.float64),
        },
        "member_prior": {
            **columns_of(factors.covariance, TERM_COLUMNS, "term"),
            "mean": factors.member_mean,
        },
        "places": {
            **columns_of(factors.places, PLACE_COLUMNS, "place"),
            "quality_variance": factors.quality_variance,
            **dict(zip(STAR_COLUMNS, stars.T, strict=True)),
            "unseen_reviews": inputs.unseen.count,
            "scale_offset": inputs.scales.shown(crowd) - crowd,
        },
        "reviewers": columns_of(factors.reviewers, TERM_COLUMNS, "reviewer"),
        "ratings": {"reviewer": ratings.reviewer, "place": ratings.place, "stars": ratings.stars},
    }
