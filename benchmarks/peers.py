"""The default model and its ranking beside other libraries, on the same splits.

    python -m benchmarks.peers PATH... [--category NAME] [--seeds 6 7 8] [--cache DIR] [--ranking]
    python -m benchmarks.peers PATH... [--category NAME] --later 2012-06-01
    python -m benchmarks.peers PATH... [--category NAME] --speed

Needs the `peers` dependency group. The first form takes several minutes, nearly all of them myFM's;
`--cache` keeps the peers' scores for each split, and `--ranking` leaves out all but the ranking.
`--only NAME` (repeatable) limits the peers, and `--no-categories` hides the places' categories.
`--later` ranks the ratings from that day on, after training on those before it.
`--speed` times one fit each of ours and myFM's.
"""

import argparse
import json
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypeAlias

import msgspec
import numpy as np

import engine
from benchmarks.peer_libraries import RANKERS, RATERS
from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings
from engine.core.matrices import batches
from engine.core.splits import (
    TOLD_COUNTS,
    NewcomerSplit,
    Split,
    histories,
    known_users,
    later_ratings,
    new_members,
)
from engine.evaluation import metrics
from engine.models.default import Default
from engine.ranking import Ranker
from engine.ranking.top import padded_top_n
from engine.ranking.trained import fit_default

Scores: TypeAlias = dict[str, float]
BAND_RATINGS = 500
RATING_COLUMNS = ("RMSE", "log-loss", "off by", *(f"told {n}" for n in TOLD_COUNTS))
COLUMNS = (*RATING_COLUMNS, "stars", "hits", "NDCG@10", "regret")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=[6, 7, 8])
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--ranking", action="store_true")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--only", action="append", choices=[*RATERS, *RANKERS])
    parser.add_argument("--no-categories", action="store_true")
    parser.add_argument("--later", type=date.fromisoformat)
    options = parser.parse_args()
    data = engine.load(*options.paths, categories=options.category)
    if options.no_categories:
        data = without_categories(data)
    peers = options.only or [*RANKERS, *([] if options.ranking or options.later else RATERS)]
    if options.speed:
        compare_speed(known_users(data, options.seeds[0]).train)
    elif options.later:
        split = later_ratings(data, (options.later - date(1970, 1, 1)).days)
        scores = {name: rank_by_peer(name, split) for name in peers if name in RANKERS}
        report(scores | {"default": rank_by_default(fit_default(split.train)[1], split)})
    else:
        compare_accuracy(data, options.seeds, options.cache, peers)


def compare_speed(train: Dataset) -> None:
    fits: dict[str, Callable[[], object]] = {
        "default": partial(Default.fit, train),
        "myFM": partial(RATERS["myFM"], latest(train)),
    }
    seconds = {}
    for name, fit in fits.items():
        wall, processor = time.perf_counter(), time.process_time()
        fit()
        seconds[name] = time.perf_counter() - wall
        print(
            f"{name:8}{seconds[name]:7.2f} s, {time.process_time() - processor:.2f} s of processor"
        )
    print(f"The default is fitted {seconds['myFM'] / seconds['default']:.0f} times faster.")


def compare_accuracy(
    data: Dataset, seeds: Sequence[int], cache: Path | None, peers: Sequence[str]
) -> None:
    runs = {
        name: partial(cached, cache, name, score_rater if name in RATERS else score_ranker)
        for name in peers
    }
    means = {}
    for name, run in (runs | {"default": score_default}).items():
        each = [run(data, seed) for seed in seeds]
        means[name] = {key: float(np.mean([scores[key] for scores in each])) for key in each[0]}
    report(means)


def report(means: dict[str, Scores]) -> None:
    print(f"{'':22}" + "".join(f"{column:>10}" for column in COLUMNS))
    for name, scores in means.items():
        cells = (f"{scores[key]:10.5g}" if key in scores else " " * 10 for key in COLUMNS)
        print(f"{name:22}{''.join(cells)}".rstrip())
    ours = means.pop("default")
    print("\nAgainst the best peer:")
    for key in RATING_COLUMNS:
        if theirs := [scores[key] for scores in means.values() if key in scores]:
            print(f"  {key:10}{ours[key] - min(theirs):+.4f}")
    if ease := means.get("EASE"):
        print(f"  {'stars':10}{ours['stars'] - ease['stars']:+.3f} above EASE's")
        for key in COLUMNS[-3:]:
            print(f"  {key:10}{ours[key] / ease[key]:.3f} times EASE's")


