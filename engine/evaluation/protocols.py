"""Running the three protocols: known users, new members and ranking."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from engine.core import splits
from engine.core.arrays import Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings
from engine.core.errors import ForkcastError
from engine.core.progress import Progress, silent
from engine.core.splits import NewcomerSplit, Split
from engine.evaluation import scorecards, trials
from engine.evaluation.parallel import run_all
from engine.evaluation.scorecards import REFERENCE, Evaluation, Scores
from engine.models.neighbors import Neighbors
from engine.models.registry import MODEL_NAMES, model_class

MIN_TEST_RATINGS = 50
MAX_RATINGS = 500_000
MAX_RANKED = 4000
MAX_NEWCOMERS = 1000
PARALLEL_RATINGS = 30_000
"""Below this, starting other processes takes longer than the work."""

_Jobs: TypeAlias = dict[tuple[str, str], Callable[[], Any]]
"""By trial and model."""


def evaluate(
    data: Dataset,
    seed: int = 0,
    models: Sequence[str] = MODEL_NAMES,
    max_ratings: int = MAX_RATINGS,
    workers: int = 1,
    progress: Progress = silent,
) -> Evaluation:
    """Score `models`, and the plain average, on ratings that they were not shown.

    Of data with more than `max_ratings` ratings, one region is used. More `workers` give the same
    result sooner; they are processes, so a script needs `if __name__ == "__main__"`.
    """
    names = _check_names(models)
    imported = len(data.ratings)
    if imported > max_ratings:
        data = region(data, max_ratings, seed)
    split = splits.known_users(data, seed)
    _check_size(split, cut=imported > max_ratings)
    newcomers = splits.new_members(data, seed, MAX_NEWCOMERS)
    tested = np.unique(split.test.reviewer)
    ranked = np.sort(np.random.default_rng(seed).permutation(tested)[:MAX_RANKED])

    jobs = _jobs(names, data, split, newcomers, ranked, seed)
    done = _run(jobs, workers if len(data.ratings) >= PARALLEL_RATINGS else 1, progress)
    results: dict[str, trials.TrialResult] = done["known"]
    predictions = {name: result.test for name, result in results.items()}
    chances = {
        name: result.chances for name, result in results.items() if result.chances is not None
    }
    tops = {name: result.top for name, result in results.items()}
    tops["most reviewed"] = trials.most_reviewed(split.train, ranked)
    variants = {}
    if result := results.get(Neighbors.name):
        variants = {
            "withheld": result.test,
            **result.variants,
            "leaky": done["leaky"][Neighbors.name],
        }

    scorer = scorecards.AccuracyScorer(split, predictions[REFERENCE], seed)
    scores = Scores(
        seed=seed,
        counts=_counts(data, imported, split, newcomers, ranked),
        ratings_by_count=scorer.ratings_by_count(),
        notes=[],
        known_users={name: scorer.accuracy(a.test, a.train) for name, a in results.items()},
        neighbors={name: scorer.accuracy(predicted) for name, predicted in variants.items()},
        chances=scorecards.forecasts(chances, split.test, seed),
        new_members=scorecards.learning_curves(done["new"], newcomers.test, seed),
        ranking=scorecards.rankings(tops, ranked, split, seed),
    )
    scores = replace(scores, notes=_notes(scores))
    return Evaluation(scores, data, split, predictions, chances, tops, newcomers, done["new"])


def _check_names(models: Sequence[str]) -> list[str]:
    for name in models:
        model_class(name)
    return [name for name in MODEL_NAMES if name in models or name == REFERENCE]


def _check_size(split: Split, cut: bool) -> None:
    if len(split.test) < MIN_TEST_RATINGS:
        remedy = "Raise --max-ratings." if cut else "Import more reviews, or a larger area."
        raise ForkcastError(
            f"There is too little data to evaluate: {len(split.test)} ratings can be withheld, and "
            f"{MIN_TEST_RATINGS} are needed. Only reviewers with three or more ratings count, and "
            f"members' ratings do not. {remedy}"
        )


def _jobs(
    names: list[str], data: Dataset, split: Split, newcomers: NewcomerSplit, ranked: Ints, seed: int
) -> _Jobs:
    asked = replace(split, test=trials.without_stars(split.test))
    new_asked = replace(newcomers, test=trials.without_stars(newcomers.test))
    jobs: _Jobs = {
        ("known", n): partial(trials.predict_known, n, asked, ranked, seed) for n in names
    }
    if len(newcomers.test) >= MIN_TEST_RATINGS:
        jobs |= {("new", n): partial(trials.predict_newcomers, n, new_asked, seed) for n in names}
    if Neighbors.name in names:
        jobs["leaky", Neighbors.name] = partial(
            trials.predict_leaky, splits.blind(data), asked.test
        )
    if "bmf" in names and not len(data.friends):
        # Without friendships umf is bmf, to the last digit, and they are the slowest to fit.
        jobs |= {(trial, name): jobs[trial, "bmf"] for trial, name in jobs if name == "umf"}
    return jobs


def _run(jobs: _Jobs, workers: int, progress: Progress) -> dict[str, dict[str, Any]]:
    """The results by trial and model. A job that is listed twice runs once."""
    stage, distinct, results = "Fitting and testing", list(dict.fromkeys(jobs.values())), {}
    progress(stage, 0)
    for job, result in zip(distinct, run_all(distinct, workers), strict=True):
        results[job] = result
        progress(stage, len(results) / len(distinct))
    return {
        wanted: {name: results[job] for (trial, name), job in jobs.items() if trial == wanted}
        for wanted in ("known", "new", "leaky")
    }


def _counts(
    data: Dataset, imported: int, split: Split, newcomers: NewcomerSplit, ranked: Ints
) -> dict[str, int]:
    return {
        "places": len(data.catalogue),
        "reviewers": len(np.unique(data.ratings.reviewer)),
        "ratings": len(data.ratings),
        "imported_ratings": imported,
        "friendships": len(data.friends),
        "withheld_ratings": len(split.test),
        "tested_reviewers": len(np.unique(split.test.reviewer)),
        "ranked_reviewers": len(ranked),
        "new_members": len(np.unique(newcomers.test.reviewer)),
        "new_member_ratings": len(newcomers.test),
    }


def _notes(scores: Scores) -> list[str]:
    """Where the data made the run differ from the protocols."""
    counts, notes = scores.counts, []
    if counts["ratings"] < counts["imported_ratings"]:
        notes.append(
            f"This is one region, with {counts['ratings']:,} of the {counts['imported_ratings']:,} "
            "ratings that were imported. Raise --max-ratings to take more."
        )
    if counts["ranked_reviewers"] < counts["tested_reviewers"]:
        notes.append(
            f"Ranking is measured on a random {counts['ranked_reviewers']:,} of the "
            f"{counts['tested_reviewers']:,} reviewers who have withheld ratings."
        )
    if not scores.ranking:
        notes.append("Ranking is not measured: no withheld rating has 4 or 5 stars.")
    if not scores.new_members:
        notes.append(
            "New members are not measured: too few reviewers have "
            f"{splits.NEWCOMER_MIN_RATINGS} or more ratings."
        )
    if "umf" in scores.known_users and not counts["friendships"]:
        notes.append("The data has no friendships, so umf is the same model as bmf.")
    return notes


def region(data: Dataset, ratings: int, seed: int) -> Dataset:
    """Neighbouring places with up to `ratings` ratings between them, and all their reviewers.

    Whole metro areas are taken in random order, and the last from west to east. A random sample
    of ratings would instead thin out every reviewer and place, and so change the problem.
    """
    catalogue, random = data.catalogue, np.random.default_rng(seed)
    metro_order = random.permutation(len(catalogue.metros) + 1)[catalogue.metro]
    order = np.lexsort((random.random(len(catalogue)), catalogue.longitude, metro_order))
    held = np.cumsum(np.bincount(data.ratings.place, minlength=len(catalogue))[order])
    places = np.sort(order[held <= ratings])

    kept = data.ratings.take(np.isin(data.ratings.place, places))
    reviewers, reviewer = np.unique(kept.reviewer, return_inverse=True)
    friends = data.friends[np.isin(data.friends, reviewers).all(axis=1)]
    place = np.searchsorted(places, kept.place)
    return Dataset(
        Catalogue([catalogue.places[row] for row in places.tolist()]),
        [data.reviewers[row] for row in reviewers.tolist()],
        Ratings(reviewer.astype(np.int32), place.astype(np.int32), kept.stars, kept.day),
        np.searchsorted(reviewers, friends).astype(np.int32),
    )
