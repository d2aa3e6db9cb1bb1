"""A server as its own crowd, in a town without averages, beside a baseline that is refitted.

    python -m benchmarks.server_crowd PATH... [--category NAME] [--seeds 6 7 8]

Needs the `peers` dependency group. The model is trained on the places alone. Sixty reviewers then
join one server as sharing members, with fifteen ratings each, and their other ratings are predicted
through the bot's own cache, with no retrain.
"""

import argparse
import asyncio
import json
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

import engine
from benchmarks.peer_libraries import surprise_baseline
from engine.core.arrays import Floats
from engine.core.dataset import Dataset, Ratings
from engine.core.members import Additions, Rating, Snapshot
from engine.evaluation.metrics import rmse
from engine.importing import Selection
from engine.recommender import Recommender
from engine.recommender.cache import ProfileCache
from engine.store.members import MemberStore
from engine.training.rebuild import import_data

MEMBERS, TOLD, MOST_TESTED = 60, 15, 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(6, 16)))
    options = parser.parse_args()
    data = engine.load(*options.paths, categories=options.category)
    errors = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, closing(unrated(data, Path(scratch))) as town:
        for seed in options.seeds:
            told, test = members(data.ratings.latest(), seed)
            folder = Path(scratch, str(seed))
            predictions = asyncio.run(serve(town, data, told, test, folder))
            predictions["Surprise, refitted"] = surprise_baseline(replace(data, ratings=told))(
                test
            )[0]
            for name, predicted in predictions.items():
                errors[name].append(rmse(predicted, test.stars))
    for name, each in errors.items():
        print(f"{name:20} RMSE {np.mean(each):.4f}:", *(f"{error:.3f}" for error in each))


def unrated(data: Dataset, folder: Path) -> Recommender:
    """The same places, imported with their names and categories and nothing else."""
    places = (
        {"business_id": p.id, "name": p.name, "city": p.city, "categories": p.categories}
        for p in data.catalogue.places
    )
    path = folder / "business.json"
    path.write_text("\n".join(map(json.dumps, places)), "utf-8")
    return Recommender(
        import_data(folder / "data", [path], Selection(categories=("all",))).generation
    )


def members(ratings: Ratings, seed: int) -> tuple[Ratings, Ratings]:
    """The ratings that the members give, and those that are tested, each sorted by reviewer."""
    random = np.random.default_rng(seed)
    regulars = np.flatnonzero(np.bincount(ratings.reviewer) >= TOLD + 5)
    each = [
        random.permutation(np.flatnonzero(ratings.reviewer == reviewer))
        for reviewer in np.sort(random.permutation(regulars)[:MEMBERS])
    ]
    told = np.concatenate([own[:TOLD] for own in each])
    return ratings.take(told), ratings.take(np.concatenate([o[TOLD:][:MOST_TESTED] for o in each]))


async def serve(
    town: Recommender, data: Dataset, told: Ratings, test: Ratings, folder: Path
) -> dict[str, Floats]:
    rows = np.array([town.catalogue.row_of[place.id] for place in data.catalogue.places])
    predictions = {"not sharing": np.empty(len(test)), "sharing": np.empty(len(test))}
    async with MemberStore.open(folder) as store:
        reviewers, cache = np.unique(told.reviewer).tolist(), ProfileCache(store)
        for reviewer in reviewers:
            own = told.take(told.reviewer == reviewer)
            ratings = tuple(
                Rating(Snapshot.of(town.catalogue.places[row]), stars, "button", 0)
                for row, stars in zip(rows[own.place].tolist(), own.stars.tolist(), strict=True)
            )
            await store.add_all(str(reviewer), Additions(ratings))
            await store.sharing.start("club", str(reviewer), "A member")
        for name, predicted in predictions.items():
            for reviewer in reviewers:
                member, server = await store.meet(str(reviewer), "club")
                view = (await cache.view(town, server, shared=name == "sharing")).view
                scorer, tested = (
                    (await cache.profile(town, member, view)).scorer,
                    test.reviewer == reviewer,
                )
                predicted[tested] = scorer.predict(rows[test.place[tested]])
    return predictions


if __name__ == "__main__":
    main()
