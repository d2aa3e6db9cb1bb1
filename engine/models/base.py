"""The interface that every model offers, and the check of its settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self, TypeAlias

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.errors import ForkcastError

Tables: TypeAlias = Mapping[str, Mapping[str, Ints | Floats]]
"""A fitted model as plain tables: table name -> column name -> one number a row."""


def columns_of(matrix: Floats, names: Sequence[str], key: str) -> dict[str, Ints | Floats]:
    """A matrix as named columns, after a `key` column that numbers its rows."""
    return {key: np.arange(len(matrix), dtype=np.int32), **dict(zip(names, matrix.T, strict=True))}


def matrix_of(table: Mapping[str, Ints | Floats], names: Sequence[str]) -> Floats:
    return np.column_stack([table[name] for name in names]).astype(np.float64, copy=False)


class Predictor(Protocol):
    """One person's predictions."""

    def predict(self, places: Ints) -> Floats:
        """Predicted stars, 1 to 5, for rows of the catalogue or of the history's added places."""


class Model(Protocol):
    """A fitted method of predicting ratings."""

    name: ClassVar[str]

    @classmethod
    def fit(cls, data: Dataset, seed: int = 0, **settings: float) -> Self:
        """Learn from `data`. The same seed and settings give the same model."""

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        """Predicted stars, 1 to 5, for each (reviewer row, place row) pair."""

    def add(self, history: History) -> Predictor:
        """Predictions for one more person, with no training and no change to the model."""

    def tables(self) -> Tables:
        """Everything that `from_tables` needs."""

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        """The model that `tables` came from. Each table is read only when first looked up."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """A prediction as crowd + server + generosity + stated + sum(effects) + limit."""

    predicted: float
    crowd: float
    """What a stranger is predicted to give."""
    generosity: float
    """How far this person rates every place above or below others."""
    stated: float
    """What the categories that they say they like or dislike add."""
    rated: Ints
    """The rows that they rated, largest effect first."""
    effects: Floats
    """What each of those ratings adds for this place in particular."""
    limit: float
    """What keeping the prediction within 1 to 5 adds; nearly always 0."""
    server: float = 0.0
    """What the shared ratings of their server's other members add."""


def resolve(
    model: str, defaults: Mapping[str, float], given: Mapping[str, float]
) -> dict[str, float]:
    """`defaults`, overridden by `given`. A misspelt name is refused, not ignored."""
    for name, value in given.items():
        if name not in defaults:
            known = f"Its settings are {', '.join(defaults)}." if defaults else "It has none."
            raise ForkcastError(f"The {model} model has no setting {name!r}. {known}")
        if not math.isfinite(value) or value < 0:
            raise ForkcastError(f"The setting {name} is {value}. Give a number of 0 or more.")
    return {**defaults, **given}
