"""What review text would add to a member's order, and to `!like`.

    python -m benchmarks.known_for FOLDER [--category NAME] [--seeds 6 7 8] [--no-categories]

FOLDER holds Yelp's gzipped files. The text is indexed without the withheld reviews. Two places are
alike by the dishes that they are known for, or by their reviews' topics. For the order, a place's
likeness to the member's 4s and 5s is added to its rank score. For `!like`, the likeness to one such
place is added, and the first five are searched for the member's withheld 4s and 5s.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

import engine
from benchmarks.ingredients import copy_without_withheld
from benchmarks.peers import without_categories
from engine.core.arrays import Floats, Ints
from engine.core.dataset import LIKED_STARS
from engine.core.matrices import Stacked
from engine.core.selection import Selection
from engine.core.splits import Split, histories, known_users
from engine.evaluation.metrics import TOP, paired_interval
from engine.importing.build import build_catalogue
from engine.ranking import Scorer
from engine.ranking.similar import similar_places
from engine.ranking.top import PAGE, top_n
from engine.ranking.trained import fit_default
from engine.recommender.loaded import LoadedCatalogue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(6, 14)))
    parser.add_argument("--weights", nargs="+", type=float, default=[3.0])
    parser.add_argument("--no-categories", action="store_true")
    options = parser.parse_args()
    data, results = engine.load(options.folder, categories=options.category), defaultdict(list)
    if options.no_categories:
        data = without_categories(data)
    for seed in options.seeds:
        split = known_users(data, seed)
        alike = likenesses(options.folder, options.category, split)
        for name, *case in trials(split, alike, options.weights):
            results[name].append(case)
    print(f"{'Share of withheld 4s and 5s found':36}{'without':>8}{'with':>8}   change (95%)")
    for name, cases in sorted(results.items()):
        added, plain, reviewers = np.array(cases).T
        gap = paired_interval(added, plain, reviewers)
        print(
            f"{name:36}{plain.mean():8.4f}{added.mean():8.4f}"
            f"   {gap.value:+.4f} ({gap.low:+.4f} to {gap.high:+.4f})"
        )


def likenesses(folder: Path, categories: Sequence[str], split: Split) -> dict[str, Floats]:
    """By name, (places, places) cosines."""
    with tempfile.TemporaryDirectory() as scratch, copy_without_withheld(folder, split) as copy:
        path = Path(scratch, "catalogue.db")
        build_catalogue([copy], path, Selection(categories=tuple(categories)))
        with closing(LoadedCatalogue(path)) as loaded:
            rows = [loaded.catalogue.row_of[place.id] for place in split.train.catalogue.places]
            known = [{dish.words for dish in loaded.reviews.known_for(row)} for row in rows]
            topics = loaded.reader.text.topics()[rows]
    names = sorted(set().union(*known))
    dishes = np.array([[name in own for name in names] for own in known], dtype=np.float32)
    units = {
        name: vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
        for name, vectors in (("dishes", dishes), ("topics", topics))
    }
    return {name: unit @ unit.T for name, unit in units.items()}


def trials(
    split: Split, alike: dict[str, Floats], weights: Sequence[float]
) -> Iterator[tuple[str, float, float, int]]:
    """A name, the share found with the text and without it, and the reviewer."""
    ranker, liked = fit_default(split.train)[1], split.test.take(split.test.stars >= LIKED_STARS)
    every, reviewers = np.arange(len(split.train.catalogue)), np.unique(liked.reviewer)
    places = ranker.model.features()
    people = zip(reviewers.tolist(), histories(split.train.ratings, reviewers), strict=True)
    for reviewer, history in people:
        if not len(favourites := history.places[history.stars >= LIKED_STARS]):
            continue
        wanted, like = liked.place[liked.reviewer == reviewer], np.full(len(every), -np.inf)
        row, zones = int(favourites[0]), Stacked(ranker.stats.zone, every[:0])
        prices = Stacked(split.train.catalogue.price, every[:0])
        rows, scores = similar_places(ranker.stats, places, zones, prices, row, None)
        like[rows] = scores
        lists = {
            "order": (Scorer(ranker, history).rank_score(every), favourites, TOP),
            "!like": (like, favourites[:1], PAGE),
        }
        for job, (score, seeds, count) in lists.items():
            plain = found(score, count, history.places, wanted)
            for name, cosines in alike.items():
                for weight in weights:
                    with_text = score + weight * cosines[seeds].mean(axis=0)
                    added = found(with_text, count, history.places, wanted)
                    yield f"{job}: {name} at {weight:g}", added, plain, reviewer


def found(scores: Floats, count: int, rated: Ints, wanted: Ints) -> float:
    return float(np.isin(wanted, top_n(scores, count, rated)).mean())


if __name__ == "__main__":
    main()
