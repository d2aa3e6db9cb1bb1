"""Fitting the guess for places with no average, and testing it on a town that it has not seen.

    python -m benchmarks.guess fit PATH... > engine/models/default/guess.toml
    python -m benchmarks.guess test PATH...

Each PATH is one data set with averages. `test` hides a set's averages, review counts and ratings,
trains the default model on what is left, and ranks a newcomer's predictions against the averages.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import engine
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.splits import blind
from engine.models.default import Default
from engine.models.default.guess import TRAITS, traits
from engine.sources.cuisines import category_for

CATEGORIES = 60
PENALTY = 15
OTHER_SOURCE_WEIGHT = 0.5
"""What a place counts for if its average is not Yelp's."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["fit", "test"])
    parser.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    if options.job == "fit":
        print(fit([engine.load(path).catalogue for path in options.paths]))
    else:
        for path in options.paths:
            print(f"{path.name}: {test(engine.load(path))}")


def fit(catalogues: Sequence[Catalogue]) -> str:
    """The text of guess.toml. Only categories that every source is mapped onto are used."""
    counts = Counter(name for each in catalogues for p in each.places for name in p.cuisines)
    names = sorted([n for n, _ in counts.most_common() if category_for(n) == n][:CATEGORIES])
    size = len(TRAITS) + len(names)
    gram, moments = PENALTY * np.eye(size), np.zeros(size)
    for catalogue in catalogues:
        rated = np.isfinite(catalogue.average)
        labels = [[name in place.categories for name in names] for place in catalogue.places]
        x, y = np.hstack([traits(catalogue), labels])[rated], catalogue.average[rated]
        x, y = x - x.mean(axis=0), (y - y.mean()) / y.std()
        weight = 1 if catalogue.places[0].source == "yelp" else OTHER_SOURCE_WEIGHT
        gram, moments = gram + weight * x.T @ x, moments + weight * x.T @ y
    keys = [*TRAITS, *(f'"{name}"' for name in names)]
    lines = [f"{k} = {v:.3f}" for k, v in zip(keys, np.linalg.solve(gram, moments), strict=True)]
    head = "# Written by `python -m benchmarks.guess fit`. In standard deviations of an average."
    split = len(TRAITS)
    return "\n".join([head, "", "[traits]", *lines[:split], "", "[categories]", *lines[split:]])


def test(data: Dataset) -> str:
    (rows,) = np.isfinite(data.catalogue.average).nonzero()
    hidden = replace(blind(data), ratings=data.ratings.take(rows[:0]))
    predicted, average = Default.fit(hidden).add(History()).predict(rows), data.catalogue.average
    top = rows[np.argsort(-predicted)[: len(rows) // 10]]
    return (
        f"{len(rows):,} places, rank correlation {spearmanr(predicted, average[rows])[0]:.3f}; "
        f"the top tenth averages {average[top].mean():.2f} against {average[rows].mean():.2f}"
    )


if __name__ == "__main__":
    main()
