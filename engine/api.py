"""The engine for scripts and notebooks, in terms of ids. `engine` exports all of it."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from engine.core.arrays import Floats, Ints, mask_of
from engine.core.dataset import Dataset, History, Ratings
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.selection import Selection
from engine.core.splits import TEST_SHARE, Split, histories, known_users
from engine.importing.build import build_catalogue
from engine.models.base import Model
from engine.models.registry import model_class
from engine.ranking import Ranker, Scorer
from engine.ranking.top import top_n
from engine.ranking.trained import fit_default
from engine.store import generations
from engine.store.catalogue import read_dataset

Person: TypeAlias = str | Mapping[str, float]
"""A reviewer's id, or someone new, as their stars by place id."""


def load(*paths: Path | str, categories: Sequence[str] = ()) -> Dataset:
    """Read a data folder, or any files that `forkcast import` reads. Nothing is written there.

    `categories` chooses among the places in files, as `--category` does.
    """
    sources = [Path(path) for path in paths]
    if len(sources) == 1 and generations.find(sources[0]):
        if categories:
            raise ForkcastError(f"{paths[0]} is imported already. Load its files to choose again.")
        return generations.load(
            sources[0], lambda served: read_dataset(served.catalogue, words=True)
        )
    wanted = (categories,) if isinstance(categories, str) else tuple(categories)
    with tempfile.TemporaryDirectory() as scratch:
        catalogue = Path(scratch, "catalogue.db")
        build_catalogue(sources, catalogue, Selection(categories=wanted))
        return read_dataset(catalogue, words=True)


def split(data: Dataset, seed: int = 0, share: float = TEST_SHARE) -> Split:
    """Withhold a share of each reviewer's ratings, and hide the published averages."""
    if not 0 < share < 1:
        raise ForkcastError(f"The share to withhold is {share}. Give one between 0 and 1.")
    return known_users(data, seed, share)


def fit(name: str, data: Dataset, seed: int = 0, **settings: float) -> "Fitted":
    """Train the model called `name`, with its published settings unless others are given."""
    if name == "default":
        return Fitted(data, *fit_default(data, seed, **settings))
    return Fitted(data, model_class(name).fit(data, seed, **settings))


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model, with the data that it learned from."""

    data: Dataset = field(repr=False)
    model: Model = field(repr=False)
    ranker: Ranker | None = field(default=None, repr=False)

    def predict(self, ratings: Ratings) -> Floats:
        """A prediction for each of `ratings`, such as a split's `test`. Their stars are unread."""
        return self.model.predict(ratings.reviewer, ratings.place)

    def predict_for(self, person: Person, *place_ids: str) -> list[float]:
        """One person's prediction for each place."""
        return self._predict(self._history(person), self._rows(place_ids))

    def recommend(self, person: Person, limit: int = 10) -> list[tuple[Place, float]]:
        """Their best open, unrated places, each with its prediction.

        The default model uses the bot's ranking. The others sort by prediction.
        """
        if limit < 1:
            raise ForkcastError(f"The limit is {limit}. Give 1 or more.")
        history, catalogue = self._history(person), self.data.catalogue
        rows = np.flatnonzero(~(catalogue.closed | mask_of(history.places, len(catalogue))))
        if self.ranker is None:
            best = rows[top_n(np.array(self._predict(history, rows)), limit)]
        else:
            best = Scorer(self.ranker, history).best(rows, limit)
        places = [catalogue.places[row] for row in best.tolist()]
        return list(zip(places, self._predict(history, best), strict=True))

    def _predict(self, history: History, rows: Ints) -> list[float]:
        if history.reviewer is None:
            stars = self.model.add(history).predict(rows)
        else:
            stars = self.model.predict(np.full(len(rows), history.reviewer), rows)
        return [float(value) for value in stars]

    def _history(self, person: Person) -> History:
        if isinstance(person, str):
            if person not in self._reviewer_rows:
                raise ForkcastError(
                    f"No reviewer has the id {person!r}. Give one of `data.reviewers`, or a new "
                    "person's ratings as {place id: stars}."
                )
            return next(histories(self.data.ratings, np.array([self._reviewer_rows[person]])))
        stars = np.array(list(person.values()), dtype=np.float64)
        if not np.all((stars >= 1) & (stars <= 5)):
            raise ForkcastError("A rating is out of range. Give stars from 1 to 5.")
        return History(self._rows(list(person)), stars)

    def _rows(self, place_ids: Sequence[str]) -> Ints:
        row_of = self.data.catalogue.row_of
        for place_id in place_ids:
            if place_id not in row_of:
                raise ForkcastError(
                    f"No place has the id {place_id!r}. Give the id of one of "
                    "`data.catalogue.places`."
                )
        return np.array([row_of[place_id] for place_id in place_ids], dtype=np.int32)

    @cached_property
    def _reviewer_rows(self) -> dict[str, int]:
        return {reviewer: row for row, reviewer in enumerate(self.data.reviewers)}
