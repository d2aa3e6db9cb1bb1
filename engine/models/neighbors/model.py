"""Predicts from the ratings of reviewers who agree with the person within a category.

For person u, place b and each category c of b other than Restaurants:

    sim_c(u,v) = places in c that u and v rated equally / places in c that both rated
    w(u,c)     = places in c that u rated / all places that u rated
    p_c        = mean_c(u) + sum_v sim_c(u,v) (r(v,b) - mean_c(v)) / sum_v sim_c(u,v)
    r(u,b)     = sum_c w(u,c) p_c / sum_c w(u,c)

v runs over the others who rated b. If none of them agrees with u, p_c = mean_c(u). If u rated
nothing in any category of b, the prediction is b's average.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History, Ratings, pair_keys
from engine.core.matrices import Stacked
from engine.models.added import AddedCache, memberships
from engine.models.average import Average, AveragePredictor
from engine.models.base import Tables, resolve
from engine.models.neighbors.similarity import CategoryRatings, blocks
from engine.models.neighbors.stored import similarity_rows

_Similarities: TypeAlias = Callable[[int, sparse.csr_array, Ints], sparse.csr_array]
"""(category, people's ratings in it, their numbers in its CategoryRatings) -> sim_c."""


class Neighbors:
    """The neighbour model. It predicts from every neighbour, and stores only the strongest."""

    name: ClassVar[str] = "neighbors"

    def __init__(self, tables: Tables, catalogue: Catalogue) -> None:
        self._tables = tables
        self._catalogue = catalogue
        self._groups: dict[int, CategoryRatings] = {}
        self._added = AddedCache[sparse.csr_array]()

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        """Fit and store `neighbors` for each reviewer and category; 0 stores as many as fit."""
        neighbors = int(resolve(cls.name, {"neighbors": 0}, settings)["neighbors"])
        parts: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
        for part in cls.table_parts(data, neighbors):
            for name, columns in part.items():
                parts[name].append(columns)
        tables = {
            name: {key: np.concatenate([rows[key] for rows in found]) for key in found[0]}
            for name, found in parts.items()
        }
        return cls(tables, data.catalogue)

    @classmethod
    def table_parts(cls, data: Dataset, neighbors: int = 0) -> Iterator[Tables]:
        """The tables of `fit`, some rows at a time, so that a writer need not hold them whole."""
        model = cls.without_tables(data)
        yield model._tables
        groups = ((c, model._build_group(c)) for c in range(len(data.catalogue.categories)))
        yield from similarity_rows(model._by_reviewer, model._membership, groups, neighbors)

    @classmethod
    def without_tables(cls, data: Dataset) -> Self:
        """A model that predicts as `fit`'s does, but has no similarities to store."""
        sizes = {"reviewers": np.array([len(data.reviewers)])}
        ratings = _average_repeats(data.ratings)
        return cls({"neighbor_size": sizes, "neighbor_ratings": ratings}, data.catalogue)

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        rows, who = np.unique(reviewers, return_inverse=True)
        return self._pairs(self._by_reviewer[rows], rows, who, places, self._computed)

    def predict_from_tables(self, reviewers: Ints, places: Ints) -> Floats:
        """Like `predict`, with only the stored neighbours. The difference is the cap's cost."""
        rows, who = np.unique(reviewers, return_inverse=True)
        return self._pairs(self._by_reviewer[rows], rows, who, places, self._stored)

    def predict_everywhere(self, reviewers: Ints) -> Floats:
        """(reviewers, places): `predict` for every place, and much sooner."""
        people, everyone = self._by_reviewer[reviewers], np.ones(len(reviewers), dtype=np.bool_)
        rated = people.T.tocsr()
        weighted, weights = np.zeros(people.shape), np.zeros(people.shape, dtype=np.int32)
        for category in np.unique(self._membership[np.unique(people.indices)].indices).tolist():
            inside = _row(self._by_category, category)
            found = self._by_block(category, rated[inside], reviewers, everyone, self._computed)
            for persons, counts, p in found:
                cells = np.ix_(persons, inside)
                weighted[cells] += counts[:, None] * p
                weights[cells] += counts[:, None]
        return _blend(weighted, weights, self._average.means)

    def add(self, history: History) -> "NeighborsPredictor":
        categories = Stacked(self._membership, self._added.get(history.added, self._membership_of))
        return NeighborsPredictor(self, categories, self._average.add(history), history)

    def category_ratings(self, category: int) -> CategoryRatings:
        """The ratings within one category of the catalogue."""
        if category not in self._groups:
            self._groups[category] = self._build_group(category)
        return self._groups[category]

    def tables(self) -> Tables:
        names = ("size", "ratings", "categories", "similarities")
        return {f"neighbor_{name}": self._tables[f"neighbor_{name}"] for name in names}

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        return cls(tables, catalogue)

    def _pairs(
        self, people: sparse.csr_array, own: Ints, who: Ints, places: Ints, similar: _Similarities
    ) -> Floats:
        """r(u,b) for each of `places` and of `who`, which are rows of `people`.

        `people` is (people, places) ratings, and `own` is their reviewer rows, or -1.
        """
        asked, rated = self._membership[places].T.tocsr(), people.T.tocsr()
        weighted, weights = np.zeros(len(places)), np.zeros(len(places))
        for category in np.flatnonzero(np.diff(asked.indptr)).tolist():
            inside, pairs = _row(self._by_category, category), _row(asked, category)
            wanted = np.bincount(who[pairs], minlength=len(own)) > 0
            for persons, counts, p in self._by_block(category, rated[inside], own, wanted, similar):
                here = pairs[np.isin(who[pairs], persons)]
                rows = np.searchsorted(persons, who[here])
                weighted[here] += counts[rows] * p[rows, np.searchsorted(inside, places[here])]
                weights[here] += counts[rows]
        return _blend(weighted, weights, self._average.means[places])

    def _by_block(
        self,
        category: int,
        rated: sparse.csr_array,
        own: Ints,
        wanted: Bools,
        similar: _Similarities,
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """For the `wanted` people with a rating in `rated`, which is (category's places, people).

        Yields a block of them at a time, with their counts and p_c at each of those places. A
        count stands in for w(u,c), whose denominator is the same for every c and cancels.
        """
        counts = np.bincount(rated.indices, minlength=len(own))
        persons = np.flatnonzero(wanted & (counts > 0))
        if not len(persons):
            return
        means = np.bincount(rated.indices, rated.data)[persons] / counts[persons]
        group, people = self.category_ratings(category), rated.T.tocsr()[persons]
        numbers = group.number(own[persons])
        for block in blocks(people, group.by_place):
            p = means[block, None] + group.shifts(similar(category, people[block], numbers[block]))
            yield persons[block], counts[persons[block]], p

    def _computed(self, category: int, people: sparse.csr_array, own: Ints) -> sparse.csr_array:
        return self.category_ratings(category).similarities(people, own)

    def _stored(self, category: int, people: sparse.csr_array, own: Ints) -> sparse.csr_array:
        table, group = self._similarities, self.category_ratings(category)
        rows = table["category"] == category
        ends = [group.number(np.asarray(table[end][rows])) for end in ("reviewer", "neighbor")]
        shape = len(group.reviewers), len(group.reviewers)
        return sparse.csr_array((table["similarity"][rows], (ends[0], ends[1])), shape=shape)[own]

    def _build_group(self, category: int) -> CategoryRatings:
        return CategoryRatings(_row(self._by_category, category), self._by_place)

    def _membership_of(self, added: Catalogue) -> sparse.csr_array:
        return memberships(added, self._catalogue, excluded={"Restaurants"})

    @cached_property
    def _similarities(self) -> Mapping[str, Ints | Floats]:
        return self._tables["neighbor_similarities"]

    @cached_property
    def _membership(self) -> sparse.csr_array:
        return self._membership_of(self._catalogue)

    @cached_property
    def _by_category(self) -> sparse.csr_array:
        return self._membership.T.tocsr()

    @cached_property
    def _by_reviewer(self) -> sparse.csr_array:
        table = self._tables["neighbor_ratings"]
        shape = int(self._tables["neighbor_size"]["reviewers"][0]), len(self._catalogue)
        cells = table["reviewer"].astype(np.int32), table["place"].astype(np.int32)
        return sparse.csr_array((np.asarray(table["stars"], dtype=np.float64), cells), shape=shape)

    @cached_property
    def _by_place(self) -> sparse.csr_array:
        return self._by_reviewer.T.tocsr()

    @cached_property
    def _average(self) -> Average:
        return Average.of(self._by_reviewer.indices, self._by_reviewer.data, self._catalogue)


@dataclass(frozen=True, slots=True)
class NeighborsPredictor:
    """One person's predictions. Each call works through the categories of the places asked for."""

    model: Neighbors
    categories: Stacked[sparse.csr_array]
    average: AveragePredictor
    history: History

    def predict(self, places: Ints) -> Floats:
        rating, rated_in, _ = self.categories.entries(self.history.places)
        asked, asked_in, _ = self.categories.entries(places)
        weighted, weights = np.zeros(len(places)), np.zeros(len(places))
        for category in np.unique(rated_in).tolist():
            if len(here := asked[asked_in == category]):
                own = rating[rated_in == category]
                weighted[here] += len(own) * self._in_category(category, own, places[here])
                weights[here] += len(own)
        return _blend(weighted, weights, self.average.means.take(places))

    def _in_category(self, category: int, own: Ints, places: Ints) -> Floats:
        """p_c at `places`, from the person's ratings at the positions `own` of their history."""
        group, history = self.model.category_ratings(category), self.history
        size, stars = len(group.places), history.stars[own].astype(np.float64)
        # An added place sorts after all of the group's. Nobody rated it, so its shift is 0.
        columns = group.places.searchsorted(history.places[own])
        listed = columns < size
        person = sparse.csr_array((stars[listed], columns[listed], [0, listed.sum()]), (1, size))
        number = group.number(np.array([-1 if history.reviewer is None else history.reviewer]))
        shifts = np.append(group.shifts(group.similarities(person, number)), 0.0)
        return np.asarray(stars.mean() + shifts[group.places.searchsorted(places)])


def _blend(weighted: Floats, weights: Ints | Floats, averages: Floats) -> Floats:
    """sum_c w p_c / sum_c w, or the place's average where no category counts. Reuses `weighted`."""
    weighted /= np.maximum(weights, 1)
    np.copyto(weighted, averages, where=weights == 0)
    return weighted.clip(1, 5, out=weighted)


def _average_repeats(ratings: Ratings) -> dict[str, Ints | Floats]:
    """One row for each reviewer and place, in that order, with the mean of their ratings."""
    pairs, pair = np.unique(pair_keys(ratings.reviewer, ratings.place), return_inverse=True)
    return {
        "reviewer": (pairs >> 32).astype(np.int32),
        "place": pairs.astype(np.int32),
        "stars": np.bincount(pair, ratings.stars) / np.bincount(pair),
    }


def _row(matrix: sparse.csr_array, row: int) -> Ints:
    """The columns that one row has entries in."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
