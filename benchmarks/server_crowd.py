"""A server as its own crowd, in a town without averages, beside a baseline that is refitted.

    python -m benchmarks.server_crowd PATH... [--category NAME] [--members 60] [--seeds 6 7 8]

Needs the `peers` dependency group. The model is trained on the places alone. Reviewers then
join one server with fifteen ratings each, and their other ratings are predicted through the bot's
own cache: with and without sharing, and after a retrain on their private ratings.
"""

import argparse
import asyncio
import json
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import engine
from benchmarks.peer_libraries import surprise_baseline
from benchmarks.scratch import copy_of
from engine.core.arrays import Floats
from engine.core.dataset import Dataset, Ratings
from engine.core.members import Additions, Rating, Snapshot
from engine.core.selection import Selection
from engine.evaluation.metrics import rmse
from engine.recommender import Recommender
from engine.recommender.cache import ProfileCache
from engine.store import generations
from engine.store.catalogue import read_catalogue
from engine.store.members import MemberStore
from engine.training import member_scores
from engine.training.rebuild import import_data, retrain

TOLD, MOST_TESTED = 15, 20
WAYS = {
    "not sharing": (False, None),
    "sharing": (True, None),
    "retrained": (False, member_scores.FEWEST_MEMBERS),
    "retrained on all": (False, 1),
}
"""Whether the members share, and how many a retrain needs for a place if there is one."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(6, 16)))
    parser.add_argument("--members", type=int, default=60)
    options = parser.parse_args()
    data = engine.load(*options.paths, categories=options.category)
    errors = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        town = unrated(data, Path(scratch))
        for seed in options.seeds:
            told, test = members(data.ratings.latest(), options.members, seed)
            predictions = {}
            for name, (sharing, fewest) in WAYS.items():
                with copy_of(town) as folder:
                    predictions[name] = asyncio.run(
                        serve(folder, data, told, test, sharing, fewest)
                    )
            predictions["Surprise, refitted"] = surprise_baseline(replace(data, ratings=told))(
                test
            )[0]
            for name, predicted in predictions.items():
                errors[name].append(rmse(predicted, test.stars))
    for name, each in errors.items():
        print(f"{name:20} RMSE {np.mean(each):.4f}:", *(f"{error:.3f}" for error in each))


def unrated(data: Dataset, folder: Path) -> Path:
    """The same places, imported with their names and categories and nothing else."""
    places = (
        {"business_id": p.id, "name": p.name, "city": p.city, "categories": p.categories}
        for p in data.catalogue.places
    )
    path = folder / "business.json"
    path.write_text("\n".join(map(json.dumps, places)), "utf-8")
    import_data(folder / "data", [path], Selection(categories=("all",)))
    return folder / "data"


def members(ratings: Ratings, count: int, seed: int) -> tuple[Ratings, Ratings]:
    """The ratings that the members give, and those that are tested, each sorted by reviewer."""
    random = np.random.default_rng(seed)
    regulars = np.flatnonzero(np.bincount(ratings.reviewer) >= TOLD + 5)
    each = [
        random.permutation(np.flatnonzero(ratings.reviewer == reviewer))
        for reviewer in np.sort(random.permutation(regulars)[:count])
    ]
    told = np.concatenate([own[:TOLD] for own in each])
    return ratings.take(told), ratings.take(np.concatenate([o[TOLD:][:MOST_TESTED] for o in each]))


async def serve(
    folder: Path, data: Dataset, told: Ratings, test: Ratings, sharing: bool, fewest: int | None
) -> Floats:
    places, reviewers = data.catalogue.places, np.unique(told.reviewer).tolist()
    catalogue = read_catalogue(generations.current(folder).catalogue)
    rows = np.array([catalogue.row_of[place.id] for place in places])
    predicted = np.empty(len(test))
    async with MemberStore.open(folder) as store:
        for reviewer in reviewers:
            own = told.take(told.reviewer == reviewer)
            ratings = tuple(
                Rating(Snapshot.of(catalogue.places[row]), stars, "button", 0)
                for row, stars in zip(rows[own.place].tolist(), own.stars.tolist(), strict=True)
            )
            await store.add_all(str(reviewer), Additions(ratings))
            if sharing:
                await store.sharing.start("club", str(reviewer), "A member")
        if fewest:
            with patch.object(member_scores, "FEWEST_MEMBERS", fewest):
                retrain(folder)
        with closing(Recommender(generations.current(folder))) as town:
            cache = ProfileCache(store)
            for reviewer in reviewers:
                member, server = await store.meet(str(reviewer), "club")
                view = (await cache.view(town, server, shared=True)).view
                scorer = (await cache.profile(town, member, view)).scorer
                tested = test.reviewer == reviewer
                predicted[tested] = scorer.predict(rows[test.place[tested]])
    return predicted


if __name__ == "__main__":
    main()
