"""What each signal adds to the top tens: it is left out, and the blend is learned without it.

    python -m benchmarks.signals PATH... [--category NAME] [--seeds 0 1 2] [--without era,chain]

The default seeds are for choosing, and no result is reported on them elsewhere.
"""

import argparse
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import engine
from engine.core.arrays import Floats, Ints
from engine.core.splits import Split, known_users, locate
from engine.evaluation.metrics import paired_interval
from engine.models.default import Default
from engine.ranking import Ranker
from engine.ranking.blend import fit_blend
from engine.ranking.place_stats import PlaceStats
from engine.ranking.signals import INDEX, VisitProfile

MOST_REVIEWERS = 6000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--without", nargs="+", default=list(INDEX))
    options = parser.parse_args()
    data = engine.load(*options.paths, categories=options.category)
    found, people = defaultdict(list), []
    for seed in options.seeds:
        split = known_users(data, seed)
        tested = np.random.default_rng(seed).permutation(np.unique(split.test.reviewer))
        people.append(np.sort(tested[:MOST_REVIEWERS]))
        for name, stars in trials(split, people[-1], ["", *options.without], seed):
            found[name].append(stars)
    report({name: np.vstack(each) for name, each in found.items()}, np.concatenate(people))


def trials(
    split: Split, reviewers: Ints, without: list[str], seed: int
) -> Iterator[tuple[str, Floats]]:
    """For each set of signals left out, the withheld stars in the reviewers' top tens, or 0."""
    model, inner, validation = Default.fit_validated(split.train, seed)
    fit = partial(PlaceStats.fit, model.catalogue, seed=seed)
    stats = fit(validation.whole, model.unseen_reviews())
    inner_stats = fit(validation.kept, inner.unseen_reviews())
    for names in without:
        with leaving_out(names.split(",")), patch.object(PlaceStats, "fit", lambda *_: inner_stats):
            top = Ranker(model, stats, fit_blend(inner, validation, seed)).top(reviewers)
        yield names, np.append(split.test.stars, 0)[locate(reviewers[:, None], top, split.test)]


def leaving_out(names: Collection[str]):
    signals = VisitProfile.signals

    def fewer(*given):
        return ((name, value * (name not in names)) for name, value in signals(*given))

    return patch.object(VisitProfile, "signals", fewer)


def report(found: dict[str, Floats], reviewers: Ints) -> None:
    whole = (found[""] >= 4).sum(axis=1)
    print(f"{'Without':24}{'stars':>7}{'hits':>7}   withheld 4s and 5s found (95%)")
    for name, stars in found.items():
        gap = paired_interval((stars >= 4).sum(axis=1), whole, reviewers)
        value, low, high = np.array([gap.value, gap.low, gap.high]) / whole.mean()
        print(
            f"{name or 'nothing':24}{stars[stars > 0].mean():7.3f}{np.count_nonzero(stars):7}"
            f"   {value:+.1%} ({low:+.1%} to {high:+.1%})"
        )


if __name__ == "__main__":
    main()
