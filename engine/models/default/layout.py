"""The default model's tables and their columns."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Ratings
from engine.models.base import Tables
from engine.models.default.chances import star_counts
from engine.models.default.cuisines import usual_variance
from engine.models.default.evidence import Evidence
from engine.models.default.variational import FACTORS, Factors

FACTOR_COLUMNS = tuple(f"factor_{number + 1}" for number in range(FACTORS))
PLACE_COLUMNS = ("quality", *FACTOR_COLUMNS)
TERM_COLUMNS = ("bias", "slope", *FACTOR_COLUMNS)
STAR_COLUMNS = tuple(f"stars_{stars}" for stars in range(1, 6))


def factor_tables(evidence: Evidence, factors: Factors, ratings: Ratings) -> Tables:
    stars = star_counts(ratings.place, ratings.stars, len(factors.places))
    return {
        "constants": {
            "mean": np.array([evidence.mean]),
            "noise": np.array([factors.noise]),
            "cuisine_variance": np.array([usual_variance(len(ratings))]),
        },
        "member_prior": {
            **columns_of(factors.covariance, TERM_COLUMNS, "term"),
            "mean": factors.stranger,
        },
        "places": {
            **columns_of(factors.places, PLACE_COLUMNS, "place"),
            "quality_variance": factors.doubt,
            **dict(zip(STAR_COLUMNS, stars.T, strict=True)),
            "unseen_reviews": evidence.unseen.count,
        },
        "reviewers": columns_of(factors.reviewers, TERM_COLUMNS, "reviewer"),
        "ratings": {"reviewer": ratings.reviewer, "place": ratings.place, "stars": ratings.stars},
    }


def columns_of(matrix: Floats, names: Sequence[str], key: str) -> dict[str, Ints | Floats]:
    """A matrix as named columns, after a `key` column that numbers its rows."""
    return {key: np.arange(len(matrix), dtype=np.int32), **dict(zip(names, matrix.T, strict=True))}


def matrix_of(table: Mapping[str, Ints | Floats], names: Sequence[str]) -> Floats:
    return np.column_stack([table[name] for name in names]).astype(np.float64, copy=False)
