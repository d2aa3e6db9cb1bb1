"""How long training takes, and each call that a reply makes of the model.

    python -m benchmarks.training DATA [--train]

DATA is a data folder that has been imported into. It is only read.
"""

import argparse
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.ranking.trained import Trained
from engine.store import generations
from engine.store.catalogue import read_dataset
from engine.training.model_file import train

RATING_COUNTS = (0, 20, 1000)
REPEATS = 40
LIST = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--train", action="store_true", help="time training too")
    options = parser.parse_args()
    served = generations.current(options.data)
    data = read_dataset(served.catalogue, words=False)
    print(f"{len(data.catalogue):,} places, {len(data.ratings):,} ratings")
    if options.train:
        with tempfile.TemporaryDirectory() as scratch:
            started = time.perf_counter()
            train(data, Path(scratch, "model.db"))
            print(f"train {time.perf_counter() - started:.2f} s")
    started = time.perf_counter()
    with closing(Trained.open(served.model, served.catalogue, data.catalogue)) as trained:
        print(f"open  {time.perf_counter() - started:.2f} s")
        time_calls(trained, data.catalogue)


def time_calls(trained: Trained, catalogue: Catalogue) -> None:
    columns = [milliseconds(trained, catalogue, count) for count in RATING_COUNTS]
    print(f"\n{'median ms, by ratings':24}" + "".join(f"{count:8}" for count in RATING_COUNTS))
    for name in columns[0]:
        print(f"{name:24}" + "".join(f"{column[name]:8.2f}" for column in columns))


def milliseconds(trained: Trained, catalogue: Catalogue, count: int) -> dict[str, float]:
    """For a member of the largest metro area, who favours its well-known places."""
    rng, everywhere = np.random.default_rng(0), np.arange(len(catalogue))
    local = np.flatnonzero(catalogue.metro + 1 == np.bincount(catalogue.metro + 1).argmax())
    popularity = catalogue.review_count[local] + 1.0
    rated = rng.choice(
        local, min(count, len(local)), replace=False, p=popularity / popularity.sum()
    )
    history = History(rated, rng.choice([1.0, 2, 3, 4, 4, 4, 5, 5], len(rated)))
    scorer, shown = trained.scorer(history), local[:LIST]
    calls: dict[str, Callable[[], object]] = {
        "add the member": lambda: trained.scorer(history).predict(shown[:1]),
        "order every place": lambda: scorer.rank_score(everywhere),
        "order the metro area": lambda: scorer.rank_score(local),
        "order 300 places": lambda: scorer.rank_score(local[:300]),
        "chances for a list": lambda: scorer.chances(shown),
        "reasons for a list": lambda: scorer.explain(shown),
        "similar places": lambda: trained.ranker.similar(int(local[0])),
    }
    return {name: 1000 * median_seconds(call) for name, call in calls.items()}


def median_seconds(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=REPEATS))


if __name__ == "__main__":
    main()
