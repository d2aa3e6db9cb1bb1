"""The default model behind the common interface."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import ClassVar, Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.blas import one_blas_thread
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History, Ratings
from engine.core.matrices import batches, sum_by
from engine.core.places import Place
from engine.models.base import Tables
from engine.models.default.chances import describe, fit_head, star_chances
from engine.models.default.evidence import Evidence, gather_evidence
from engine.models.default.layout import (
    PLACE_COLUMNS,
    STAR_COLUMNS,
    TERM_COLUMNS,
    columns_of,
    factor_tables,
    matrix_of,
)
from engine.models.default.opinions import Opinions, Spread, form_opinions
from engine.models.default.people import MEMBER, People
from engine.models.default.personal import Personal
from engine.models.default.published import unseen_reviews
from engine.models.default.rehearsal import Rehearsal
from engine.models.default.sheet import Sheet
from engine.models.default.variational import SWEEPS, TERMS, factorise
from engine.models.settings import resolve

BATCH = 4096
"""Reviewers whose opinions are formed at once."""
HEAD_REVIEWERS = 8000
HEAD_MEMBERS = 1500
MEMBER_WEIGHT = 40
"""A member's ratings together count for at most this many in what is learned about places."""
EXTENDED_SHEETS = 8
ADDED_SETS = 1024


