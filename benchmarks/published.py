"""The published methods' speed: the factorisation beside Surprise, and the neighbour tables.

    python -m benchmarks.published PATH... [--category NAME]
    python -m benchmarks.published --generate 5000000

Surprise is left out if it is not installed. Times are processor time.
"""

import argparse
import importlib
import importlib.util
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TypeAlias, TypeVar

import numpy as np

import engine
from engine.core.arrays import Floats
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings
from engine.core.places import Place
from engine.core.splits import Split
from engine.models.factorisation import BMF, MF, RMF, UMF, Factorisation
from engine.models.neighbors import Neighbors
from engine.store.model import ModelWriter

T = TypeVar("T")
Run: TypeAlias = tuple[Floats, float, float]
"""Test predictions, passes kept, and seconds of fitting."""

# Momentum of 0.5 doubles each step, so Surprise's rate is twice ours for the same training.
QUICK = {"passes": 25, "rate": 0.0025, "factor_penalty": 0.05, "bias_penalty": 0.05}
SURPRISE_SETTINGS = {
    "as rmf": {"n_epochs": 200, "lr_all": 0.001, "reg_all": 0.02, "init_std_dev": 0.03},
    "25 passes": {"n_epochs": 25, "lr_all": 0.005, "reg_all": 0.05},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--generate", type=int, metavar="RATINGS", help="time only the tables")
    options = parser.parse_args()
    if options.generate:
        data = generate(options.generate)
    elif options.paths:
        data = engine.load(*options.paths, categories=options.category)
        time_factorisations(engine.split(data))
    else:
        parser.error("give data to read, or --generate")
    time_tables(data)


def time_factorisations(split: Split) -> None:
    """The total is from arrays of ratings to an array of test predictions."""
    runs = {variant.name: partial(ours, variant, {}) for variant in (MF, RMF, BMF, UMF)}
    runs["rmf, 25 passes"] = partial(ours, RMF, QUICK)
    if importlib.util.find_spec("surprise"):
        for name, settings in SURPRISE_SETTINGS.items():
            runs[f"Surprise SVD, {name}"] = partial(
                theirs, importlib.import_module("surprise"), settings
            )
    print(f"{'':26}{'passes':>7}{'fit s':>8}{'total s':>9}{'RMSE':>8}")
    for name, run in runs.items():
        (predicted, passes, fitting), total = timed(partial(run, split))
        rmse = engine.rmse(predicted, split.test.stars)
        print(f"{name:26}{passes:7.0f}{fitting:8.2f}{total:9.2f}{rmse:8.4f}")


def ours(variant: type[Factorisation], settings: Mapping[str, float], split: Split) -> Run:
    model, fitting = timed(lambda: variant.fit(split.train, 0, **settings))
    return model.predict(split.test.reviewer, split.test.place), model.settings.passes, fitting


def theirs(surprise: ModuleType, settings: Mapping[str, float], split: Split) -> Run:
    train, test = split.train.ratings.latest(), split.test
    rows = zip(train.reviewer.tolist(), train.place.tolist(), train.stars.tolist(), strict=True)
    source = surprise.Dataset(surprise.Reader(rating_scale=(1, 5)))
    trainset = source.construct_trainset([(*row, None) for row in rows])
    svd = surprise.SVD(n_factors=5, random_state=0, **settings)
    fitting = timed(lambda: svd.fit(trainset))[1]
    pairs = zip(test.reviewer.tolist(), test.place.tolist(), strict=True)
    return np.array([svd.predict(*pair).est for pair in pairs]), settings["n_epochs"], fitting


def time_tables(data: Dataset) -> None:
    tables, fitting = timed(lambda: Neighbors.fit(data).tables())
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(ModelWriter(Path(scratch, "model.db"))) as writer,
    ):
        writing = timed(lambda: writer.write(tables))[1]
    tracemalloc.start()
    Neighbors.fit(data)
    peak = tracemalloc.get_traced_memory()[1]
    print(
        f"neighbors on {len(data.ratings):,} ratings "
        f"(at most {np.bincount(data.ratings.place).max():,} a place): "
        f"fit {fitting:.2f} s, write {writing:.2f} s, peak {peak / 1e6:.0f} MB, "
        f"{len(tables['neighbor_categories']['weight']):,} profiles, "
        f"{len(tables['neighbor_similarities']['similarity']):,} similarities"
    )


def generate(count: int) -> Dataset:
    """Ratings as skewed as a Yelp release's, with a metro area for each half million."""
    random = np.random.default_rng(0)
    metros = max(1, count // 500_000)
    per_metro, reviewers = count // 80 // metros, count * 3 // 10
    shares = 1 / np.arange(2, 302)
    kinds = random.choice(len(shares), (metros * per_metro, 3), p=shares / shares.sum())
    places = [
        Place(str(row), "", categories=("Restaurants", *dict.fromkeys(map(str, own))))
        for row, own in enumerate(kinds.tolist())
    ]
    activity, popularity = random.lognormal(0, 1.6, reviewers), random.lognormal(0, 1.3, per_metro)
    reviewer = random.choice(reviewers, count, p=activity / activity.sum())
    place = reviewer % metros * per_metro + random.choice(
        per_metro, count, p=popularity / popularity.sum()
    )
    stars = random.choice(np.arange(1.0, 6), count, p=[0.12, 0.08, 0.11, 0.24, 0.45])
    days = np.zeros(count, dtype=np.int32)
    ratings = Ratings(reviewer.astype(np.int32), place.astype(np.int32), stars, days)
    return Dataset(Catalogue(places), [""] * reviewers, ratings)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the processor time that it took."""
    start = time.process_time()
    return work(), time.process_time() - start


if __name__ == "__main__":
    main()
