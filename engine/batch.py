"""Predictions and recommendations for whole tables of users."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import History
from engine.core.errors import ForkcastError
from engine.core.matrices import batches
from engine.core.progress import Progress, silent
from engine.models.registry import model_class
from engine.recommender import Recommender
from engine.recommender.list_order import best_unrated
from engine.sources.cells import parse_stars
from engine.sources.tables import read_table
from engine.store import generations
from engine.training.rebuild import TrainOptions, retrain

_SPELLINGS = {
    "user_id": ("user_id", "user", "reviewer_id", "reviewer"),
    "business_id": ("business_id", "business", "place_id", "place"),
    "stars": ("stars", "rating", "score"),
}
_MILLION = 1_000_000
_PAIRS_AT_ONCE = 50_000
"""Bounds the memory that the model's per-pair matrices take."""


def open_recommender(
    folder: Path, options: TrainOptions, progress: Progress = silent
) -> Recommender:
    """The current generation, with its model rebuilt first if that is unusable."""

    def load() -> Recommender:
        return generations.load(folder, lambda found: Recommender(found, options.model))

    model_class(options.model)  # No rebuild can mend a wrong name.
    try:
        return load()
    except ForkcastError:
        retrain(folder, repair=True, options=options, progress=progress)
        return load()


class Batch:
    """Answers for reviewers, for users whom a ratings file adds, and for strangers.

    Each method reads and checks its whole file before it yields its first row, the header.
    """

    def __init__(self, recommender: Recommender, ratings: Path | None = None) -> None:
        self._recommender = recommender
        self._added: dict[str, dict[int, float]] = {}
        """For each user in the ratings file, the last stars that it gives each row."""
        if ratings is not None:
            for line, cells in _read(ratings, "user_id", "business_id", "stars"):
                row = self._row(cells["business_id"], ratings, line)
                self._added.setdefault(cells["user_id"], {})[row] = _stars(cells, ratings, line)

    def predict(self, pairs: Path) -> Iterator[Sequence[str]]:
        users, ids, rows = [], [], []
        for line, cells in _read(pairs, "user_id", "business_id"):
            users.append(cells["user_id"])
            ids.append(cells["business_id"])
            rows.append(self._row(cells["business_id"], pairs, line))
        table = self._score(users, np.array(rows, dtype=np.int32))
        header = ("user_id", "business_id", "predicted", "p1", "p2", "p3", "p4", "p5")
        yield header[: 2 + table.shape[1]]
        for start in range(0, len(users), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            yield from zip(users[part], ids[part], *map(_decimals, table[part].T), strict=True)

    def recommend(self, users: Path, limit: int) -> Iterator[Sequence[str]]:
        ids = [cells["user_id"] for _, cells in _read(users, "user_id")]
        places = self._recommender.catalogue.places
        best_for = partial(best_unrated, self._recommender.trained, self._recommender.catalogue)
        for_strangers = best_for(History(), limit)
        yield "user_id", "rank", "business_id", "predicted"
        for user, reviewer in zip(ids, self._reviewers(ids).tolist(), strict=True):
            best = for_strangers
            if reviewer >= 0 or user in self._added:
                best = best_for(self._history(user, reviewer), limit)
            for rank, (row, predicted) in enumerate(best, 1):
                yield user, str(rank), places[row].id, f"{predicted:.6f}"

    def _score(self, users: list[str], rows: Ints) -> Floats:
        """(pairs, 6): the prediction and the five chances. (pairs, 1) for other models."""
        trained = self._recommender.trained
        with_chances = trained.name == "default"
        table = np.empty((len(rows), 6 if with_chances else 1))
        reviewers = self._reviewers(users)
        added_pairs = defaultdict(list)
        for pair, user in enumerate(users):
            if user in self._added:
                added_pairs[user].append(pair)

        plain = np.ones(len(rows), dtype=np.bool_)
        people = []
        for user, pairs in added_pairs.items():
            plain[pairs] = False
            people.append((self._history(user, int(reviewers[pairs[0]])), np.array(pairs)))
        people.append((History(), np.flatnonzero(plain & (reviewers < 0))))
        for history, theirs in people:
            scorer = trained.scorer(history)
            for part in _parts(theirs):
                table[part, 0] = scorer.predict(rows[part])
                if with_chances:
                    table[part, 1:] = _to_six_decimals(scorer.chances(rows[part]))
        # In reviewer order, so that each reviewer is worked out in one part and not in all.
        known = np.flatnonzero(plain & (reviewers >= 0))
        for part in _parts(known[np.argsort(reviewers[known], kind="stable")]):
            table[part, 0] = trained.predict(reviewers[part], rows[part])
            if with_chances:
                chances = trained.model.chances(reviewers[part], rows[part])
                table[part, 1:] = _to_six_decimals(chances)
        return table

    def _reviewers(self, users: list[str]) -> Ints:
        """Each user's reviewer row, or -1."""
        codes: dict[str, int] = {}
        order = np.array([codes.setdefault(user, len(codes)) for user in users], dtype=np.int32)
        return self._recommender.reader.reviewer_rows(list(codes))[order]

    def _history(self, user: str, reviewer: int) -> History:
        history = self._recommender.reviewer_history(reviewer) if reviewer >= 0 else History()
        if user not in self._added:
            return history
        stars = dict(zip(history.places.tolist(), history.stars.tolist(), strict=True))
        stars |= self._added[user]
        rows = np.fromiter(stars, dtype=np.int32)
        return replace(history, places=rows, stars=np.fromiter(stars.values(), dtype=np.float64))

    def _row(self, place_id: str, path: Path, line: int) -> int:
        row = self._recommender.catalogue.row_of.get(place_id)
        if row is None:
            raise ForkcastError(
                f"{path}, line {line}: no place in the catalogue has the id {place_id[:80]!r}. "
                "Correct the line, or import that place (`--category all` takes every business)."
            )
        return row


def _read(path: Path, *columns: str) -> Iterator[tuple[int, dict[str, str]]]:
    spellings = {column: _SPELLINGS[column] for column in columns}
    for line, cells in read_table(path, str(path), spellings, columns):
        if not all(cells.values()):
            empty = next(column for column in columns if not cells[column])
            raise ForkcastError(f"{path}, line {line}: {empty} is empty. Mend that row.")
        yield line, cells


def _stars(cells: dict[str, str], path: Path, line: int) -> float:
    try:
        if (stars := parse_stars(cells["stars"])) is None:
            raise ValueError("there is no score")
    except ValueError as error:
        raise ForkcastError(f"{path}, line {line}: {error}. Give a score of 1 to 5.") from None
    return stars


def _parts(pairs: Ints) -> Iterable[Ints]:
    return (pairs[part] for part in batches(len(pairs), _PAIRS_AT_ONCE))


def _to_six_decimals(chances: Floats) -> Floats:
    """(n, 5) chances that are still positive, and still sum to 1, once they are printed."""
    millionths = np.maximum(np.rint(chances.astype(np.float64) * _MILLION), 1)
    likeliest = millionths.argmax(axis=1)
    millionths[np.arange(len(chances)), likeliest] += _MILLION - millionths.sum(axis=1)
    return np.asarray(millionths / _MILLION)


def _decimals(values: Floats) -> list[str]:
    """Numbers from 0 to 9 as text with six decimals, without formatting each one in Python."""
    millionths = np.rint(values * _MILLION).astype(np.int32)
    digits = millionths[:, None] // 10 ** np.arange(6, -1, -1, dtype=np.int32) % 10
    characters = np.insert(digits + ord("0"), 1, ord("."), axis=1).astype(np.uint32)
    text: list[str] = characters.view("U8").ravel().tolist()
    return text