class Default:
    """Training learns about places. Each person is then worked out from their ratings."""

    name: ClassVar[str] = "default"

    def __init__(
        self,
        tables: Tables,
        catalogue: Catalogue,
        ratings_by: Callable[[Ints], Ratings] | None = None,
    ) -> None:
        """`ratings_by` fetches reviewers' ratings, if they are not in `tables`."""
        self.catalogue = catalogue
        self._tables, self._ratings_by = tables, ratings_by
        places, prior = tables["places"], tables["member_prior"]
        constants = {name: float(column[0]) for name, column in tables["constants"].items()}
        self._usual = Spread(constants["noise"], constants["cuisine_variance"])
        self._stranger = np.asarray(prior["mean"], dtype=np.float64)
        self._scale = np.linalg.cholesky(matrix_of(prior, TERM_COLUMNS))
        terms = np.column_stack([np.ones(len(catalogue)), matrix_of(places, PLACE_COLUMNS)])
        crowd = constants["mean"] + terms @ self._stranger
        stars = matrix_of(places, STAR_COLUMNS).astype(np.float32)
        self._sheet = Sheet.build(catalogue, crowd, terms @ self._scale, stars)
        sheet = self._sheet
        rows_for = lru_cache(ADDED_SETS)(partial(sheet.rows_for, catalogue=catalogue))
        self._extended = lru_cache(EXTENDED_SHEETS)(lambda added: sheet.extend(rows_for(added)))

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        """The one setting is `sweeps`."""
        return cls.fit_rehearsed(data, seed, **settings)[0]

    @classmethod
    def fit_rehearsed(
        cls, data: Dataset, seed: int = 0, **settings: float
    ) -> tuple[Self, Self, Rehearsal]:
        """The model; the same fitted without the ratings that its rehearsal withholds; and that."""
        sweeps = int(resolve(cls.name, {"sweeps": SWEEPS}, settings)["sweeps"])
        ratings, unseen = data.ratings.latest(), unseen_reviews(data)
        rehearsal = Rehearsal.split(ratings, seed)
        with one_blas_thread():
            inner, final = (
                cls.from_evidence(gather_evidence(data, part, unseen, seed), part, data, sweeps)
                for part in (rehearsal.kept, ratings)
            )
            head = {
                "chance_head": columns_of(inner._fit_head(rehearsal, seed), STAR_COLUMNS, "input")
            }
        final._tables = {**final._tables, **head}
        return final, inner, rehearsal

    @classmethod
    def from_evidence(
        cls, evidence: Evidence, ratings: Ratings, data: Dataset, sweeps: int = SWEEPS
    ) -> Self:
        """A model that predicts, but has no chances yet."""
        return cls(factor_tables(evidence, factorise(evidence, sweeps), ratings), data.catalogue)

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        return cls(tables, catalogue)

    def tables(self) -> Tables:
        return self._tables

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        predicted = np.empty(len(places))
        for pairs, persons, opinions in self._by_batch(reviewers):
            predicted[pairs] = opinions.pairs(self._sheet, persons, places[pairs])
        return np.clip(predicted, 1, 5)

    def chances(self, reviewers: Ints, places: Ints, predicted: Floats | None = None) -> Floats:
        """(pairs, 5): the chance of each star, about our prediction or about another model's."""
        chances = np.empty((len(places), 5))
        for pairs, persons, opinions in self._by_batch(reviewers):
            about = None if predicted is None else predicted[pairs]
            chances[pairs] = self.chances_of(self._sheet, opinions, persons, places[pairs], about)
        return chances

    def add(self, history: History) -> Personal:
        sheet = partial(self.sheet, history.added.places)
        return Personal(
            sheet, self.opinions(People.of_histories([history], self.catalogue), sheet())
        )

    def sheet(self, added: Sequence[Place] = ()) -> Sheet:
        return self._extended(tuple(added)) if added else self._sheet

    def people(self, reviewers: Ints) -> People:
        """Reviewers with their training ratings."""
        ratings = self._ratings_by(reviewers).latest() if self._ratings_by else self._ratings
        return People.of_reviewers(ratings, reviewers)

    def opinions(self, people: People, sheet: Sheet) -> Opinions:
        trained = np.zeros((len(people), TERMS))
        known = people.reviewer != MEMBER
        if known.any():
            deviations = self._reviewers[people.reviewer[known]] - self._stranger
            trained[known] = np.linalg.solve(self._scale, deviations.T).T
        return form_opinions(sheet, people, trained, self._usual)

    def chances_of(
        self,
        sheet: Sheet,
        opinions: Opinions,
        persons: Ints,
        places: Ints,
        predicted: Floats | None = None,
    ) -> Floats:
        if predicted is None:
            predicted = np.clip(opinions.pairs(sheet, persons, places), 1, 5)
        return star_chances(self._head, describe(sheet, opinions, persons, places, predicted))

    def with_members(self, members: Sequence[History]) -> Self:
        """The model with each place's quality moved by members' ratings, and nothing else of them.

        The step is the posterior update for quality alone, after each member's own generosity.
        """
        if not members:
            return self
        size, people = len(self.catalogue), People.of_histories(members, self.catalogue)
        listed = people.place < size
        people = People(
            people.reviewer, people.person[listed], people.place[listed], people.stars[listed]
        )
        surprise = people.stars - self._sheet.crowd[people.place]
        surprise -= (people.total(surprise) / (people.counts + 5))[people.person]
        trust = np.minimum(1, MEMBER_WEIGHT / people.counts[people.person]) / self._usual.noise
        places = self._tables["places"]
        precision = 1 / places["quality_variance"] + sum_by(people.place, trust, size)
        quality = places["quality"] + sum_by(people.place, trust * surprise, size) / precision
        moved = {"places": {**places, "quality": quality}}
        return type(self)({**self._tables, **moved}, self.catalogue)

    @cached_property
    def _head(self) -> Floats:
        return matrix_of(self._tables["chance_head"], STAR_COLUMNS)

    @cached_property
    def _reviewers(self) -> Floats:
        return matrix_of(self._tables["reviewers"], TERM_COLUMNS)

    @cached_property
    def _ratings(self) -> Ratings:
        table = self._tables["ratings"]
        reviewer, place = (np.asarray(table[name], np.int32) for name in ("reviewer", "place"))
        return Ratings(
            reviewer, place, np.asarray(table["stars"], np.float32), np.zeros_like(place)
        )

    def _by_batch(self, reviewers: Ints) -> Iterator[tuple[Ints, Ints, Opinions]]:
        """Which pairs are in each batch, their person numbers, and those people's opinions."""
        distinct, number = np.unique(reviewers, return_inverse=True)
        for batch in batches(len(distinct), BATCH):
            pairs = np.flatnonzero((number >= batch.start) & (number < batch.stop))
            opinions = self.opinions(self.people(distinct[batch]), self._sheet)
            yield pairs, number[pairs] - batch.start, opinions

    def _fit_head(self, rehearsal: Rehearsal, seed: int) -> Floats:
        rng = np.random.default_rng(seed)
        cases = rehearsal.cases(*rehearsal.cast(HEAD_REVIEWERS, HEAD_MEMBERS, rng), rng)
        opinions, later = self.opinions(cases.told, self._sheet), cases.later
        predicted = np.clip(opinions.pairs(self._sheet, later.person, later.place), 1, 5)
        inputs = describe(self._sheet, opinions, later.person, later.place, predicted)
        return fit_head(inputs, later.stars)
