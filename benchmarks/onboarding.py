"""`!start`, replayed by reviewers whom training never saw, beside asking about the most reviewed.

    python -m benchmarks.onboarding PATH... [--category NAME] [--seeds 6 7 8]

Each screen shows a few places. The reviewer spends a tap on rating the first that they have rated,
or on passing them all. A fifth of their ratings are withheld: they never answer with those, and the
order that they end with is scored against them. Each reviewer is replayed with three different
fifths. Every place is treated as open.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np

import engine
from bot.commands.start import PLACE_TAPS, PLACES_AT_ONCE
from engine.core.arrays import Floats, Ints
from engine.core.dataset import Dataset, History, Ratings
from engine.core.splits import histories, new_members, withhold
from engine.evaluation import metrics
from engine.ranking import Scorer
from engine.ranking.top import padded_top_n
from engine.ranking.trained import fit_default

DRAWS = 3

Asker: TypeAlias = Callable[[History, Ints], Ints]
"""(the answers so far, the places passed) -> the places on the next screen."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=[6, 7, 8])
    options = parser.parse_args()
    data = engine.load(*options.paths, categories=options.category)
    runs = [run for seed in options.seeds for run in compare(data, seed)]
    reviewers = np.concatenate([who for who, _ in runs])
    results = np.concatenate([result for _, result in runs], axis=2)
    print(f"{results.shape[2]} replays{'most reviewed':>20}{'!start':>9}   difference (95%)")
    for index, name in enumerate(("ratings collected", "NDCG@10")):
        scored = ~np.isnan(results[0, index])
        theirs, ours = results[:, index, scored]
        gap = metrics.paired_interval(ours, theirs, reviewers[scored])
        print(
            f"{name:20}{theirs.mean():12.4f}{ours.mean():9.4f}"
            f"   {gap.value:+.4f} ({gap.low:+.4f} to {gap.high:+.4f})"
        )


def compare(data: Dataset, seed: int) -> Iterator[tuple[Ints, Floats]]:
    """For each draw, the reviewers and (most reviewed and ours, ratings and NDCG, reviewers)."""
    split = new_members(data, seed)
    ranker, reviewers = fit_default(split.train)[1], np.unique(split.test.reviewer)
    theirs = data.ratings.take(np.isin(data.ratings.reviewer, reviewers))
    rows = np.arange(len(data.catalogue))
    by_reviews = np.argsort(-np.bincount(split.train.ratings.place), kind="stable")

    def most_reviewed(answers: History, passed: Ints) -> Ints:
        asked = np.isin(by_reviews, np.concatenate([answers.places, passed]))
        return by_reviews[~asked][:PLACES_AT_ONCE]

    def chosen(answers: History, passed: Ints) -> Ints:
        return Scorer(ranker, answers).questions(rows, passed, PLACES_AT_ONCE)

    def score(ask: Asker, known: Ratings, test: Ratings) -> Floats:
        counts, tops = [], []
        for truth in histories(known, reviewers):
            answers = replay(ask, truth)
            counts.append(len(answers.places))
            tops.append(
                padded_top_n(Scorer(ranker, answers).rank_score(rows), metrics.TOP, truth.places)
            )
        return np.array([counts, metrics.ndcg_by_reviewer(reviewers, np.array(tops), test)])

    for draw in range(DRAWS):
        known, test = withhold(theirs, seed * DRAWS + draw)
        yield reviewers, np.array([score(ask, known, test) for ask in (most_reviewed, chosen)])


def replay(ask: Asker, truth: History) -> History:
    answered = np.zeros(len(truth.places), dtype=np.bool_)
    passed: Ints = np.empty(0, dtype=np.int64)
    for _ in range(PLACE_TAPS):
        shown = ask(History(truth.places[answered], truth.stars[answered]), passed)
        visited = shown[np.isin(shown, truth.places)]
        if len(visited):
            answered |= truth.places == visited[0]
        else:
            passed = np.concatenate([passed, shown])
    return History(truth.places[answered], truth.stars[answered])


if __name__ == "__main__":
    main()
