"""The scores as tables of text, which the terminal and the report both show."""

from dataclasses import dataclass

from engine.core.splits import TOLD_COUNTS
from engine.evaluation.metrics import BUCKET_NAMES, Interval
from engine.evaluation.scorecards import REFERENCE, Scores

_MISSING = "-"
_VERSUS = "Against average (95%)"
_NEIGHBOR_VARIANTS = {
    "withheld": "honest: test ratings withheld",
    "stored_tables": "honest: stored neighbours only",
    "leaky": "leaky: test ratings left in",
}


@dataclass(frozen=True, slots=True)
class ReportTable:
    """The first column holds labels, and the others figures."""

    title: str
    caption: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def summary(scores: Scores) -> str:
    counts = scores.counts
    return (
        f"{counts['ratings']:,} ratings of {counts['places']:,} places by {counts['reviewers']:,} "
        f"reviewers; {counts['withheld_ratings']:,} withheld with seed {scores.seed}."
    )


def tables(scores: Scores) -> list[ReportTable]:
    """Every table that has figures."""
    makers = _known_users, _by_count, _neighbors, _chances, _calibration, _new_members, _ranking
    return [table for make in makers if (table := make(scores)).rows]


def _known_users(scores: Scores) -> ReportTable:
    return ReportTable(
        "Known users",
        "Error in stars on a fifth of each reviewer's ratings. Lower is better.",
        ("Model", "Train RMSE", "Test RMSE", _VERSUS, "Relative error"),
        [
            (
                name,
                _number(score.train_rmse),
                _number(score.test_rmse),
                _versus(name, score.against_average),
                _number(score.relative_error),
            )
            for name, score in scores.known_users.items()
        ],
    )


def _by_count(scores: Scores) -> ReportTable:
    rows = [
        (name, *(_number(score.rmse_by_count[bucket], 3) for bucket in BUCKET_NAMES))
        for name, score in scores.known_users.items()
    ]
    sizes = ("(ratings)", *(f"{scores.ratings_by_count[bucket]:,}" for bucket in BUCKET_NAMES))
    return ReportTable(
        "Test RMSE by count",
        "Ratings whose reviewer and place both have this many training ratings.",
        ("Model", *BUCKET_NAMES),
        [*rows, sizes],
    )


def _neighbors(scores: Scores) -> ReportTable:
    return ReportTable(
        "The neighbour method",
        "The leaky row has seen the answers, so it is no measure of accuracy.",
        ("Similarities and means", "RMSE", "Relative error", "At the 30 busiest places"),
        [
            (
                _NEIGHBOR_VARIANTS[name],
                *map(
                    _number, (score.test_rmse, score.relative_error, score.relative_error_busiest)
                ),
            )
            for name, score in scores.neighbors.items()
        ],
    )


def _chances(scores: Scores) -> ReportTable:
    return ReportTable(
        "Chances of each star",
        "Lower is better. The average's chances are the place's histogram of stars.",
        ("Model", "Log-loss", _VERSUS),
        [
            (name, _number(score.log_loss), _versus(name, score.against_average))
            for name, score in scores.chances.items()
        ],
    )


def _calibration(scores: Scores) -> ReportTable:
    name = next(iter(scores.chances))
    return ReportTable(
        "Calibration",
        f"The {name} model's chance of 4 or 5 stars, and how often that came true.",
        ("Band", "Ratings", "Forecast", "Came true"),
        [
            (
                f"{band.low:.0%} to {band.high:.0%}",
                f"{band.ratings:,}",
                f"{band.forecast:.1%}",
                f"{band.observed:.1%}",
            )
            for band in scores.chances[name].calibration
        ],
    )


def _new_members(scores: Scores) -> ReportTable:
    return ReportTable(
        "New members",
        f"RMSE for {scores.counts['new_members']:,} people added after training, "
        "by how many of their ratings were told.",
        (
            "Model",
            *(f"{count} told" for count in TOLD_COUNTS),
            f"At {TOLD_COUNTS[-1]}, {_VERSUS.lower()}",
        ),
        [
            (
                name,
                *(_number(point.rmse) for point in curve),
                _versus(name, curve[-1].against_average),
            )
            for name, curve in scores.new_members.items()
        ],
    )


def _ranking(scores: Scores) -> ReportTable:
    return ReportTable(
        "Ranking",
        "Top tens of unrated places. Hits are the withheld ratings in them, stars given is "
        "their mean, and regret is the share with 1 or 2 stars. The default has its own order; "
        "the others sort by prediction.",
        ("Order", "NDCG@10", _VERSUS, "Hits", "Stars given", "Regret", "Coverage"),
        [
            (
                name,
                _number(score.ndcg),
                _versus(name, score.against_average),
                f"{score.hits:,}",
                _number(score.stars_given, 2),
                _MISSING if score.regret is None else f"{score.regret:.1%}",
                f"{score.coverage:.1%}",
            )
            for name, score in scores.ranking.items()
        ],
    )


def _number(value: float | None, digits: int = 4) -> str:
    return _MISSING if value is None else f"{value:.{digits}f}"


def _versus(name: str, interval: Interval) -> str:
    if name == REFERENCE:
        return _MISSING
    return f"{interval.value:+.4f} ({interval.low:+.4f}, {interval.high:+.4f})"
