"""The report's figures: those of both studies, and calibration and the learning curve."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from engine.core.arrays import Bools, Floats, Ints
from engine.core.places import BROAD_CATEGORIES
from engine.core.splits import TOLD_COUNTS
from engine.evaluation.metrics import BUCKET_NAMES
from engine.evaluation.scorecards import REFERENCE, Evaluation
from engine.models.neighbors import Neighbors

HEAT_MAP_REVIEWERS = 25
HEAT_MAP_CATEGORIES = 12
LONGEST_NAME = 28
MIN_TO_PLOT = 10
COLOURS = {
    "default": "#c2410c",
    "average": "#475569",
    "baseline": "#a16207",
    "mf": "#7dd3fc",
    "rmf": "#0284c7",
    "bmf": "#86efac",
    "umf": "#15803d",
    "neighbors": "#7c3aed",
}
_STYLE: dict[Any, Any] = {
    # Names come from the data: they stay text, and a pair of dollar signs is no formula.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "forkcast",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}

_Drawing: TypeAlias = Callable[[Axes, Evaluation], str | None]
"""Draws on the axes and returns a caption, or None if the data has nothing to show."""


@dataclass(frozen=True, slots=True)
class Chart:
    """A finished figure."""

    title: str
    caption: str
    svg: bytes


def charts(evaluation: Evaluation) -> list[Chart]:
    drawings: dict[str, _Drawing] = {
        "Learning a new member": _learning_curve,
        "Calibration": _calibration,
        "Error by count": _error_by_count,
        "Reviews per place": _reviews_per_place,
        "Reviews per reviewer": _reviews_per_reviewer,
        "Friends per reviewer": _friends_per_reviewer,
        "Similarity between reviewers": _reviewer_similarity,
        "Similarity of reviewers to categories": _category_similarity,
        "The raters of one place": _one_place,
        "The places of one reviewer": _one_reviewer,
    }
    drawn = (_draw(title, drawing, evaluation) for title, drawing in drawings.items())
    return [chart for chart in drawn if chart is not None]


def _draw(title: str, drawing: _Drawing, evaluation: Evaluation) -> Chart | None:
    with rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(5.6, 3.9), layout="constrained")
        caption = drawing(figure.subplots(), evaluation)
        if caption is None:
            return None
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return Chart(title, caption, svg.getvalue())


def _learning_curve(axes: Axes, evaluation: Evaluation) -> str | None:
    curves = evaluation.scores.new_members
    if not curves:
        return None
    errors = {name: [point.rmse for point in curve] for name, curve in curves.items()}
    # The undamped methods are far worse after one rating, and would flatten all the others.
    ceiling = 1.03 * errors[REFERENCE][0]
    beyond = [name for name, curve in errors.items() if max(curve) > ceiling]
    for name, curve in errors.items():
        if name not in beyond or name == "default":
            _model_line(axes, name, TOLD_COUNTS, curve)
    axes.set(xlabel="Ratings told", ylabel="RMSE", xticks=TOLD_COUNTS)
    _legend(axes)
    left_out = ", ".join(name for name in beyond if name != "default")
    return "Error for people who were added after training, with no refit." + (
        f" Above the scale, and in the table: {left_out}." if left_out else ""
    )


def _calibration(axes: Axes, evaluation: Evaluation) -> str:
    axes.plot([0, 1], [0, 1], color="#cbd5e1", linewidth=1)
    for name, score in evaluation.scores.chances.items():
        bands = np.array([(b.forecast, b.observed, b.ratings) for b in score.calibration])
        forecast, observed, ratings = bands.T
        axes.plot(forecast, observed, label=name, color=COLOURS[name], linewidth=1)
        axes.scatter(forecast, observed, 4 + 120 * ratings / ratings.max(), color=COLOURS[name])
    axes.set(xlabel="Forecast chance of 4 or 5 stars", ylabel="Came true")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    _legend(axes)
    return "True forecasts lie on the diagonal. A larger dot holds more ratings."


def _error_by_count(axes: Axes, evaluation: Evaluation) -> str:
    too_few = np.array(list(evaluation.scores.ratings_by_count.values())) < MIN_TO_PLOT
    for name, score in evaluation.scores.known_users.items():
        errors = np.array(list(score.rmse_by_count.values()), dtype=np.float64)
        errors[too_few] = np.nan
        _model_line(axes, name, range(len(errors)), errors)
    axes.set_xticks(range(len(BUCKET_NAMES)), BUCKET_NAMES)
    axes.set(xlabel="Training ratings of both the reviewer and the place", ylabel="Test RMSE")
    _legend(axes)
    return f"How the error depends on how much is known. A point needs {MIN_TO_PLOT} ratings."


def _reviews_per_place(axes: Axes, evaluation: Evaluation) -> str | None:
    return _distribution(axes, evaluation.data.ratings.place, "reviews", "places")


def _reviews_per_reviewer(axes: Axes, evaluation: Evaluation) -> str | None:
    return _distribution(axes, evaluation.data.ratings.reviewer, "reviews", "reviewers")


def _friends_per_reviewer(axes: Axes, evaluation: Evaluation) -> str | None:
    return _distribution(axes, evaluation.data.friends.ravel(), "friends", "reviewers")


def _distribution(axes: Axes, owners: Ints, things: str, whose: str) -> str | None:
    if not len(owners):
        return None
    counts = np.unique(owners, return_counts=True)[1]
    axes.loglog(*np.unique(counts, return_counts=True), ".", color=COLOURS["rmf"])
    axes.set(xlabel=f"Number of {things}", ylabel=f"{whose.capitalize()} with that many")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter("")
    return (
        f"Of the {len(counts):,} {whose} with any {things}, the median has "
        f"{np.median(counts):,.0f} and the most is {counts.max():,}."
    )


def _reviewer_similarity(axes: Axes, evaluation: Evaluation) -> str | None:
    train = evaluation.split.train
    categories = _busiest_categories(evaluation)
    if not len(categories):
        return None
    group = Neighbors.without_tables(train).category_ratings(int(categories[0]))
    active = _largest(group.counts, HEAT_MAP_REVIEWERS)
    similarity = group.similarities(group.by_reviewer[active], active)[:, active].toarray()
    np.fill_diagonal(similarity, np.nan)
    _heat_map(axes, similarity, "Share of common places rated equally", ceiling=1)
    axes.set(xlabel="Reviewer", ylabel="Reviewer")
    name = _label(train.catalogue.categories[categories[0]])
    return f"The {len(active)} most active reviewers of {name}, on their training ratings."


def _category_similarity(axes: Axes, evaluation: Evaluation) -> str | None:
    train = evaluation.split.train
    categories, ratings = _busiest_categories(evaluation), train.ratings.latest()
    if not len(categories):
        return None
    active = _largest(np.bincount(ratings.reviewer), HEAT_MAP_REVIEWERS)
    membership = train.catalogue.membership[:, categories].toarray()
    weights = [membership[ratings.place[ratings.reviewer == row]].mean(axis=0) for row in active]
    _heat_map(axes, np.array(weights).T, "Share of their ratings")
    names = [_label(train.catalogue.categories[column]) for column in categories]
    axes.set_yticks(range(1, len(names) + 1), names)
    axes.set(xlabel="Reviewer")
    return f"The {len(active)} most active reviewers, in the most rated categories."


def _one_place(axes: Axes, evaluation: Evaluation) -> str:
    places = evaluation.split.test.place
    place = int(np.bincount(places).argmax())
    count = _compare(axes, evaluation, places == place, "Raters, by the stars that they gave")
    name = _label(evaluation.data.catalogue.places[place].name)
    return f"All {count} withheld ratings of {name}, the place with the most."


def _one_reviewer(axes: Axes, evaluation: Evaluation) -> str:
    reviewers = evaluation.split.test.reviewer
    theirs = reviewers == np.bincount(reviewers).argmax()
    count = _compare(axes, evaluation, theirs, "Places, by the stars that they were given")
    return f"All {count} withheld ratings of the reviewer with the most."


def _compare(axes: Axes, evaluation: Evaluation, shown: Bools, label: str) -> int:
    """Actual, predicted and published stars for some of the withheld ratings."""
    test = evaluation.split.test
    rows = np.flatnonzero(shown)[np.argsort(test.stars[shown], kind="stable")]
    axes.plot(test.stars[rows], drawstyle="steps-mid", label="actual", color="black", linewidth=1)
    published = evaluation.data.catalogue.average[test.place[rows]]
    average, source = published, "published average"
    if np.isnan(published).all():
        average, source = evaluation.predictions[REFERENCE][rows], "training average"
    axes.plot(average, "_", label=source, color=COLOURS[REFERENCE])
    for name in ("neighbors", "default"):
        if name in evaluation.predictions:
            axes.plot(evaluation.predictions[name][rows], ".", label=name, color=COLOURS[name])
    axes.set(xlabel=label, ylabel="Stars", xticks=[], yticks=range(1, 6), ylim=(0.8, 5.2))
    _legend(axes)
    return len(rows)


def _heat_map(axes: Axes, values: Floats, label: str, ceiling: float | None = None) -> None:
    """Rows and columns are numbered from 1."""
    rows, columns = values.shape
    extent = 0.5, columns + 0.5, rows + 0.5, 0.5
    image = axes.imshow(values, "Purples", aspect="auto", vmin=0, vmax=ceiling, extent=extent)
    axes.locator_params(integer=True)
    axes.figure.colorbar(image, label=label)


def _model_line(axes: Axes, name: str, x: ArrayLike, y: ArrayLike) -> None:
    # These two lie almost on mf and bmf, which show through the dashes.
    style = ".--" if name in ("rmf", "umf") else "o-"
    axes.plot(x, y, style, label=name, color=COLOURS[name], markersize=5)


def _legend(axes: Axes) -> None:
    axes.legend(ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1), columnspacing=1)


def _busiest_categories(evaluation: Evaluation) -> Ints:
    train = evaluation.split.train
    counts = np.bincount(train.ratings.place, minlength=len(train.catalogue))
    totals = np.asarray(counts @ train.catalogue.membership)
    totals[[name in BROAD_CATEGORIES for name in train.catalogue.categories]] = 0
    return _largest(totals, HEAT_MAP_CATEGORIES)


def _largest(counts: Ints, most: int) -> Ints:
    """The positions of the largest counts above 0, largest first."""
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]


def _label(name: str) -> str:
    """A name from the data, short, and without the control characters that SVG forbids."""
    text = "".join(char if char.isprintable() else " " for char in name[: LONGEST_NAME + 1])
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"
