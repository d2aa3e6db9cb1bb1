"""The default model's tables and their columns."""

import numpy as np

from engine.core.dataset import Ratings
from engine.models.base import Tables, columns_of
from engine.models.default.chances import star_counts
from engine.models.default.cuisines import usual_variance
from engine.models.default.inputs import TrainingInputs
from engine.models.default.variational import FACTORS, Factors

FACTOR_COLUMNS = tuple(f"factor_{number + 1}" for number in range(FACTORS))
PLACE_COLUMNS = ("quality", *FACTOR_COLUMNS)
TERM_COLUMNS = ("bias", "slope", *FACTOR_COLUMNS)
STAR_COLUMNS = tuple(f"stars_{stars}" for stars in range(1, 6))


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