def cached(
    folder: Path | None,
    name: str,
    score: Callable[[str, Dataset, int], Scores],
    data: Dataset,
    seed: int,
) -> Scores:
    if folder is None:
        return score(name, data, seed)
    test = known_users(data, seed).test
    split = zlib.crc32(np.column_stack([test.reviewer, test.place, test.stars]).tobytes())
    split += len(data.catalogue.categories)
    path = folder / f"{split:08x} {name}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(score(name, data, seed)))
    scores: Scores = json.loads(path.read_text())
    return scores


def score_default(data: Dataset, seed: int) -> Scores:
    split, newcomers = known_users(data, seed), new_members(data, seed)
    (model, ranker), test = fit_default(split.train), split.test
    pairs = test.reviewer, test.place
    scores = accuracy(model.predict(*pairs), model.chances(*pairs), test)
    model = Default.fit(newcomers.train)
    for count in TOLD_COUNTS:
        each = [model.add(history).predict(rows) for history, rows in newcomers.newcomers(count)]
        scores[f"told {count}"] = metrics.rmse(np.concatenate(each), newcomers.test.stars)
    return scores | rank_by_default(ranker, split)


def score_rater(name: str, data: Dataset, seed: int) -> Scores:
    split = known_users(data, seed)
    scores = accuracy(*RATERS[name](latest(split.train))(split.test), split.test)
    train, tests = with_newcomers(new_members(data, seed))
    forecast = RATERS[name](train)
    for count, test in zip(TOLD_COUNTS, tests, strict=True):
        scores[f"told {count}"] = metrics.rmse(np.clip(forecast(test)[0], 1, 5), test.stars)
    return scores


def score_ranker(name: str, data: Dataset, seed: int) -> Scores:
    return rank_by_peer(name, known_users(data, seed))


def rank_by_default(ranker: Ranker, split: Split) -> Scores:
    return ranking(ranker.top(np.unique(split.test.reviewer)), split.test, split.train)


def rank_by_peer(name: str, split: Split) -> Scores:
    scorer, reviewers = RANKERS[name](latest(split.train)), np.unique(split.test.reviewer)
    rows = (row for batch in batches(len(reviewers), 500) for row in scorer(reviewers[batch]))
    people = zip(rows, histories(split.train.ratings, reviewers), strict=True)
    top = np.array([padded_top_n(row, metrics.TOP, history.places) for row, history in people])
    return ranking(top, split.test, split.train)


def with_newcomers(split: NewcomerSplit) -> tuple[Dataset, list[Ratings]]:
    """Training data for a peer's refit, and the test for each count of told ratings.

    A newcomer appears once for each count, as separate reviewers, so one refit serves all counts.
    """
    known, told = len(split.train.reviewers), split.told
    newcomers, number = np.unique(told.reviewer, return_inverse=True)
    turn = np.arange(len(told)) % max(TOLD_COUNTS)
    parts, tests = [split.train.ratings], []
    for copy, count in enumerate(TOLD_COUNTS):
        first = known + copy * len(newcomers)
        parts.append(replace(told, reviewer=first + number).take(turn < count))
        tested = first + np.searchsorted(newcomers, split.test.reviewer)
        tests.append(replace(split.test, reviewer=tested))
    columns = zip(
        *((part.reviewer, part.place, part.stars, part.day) for part in parts), strict=True
    )
    ratings = Ratings(*map(np.concatenate, columns)).latest()
    reviewers = [""] * (known + len(TOLD_COUNTS) * len(newcomers))
    return replace(split.train, reviewers=reviewers, ratings=ratings), tests


def accuracy(predicted: Floats, chances: Floats | None, test: Ratings) -> Scores:
    """`off by` is the widest gap in any band between forecast and actual liking."""
    scores = {"RMSE": metrics.rmse(np.clip(predicted, 1, 5), test.stars)}
    if chances is not None:
        bands = [b for b in metrics.calibration(chances, test.stars) if b.ratings >= BAND_RATINGS]
        scores["log-loss"] = metrics.log_loss(chances, test.stars)
        scores["off by"] = max((abs(b.forecast - b.observed) for b in bands), default=np.nan)
    return scores


def ranking(top: Ints, test: Ratings, data: Dataset) -> Scores:
    score = metrics.score_ranking(np.unique(test.reviewer), top, test, len(data.catalogue))
    return {
        "stars": score.stars_given or np.nan,
        "hits": score.hits,
        "NDCG@10": score.ndcg,
        "regret": np.nan if score.regret is None else score.regret,
    }


def without_categories(data: Dataset) -> Dataset:
    places = [msgspec.structs.replace(place, categories=()) for place in data.catalogue.places]
    return replace(data, catalogue=Catalogue(places))


def latest(data: Dataset) -> Dataset:
    return replace(data, ratings=data.ratings.latest())


if __name__ == "__main__":
    main()
