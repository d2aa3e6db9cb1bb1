"""What attributes, friends and review text are each worth to the default model.

    python -m benchmarks.ingredients PATH [--category NAME] [--seeds 6 7 8]

PATH is a folder of files to import. Each line is the change in RMSE from adding one ingredient, on
the withheld ratings of all the seeds together; below zero is better. Ingredients that the data
lacks are left out.
"""

import argparse
import gzip
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from scipy import sparse

import engine
from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History, Ratings
from engine.core.matrices import leading_directions
from engine.core.splits import Split, known_users
from engine.evaluation.metrics import paired_interval
from engine.models.default import Default
from engine.models.default.inputs import (
    TrainingInputs,
    attributes,
    friend_matrix,
    standardise,
    training_inputs,
)

TOPICS = 8
HIDDEN_SHARE = 0.2

Trial = tuple[str, Floats, Floats, Ints]
"""A name, the squared errors with and without the ingredient, and the units to resample."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=[6, 7, 8])
    options = parser.parse_args()
    data = engine.load(options.path, categories=options.category)
    results = defaultdict(list)
    for seed in options.seeds:
        if len(data.ratings):
            trials = on_ratings(data, seed, options.path, options.category)
        else:
            trials = on_averages(data, seed)
        for name, *arrays in trials:
            results[name].append(arrays)
    print(f"{'':44}{'without':>8}{'with':>8}   change (95%)")
    for name, seeds in results.items():
        added, plain, units = map(np.concatenate, zip(*seeds, strict=True))
        gap = paired_interval(added, plain, units, finish=np.sqrt)
        print(
            f"{name:44}{np.sqrt(plain.mean()):8.4f}{np.sqrt(added.mean()):8.4f}"
            f"   {gap.value:+.4f} ({gap.low:+.4f} to {gap.high:+.4f})"
        )


def on_ratings(
    data: Dataset, seed: int, folder: Path, categories: Sequence[str]
) -> Iterator[Trial]:
    split = known_users(data, seed)
    train, test = split.train, split.test
    ratings = train.ratings.latest()
    usual = training_inputs(train, ratings, 0)

    def errors(inputs: TrainingInputs) -> Floats:
        model = Default.from_inputs(inputs, ratings, train)
        return np.square(model.predict(test.reviewer, test.place) - test.stars)

    ours = errors(usual)
    if attributes(data.catalogue).nnz:
        plain = errors(replace(usual, labels=data.catalogue.membership))
        yield "attributes and price", ours, plain, test.reviewer
    if len(data.friends):
        alone = errors(replace(usual, friends=sparse.csr_array(usual.friends.shape, dtype="f4")))
        yield "friends", ours, alone, test.reviewer
        ties = friend_matrix(data.friends, tie_strength(usual, data.friends), len(data.reviewers))
        yield (
            "tie strength, over equal friends",
            errors(replace(usual, friends=ties)),
            ours,
            test.reviewer,
        )
    if data.words is not None and data.words.nnz:
        measures = np.hstack([usual.measures, topics(training_words(folder, categories, split))])
        yield "topics", errors(replace(usual, measures=measures)), ours, test.reviewer


def on_averages(data: Dataset, seed: int) -> Iterator[Trial]:
    """With no ratings to withhold, hide some places' published averages and predict those."""
    catalogue = data.catalogue
    hidden = np.random.default_rng(seed).random(len(catalogue)) < HIDDEN_SHARE
    rows = np.flatnonzero(hidden & np.isfinite(catalogue.average))
    places = [
        msgspec.structs.replace(place, average=None) if hide else place
        for place, hide in zip(catalogue.places, hidden, strict=True)
    ]
    train = replace(data, catalogue=Catalogue(places))
    usual = training_inputs(train, train.ratings, 0)

    def errors(inputs: TrainingInputs) -> Floats:
        stranger = Default.from_inputs(inputs, train.ratings, train).add(History())
        return np.square(stranger.predict(rows) - catalogue.average[rows])

    ours, plain = errors(usual), errors(replace(usual, labels=catalogue.membership))
    yield "attributes and price, for a hidden average", ours, plain, rows
    if data.words is not None and data.words.nnz:
        measures = np.hstack([usual.measures, topics(data.words)])
        yield "topics, for a hidden average", errors(replace(usual, measures=measures)), ours, rows


def tie_strength(inputs: TrainingInputs, friends: Ints) -> Floats:
    """1 + log(1 + the friends that two friends share), scaled to a mean of 1."""
    both_ways = inputs.friends + inputs.friends.T
    shared = (both_ways[friends[:, 0]] * both_ways[friends[:, 1]]).sum(axis=1)
    strength = 1 + np.log1p(shared)
    return np.asarray(strength / strength.mean())


def topics(words: sparse.csr_array) -> Floats:
    """(places, TOPICS): latent semantic analysis of tf-idf."""
    rarity = np.log(words.shape[0] / (1 + np.bincount(words.indices, minlength=words.shape[1])))
    weighted = sparse.csr_array(words.astype(np.float32).log1p() * rarity)
    length = np.sqrt(weighted.power(2).sum(axis=1)) + 1e-9
    unit = sparse.csr_array(weighted * (1 / length)[:, None])
    return standardise(unit @ leading_directions(unit, TOPICS, 0))


def training_words(folder: Path, categories: Sequence[str], split: Split) -> sparse.csr_array:
    with copy_without_withheld(folder, split) as copy:
        data = engine.load(copy, categories=categories)
    assert data.words is not None
    return data.words[[data.catalogue.row_of[place.id] for place in split.train.catalogue.places]]


@contextmanager
def copy_without_withheld(folder: Path, split: Split) -> Iterator[Path]:
    """A copy of Yelp's gzipped files, without withheld pairs' reviews and tips."""
    withheld = ids(split.train, split.test)
    with tempfile.TemporaryDirectory() as copy:
        for path in folder.glob("*.json.gz"):
            with gzip.open(path) as lines, Path(copy, path.stem).open("wb") as kept:
                for line in lines:
                    record = json.loads(line)
                    if (record.get("user_id"), record.get("business_id")) not in withheld:
                        kept.write(line)
        yield Path(copy)


def ids(data: Dataset, ratings: Ratings) -> set[tuple[str, str]]:
    pairs = zip(ratings.reviewer.tolist(), ratings.place.tolist(), strict=True)
    return {(data.reviewers[who], data.catalogue.places[row].id) for who, row in pairs}


if __name__ == "__main__":
    main()
