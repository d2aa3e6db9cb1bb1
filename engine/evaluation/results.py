"""What an evaluation found."""

from dataclasses import asdict, dataclass
from typing import Any

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Dataset
from engine.core.splits import NewcomerSplit, Split
from engine.evaluation.metrics import Band, Interval

REFERENCE = "average"
"""The model that every interval is measured against."""


@dataclass(frozen=True, slots=True)
class Accuracy:
    """One model on the withheld ratings of known users."""

    train_rmse: float | None
    test_rmse: float
    against_average: Interval
    rmse_by_count: dict[str, float | None]
    relative_error: float
    relative_error_busiest: float
    """Over only the 30 places with the most withheld ratings."""


@dataclass(frozen=True, slots=True)
class Forecasts:
    """How good one model's chances of each star are."""

    log_loss: float
    against_average: Interval
    calibration: list[Band]


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """One model on new members, once it has been told some of their ratings."""

    told: int
    rmse: float
    against_average: Interval


@dataclass(frozen=True, slots=True)
class Ranking:
    """One way of ordering places."""

    ndcg: float
    against_average: Interval
    regret: float | None
    hits: int
    stars_given: float | None
    coverage: float


@dataclass(frozen=True, slots=True)
class Scores:
    """Every figure, by model. A protocol that the data is too small for is empty."""

    seed: int
    counts: dict[str, int]
    ratings_by_count: dict[str, int]
    notes: list[str]
    known_users: dict[str, Accuracy]
    neighbors: dict[str, Accuracy]
    """That method as `withheld`, as `stored_tables` only, and `leaky`."""
    chances: dict[str, Forecasts]
    new_members: dict[str, list[CurvePoint]]
    ranking: dict[str, Ranking]

    def as_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The scores, and the splits and predictions that they came from."""

    scores: Scores
    data: Dataset
    """With its published averages, which the report shows and no model saw."""
    split: Split
    predictions: dict[str, Floats]
    """By model, for each rating of `split.test`."""
    chances: dict[str, Floats]
    """Likewise, (ratings, 5), for the models that give chances."""
    top_tens: dict[str, Ints]
    """By order, (ranked reviewers, 10) place rows."""
    newcomers: NewcomerSplit
    newcomer_predictions: dict[str, Floats]
    """By model, (told counts, ratings of `newcomers.test`)."""
